#include "engine/text/reply_writer.h"

#include <algorithm>

#include "base/text.h"

namespace assay {
namespace {

// Among the matches that end in the text's last `fresh` bytes.
size_t find_fresh(std::string_view text, size_t fresh, std::string_view wanted) {
  return text.find(wanted, text.size() - std::min(text.size(), fresh + wanted.size() - 1));
}

// Without an end that may grow into any of those.
std::string_view short_of(std::string_view text, std::span<const std::string> marks) {
  size_t kept = text.size();
  for (const std::string& mark : marks) {
    size_t start = text.size() - std::min(text.size(), mark.size());
    while (!mark.starts_with(text.substr(start))) ++start;
    kept = std::min({kept, start, text.find(mark)});
  }
  return whole_characters(text.substr(0, kept));
}

}  // namespace

ReplyWriter::ReplyWriter(std::vector<std::string> stop, bool starts_thinking, bool continues)
    : stop_(std::move(stop)),
      phase_(starts_thinking ? Phase::thinking : Phase::unthinking),
      continues_(continues) {}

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

bool ReplyWriter::add(Token token, const Tokenizer& tokenizer, std::span<const Token> ends) {
  if (std::ranges::count(ends, token) > 0) return false;
  if (tokenizer.is_special(token)) {
    // Any other marker is left out of the text, but may still be a stop string.
    const std::string text = tokenizer.text_of(token);
    if (text != kThinkingStart && text != kThinkingEnd) return std::ranges::count(stop_, text) == 0;
  }
  if (!detokenizer_) detokenizer_.emplace(tokenizer, continues_);
  if (!add(detokenizer_->add(token))) return false;
  // A stop string counts as soon as it shows, even among bytes that a later one could have spoiled.
  if (stop_.empty() || !detokenizer_.value().holds_bytes() || ReplyWriter(*this).add_held_bytes())
    return true;
  return add_held_bytes();
}

bool ReplyWriter::add_held_bytes() { return !detokenizer_ || add(detokenizer_->flush()); }

Reply ReplyWriter::settled() const {
  if (phase_ != Phase::after_thinking && kThinkingStart.starts_with(strip_left(whole_characters(text_))))
    return {};
  if (phase_ == Phase::thinking)
    return {.thinking = mend_utf8(strip(short_of(text_, {{std::string(kThinkingEnd)}})))};
  return {mend_utf8(short_of(text_, stop_)), mend_utf8(strip(thinking_))};
}

Reply ReplyWriter::finish(bool ran_out_of_tokens) const {
  if (detokenizer_ && detokenizer_->holds_bytes()) {
    ReplyWriter whole = *this;
    whole.add_held_bytes();
    return whole.finish(ran_out_of_tokens);
  }
  const bool unfinished = phase_ == Phase::thinking;
  std::string_view answer = unfinished ? std::string_view() : text_;
  for (const std::string& stop : stop_) answer = answer.substr(0, answer.find(stop));
  return {mend_utf8(answer), mend_utf8(strip(unfinished ? text_ : thinking_)), ran_out_of_tokens && !stopped_,
          unfinished};
}

bool opens_thinking(std::string_view prompt) { return strip_right(prompt).ends_with(kThinkingStart); }

}  // namespace assay
