#include "guardrails/detectors/terms.h"

#include <unordered_set>

#include "base/ascii.h"
#include "base/text.h"
#include "guardrails/detectors/words.h"

namespace assay::guard {
namespace {

// Words that claim nothing: grammar, and the courtesies of a reply.
constexpr std::string_view kIdleWords =
    "a about according after again all also am an and answer any anything are as ask assist at based be "
    "because been "
    "before being both but by can context could d did do does don each else feel for free from further glad "
    "had happy has "
    "have he hello help her here hi him his hope how however i if in information into is it its just know "
    "let like ll m may "
    "me might more most much must my need no not now of on once only or other our out over please provided "
    "question "
    "questions re s she should so some sorry such sure t than thank thanks that the their them then there "
    "these they this "
    "those to too up us ve very was we welcome were what when where which while who why will with would yes "
    "you your";

// 1,000.50 is read whole, as 1000.5.
std::string number_at(std::string_view text, size_t& at) {
  std::string number;
  for (; at < text.size(); ++at) {
    const bool is_inner =
        (text[at] == '.' || text[at] == ',') && at + 1 < text.size() && is_digit(text[at + 1]);
    if (!is_digit(text[at]) && !is_inner) break;
    if (text[at] != ',') number += text[at];
  }
  while (number.find('.') != std::string::npos && (number.back() == '0' || number.back() == '.'))
    number.pop_back();
  return number;
}

}  // namespace

Terms terms_of(std::string_view original) {
  static const std::unordered_set<uint64_t> idle = [] {
    std::unordered_set<uint64_t> keys;
    for (const Word& word : words_of(kIdleWords)) keys.insert(word.key);
    return keys;
  }();
  const std::string text = folded(original, Folding::latin);
  Terms terms;
  for (size_t done = 0; const Word& word : words_of(text)) {
    if (word.span.begin < done || idle.contains(word.key)) continue;
    if (is_digit(text[word.span.begin])) {
      terms.numbers.push_back(number_at(text, done = word.span.begin));
    } else {
      terms.words.push_back(to_lower(part_of(text, word.span)));
    }
  }
  return terms;
}

}  // namespace assay::guard
