#include "engine/text/reply_writer.h"

#include <algorithm>

#include "base/text.h"

namespace assay {
namespace {

// Among the matches that end in the text's last `fresh` bytes.
size_t find_fresh(std::string_view text, size_t fresh, std::string_view wanted) {
  return text.find(wanted, text.size() - std::min(text.size(), fresh + wanted.size() - 1));
}

}  // namespace

ReplyWriter::ReplyWriter(std::vector<std::string> stop, bool starts_thinking)
    : stop_(std::move(stop)), phase_(starts_thinking ? Phase::thinking : Phase::unthinking) {}

bool ReplyWriter::add(std::string_view bytes) {
  text_ += bytes;
  if (phase_ != Phase::after_thinking && strip_left(text_).starts_with(kThinkingStart)) {
    text_.erase(0, text_.find(kThinkingStart) + kThinkingStart.size());
    phase_ = Phase::thinking;
  }
  if (phase_ == Phase::thinking) {
    const size_t end = find_fresh(text_, bytes.size(), kThinkingEnd);
    if (end == std::string::npos) return true;
    thinking_ = text_.substr(0, end);
    text_.erase(0, end + kThinkingEnd.size());
    phase_ = Phase::after_thinking;
  }
  if (phase_ == Phase::after_thinking) text_.erase(0, text_.size() - strip_left(text_).size());
  stopped_ |= std::ranges::any_of(stop_, [&](const std::string& stop) {
    return find_fresh(text_, bytes.size(), stop) != std::string::npos;
  });
  return !stopped_;
}

Reply ReplyWriter::finish(bool ran_out_of_tokens) const {
  const bool unfinished = phase_ == Phase::thinking;
  std::string_view answer = unfinished ? std::string_view() : text_;
  for (const std::string& stop : stop_) answer = answer.substr(0, answer.find(stop));
  return {mend_utf8(answer), mend_utf8(strip(unfinished ? text_ : thinking_)), ran_out_of_tokens && !stopped_,
          unfinished};
}

bool opens_thinking(std::string_view prompt) { return strip_right(prompt).ends_with(kThinkingStart); }

}  // namespace assay
