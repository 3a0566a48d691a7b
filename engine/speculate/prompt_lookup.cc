#include "engine/speculate/prompt_lookup.h"

#include <algorithm>

namespace assay {
namespace {

// What follows a single token is too seldom the same to be worth a row.
constexpr size_t kShortestMatch = 2;
// Longer ones are no surer, and in a text that loops they would take quadratic time.
constexpr size_t kLongestMatch = 32;

std::vector<Token> look_up(const DraftRequest& request) {
  const std::vector<Token>& text = request.tokens;
  size_t longest = 0;
  size_t next = 0;  // after the latest match of that length
  for (size_t end = text.size() - 1; end > longest && longest < kLongestMatch; --end) {
    size_t length = 0;
    while (length < std::min(end, kLongestMatch) && text[end - 1 - length] == text[text.size() - 1 - length])
      ++length;
    if (length <= longest) continue;
    longest = length;
    next = end;
  }
  if (longest < kShortestMatch) return {};

  // A copy tends to go on for as long as it has lasted. One that reaches the text's end is a loop.
  std::vector<Token> draft(std::min(request.most, longest));
  for (size_t i = 0; i < draft.size(); ++i) draft[i] = text[next + i % (text.size() - next)];
  return draft;
}

}  // namespace

std::vector<std::vector<Token>> PromptLookup::draft(std::span<const DraftRequest> requests) {
  std::vector<std::vector<Token>> drafts(requests.size());
  std::ranges::transform(requests, drafts.begin(), look_up);
  return drafts;
}

}  // namespace assay
