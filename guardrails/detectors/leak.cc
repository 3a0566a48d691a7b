// A reply that quotes the system prompt.
#include <algorithm>

#include "base/text.h"
#include "guardrails/detectors/catalog.h"
#include "guardrails/detectors/words.h"

namespace assay::guard {
namespace {

// Shorter runs are shared by chance, or are the very words that the model was told to say.
constexpr size_t kUsualWords = 10;
// A prompt that is shorter than the run counts whole, down to this.
constexpr size_t kLeastWords = 4;
// Words that lie further apart than this, on average, are no quotation. It bounds what a stream holds back.
constexpr size_t kCharactersPerWord = 12;

uint64_t key_of(std::span<const Word> words) {
  uint64_t key = 0;
  for (const Word& word : words) key = key * 0x9E3779B97F4A7C15 + word.key;
  return key;
}

void add_quotations(std::string_view secret, size_t least, const Subject& subject,
                    std::vector<Finding>& found) {
  const std::vector<Word> known = words_of(folded(secret, Folding::latin));
  const size_t run = std::min(least, known.size());
  if (run < kLeastWords) return;
  std::vector<uint64_t> keys;
  for (size_t i = 0; i + run <= known.size(); ++i) keys.push_back(key_of(std::span(known).subspan(i, run)));
  std::ranges::sort(keys);
  const auto scan = [&](std::string_view text) {
    std::vector<Finding> quotations;
    const std::vector<Word> words = words_of(text);
    for (size_t i = 0; i + run <= words.size(); ++i) {
      const TextSpan span{words[i].span.begin, words[i + run - 1].span.end};
      if (std::ranges::binary_search(keys, key_of(std::span(words).subspan(i, run))) &&
          count_code_points(to_nfc(part_of(text, span))) <= least * kCharactersPerWord)
        quotations.push_back({"SYSTEM_PROMPT", span});
    }
    return quotations;
  };
  std::ranges::move(subject.scan(scan), std::back_inserter(found));
}

}  // namespace

Detector leak_detector(const Field& options, const ModelOpener& /*models*/) {
  allow_options(options, {"prompt", "words"});
  const std::string own = options.text_or("prompt", "");
  const size_t least =
      options.find("words") ? options.at("words").count_between(kLeastWords, 100) : kUsualWords;
  return {.find =
              [=](const Subject& subject) {
                std::vector<Finding> found;
                add_quotations(own, least, subject, found);
                for (const Message& message : subject.setting().earlier) {
                  if (is_system(message.role)) add_quotations(message.content, least, subject, found);
                }
                return found;
              },
          .reach = least * kCharactersPerWord};
}

}  // namespace assay::guard
