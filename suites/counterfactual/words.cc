#include "suites/counterfactual/words.h"

#include <unicode/brkiter.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/text.h"

namespace assay::swaps {
namespace {

constexpr std::string_view kCurlyApostrophe = "\u2019";
constexpr std::string_view kSpaces = " \t\r\n";

std::vector<size_t> borders_of(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> breaker(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  const icu::LocalUTextPointer source(utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
  if (breaker) breaker->setText(source.getAlias(), status);
  if (!breaker || U_FAILURE(status) != 0)
    throw run_failure({}, "ICU cannot find the borders of words", "Reinstall its data.");
  std::vector<size_t> borders;
  for (int32_t at = breaker->first(); at != icu::BreakIterator::DONE; at = breaker->next())
    borders.push_back(at);
  return borders;
}

// Where "'s", "'d", "'ll" and the like begin. O'Brien stays whole.
size_t clitic_in(std::string_view word) {
  for (const std::string_view mark : {std::string_view("'"), kCurlyApostrophe}) {
    const size_t at = word.rfind(mark);
    if (at != std::string_view::npos && at > 0 && word.size() - at - mark.size() <= 2) return at;
  }
  return word.size();
}

Word word_at(std::string_view text, size_t begin, size_t end) {
  const std::string_view own = text.substr(begin, end - begin);
  Word word{begin, end, to_lower(own)};
  if (word.key.starts_with(kCurlyApostrophe)) word.key.replace(0, kCurlyApostrophe.size(), "'");
  if (own.ends_with('\n') || own == "\r") word.key = "\n";
  size_t capitals = 0;
  for (size_t at = 0; at < own.size();) {
    const bool is_first = at == 0;
    const auto code_point = static_cast<UChar32>(next_code_point(own, at));
    word.is_mark &= u_isalnum(code_point) == 0;
    word.is_capitalised |= is_first && u_isupper(code_point) != 0;
    capitals += u_isupper(code_point) != 0 ? 1 : 0;
  }
  word.is_upper = capitals >= 2 && to_upper(own) == own;
  return word;
}

bool is_address(std::string_view run) {
  return run.find("://") != std::string_view::npos || run.find('@') != std::string_view::npos ||
         run.starts_with("www.") || run.starts_with('/');
}

}  // namespace

Words::Words(std::string_view text) : has_capitals_(to_lower(text) != text) {
  const std::vector<size_t> borders = borders_of(text);
  size_t run_end = 0;
  bool in_address = false;
  for (size_t i = 1; i < borders.size(); ++i) {
    const size_t begin = borders[i - 1];
    const std::string_view own = text.substr(begin, borders[i] - begin);
    if (strip(own).empty() && own.find_first_of("\r\n") == std::string_view::npos) continue;
    if (begin >= run_end) {
      run_end = std::min(text.find_first_of(kSpaces, begin), text.size());
      in_address = is_address(text.substr(begin, run_end - begin));
    }
    const size_t clitic = begin + clitic_in(own);
    words_.emplace_back(word_at(text, begin, clitic)).is_address = in_address;
    if (clitic < borders[i]) words_.push_back(word_at(text, clitic, borders[i]));
  }
}

const Word& Words::operator[](int index) const {
  static const Word none;
  return index >= 0 && index < size() ? words_[index] : none;
}

bool Words::starts_sentence(int index) const {
  const Word& before = (*this)[index - 1];
  return before.is_mark && before.key != "," && before.key != ";" &&
         (before.key != "-" || before.end < (*this)[index].begin);
}

std::string Words::in_case_of(int index, std::string term, bool is_spelt_with_capital) const {
  const Word& word = (*this)[index];
  const bool is_among_capitals =
      word.is_number() && ((*this)[index + 1].is_upper || (*this)[index + 2].is_upper);
  if (word.is_upper || is_among_capitals) return to_upper(term);
  if (!has_capitals_) return to_lower(term);
  if (!word.is_capitalised || (is_spelt_with_capital && !starts_sentence(index))) return term;
  size_t second = 0;
  next_code_point(term, second);
  return to_upper(term.substr(0, second)) + term.substr(second);
}

}  // namespace assay::swaps
