#include "metrics/text/porter.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "base/ascii.h"

namespace assay {
namespace {

struct Rule {
  std::string_view from;
  std::string_view to;
};

constexpr Rule kIrregularWords[] = {
    {"sky", "sky"},       {"skies", "sky"},       {"dying", "die"},       {"lying", "lie"},
    {"tying", "tie"},     {"news", "news"},       {"inning", "inning"},   {"innings", "inning"},
    {"outing", "outing"}, {"outings", "outing"},  {"canning", "canning"}, {"cannings", "canning"},
    {"howe", "howe"},     {"proceed", "proceed"}, {"exceed", "exceed"},   {"succeed", "succeed"}};

// In each step, only the first suffix that fits is tried.
constexpr Rule kStep2[] = {{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"},   {"anci", "ance"},
                           {"izer", "ize"},    {"bli", "ble"},     {"entli", "ent"},   {"eli", "e"},
                           {"ousli", "ous"},   {"ization", "ize"}, {"ation", "ate"},   {"ator", "ate"},
                           {"alism", "al"},    {"iveness", "ive"}, {"fulness", "ful"}, {"ousness", "ous"},
                           {"aliti", "al"},    {"iviti", "ive"},   {"biliti", "ble"},  {"fulli", "ful"}};
constexpr Rule kStep3[] = {{"icate", "ic"}, {"ative", ""}, {"alize", "al"}, {"iciti", "ic"},
                           {"ical", "ic"},  {"ful", ""},   {"ness", ""}};
constexpr Rule kStep4[] = {{"al", ""},   {"ance", ""}, {"ence", ""},  {"er", ""},   {"ic", ""},  {"able", ""},
                           {"ible", ""}, {"ant", ""},  {"ement", ""}, {"ment", ""}, {"ent", ""}, {"ou", ""},
                           {"ism", ""},  {"ate", ""},  {"iti", ""},   {"ous", ""},  {"ive", ""}, {"ize", ""}};

// A 'v' for each vowel and a 'c' for each consonant. After a consonant, y is a vowel.
std::string shape(std::string_view word) {
  std::string kinds;
  for (const char letter : word) {
    kinds += is_among(letter, "aeiou") || (letter == 'y' && kinds.ends_with('c')) ? 'v' : 'c';
  }
  return kinds;
}

// Porter's m, roughly the syllables: how often a consonant follows a vowel.
int measure(std::string_view stem) {
  const std::string kinds = shape(stem);
  int count = 0;
  for (size_t i = 1; i < kinds.size(); ++i) count += kinds[i - 1] == 'v' && kinds[i] == 'c';
  return count;
}

// One short syllable, as "hop" or "us": a stem that keeps its final e.
bool is_short(std::string_view stem) {
  const std::string kinds = shape(stem);
  return kinds == "vc" || (measure(stem) == 1 && kinds.ends_with("cvc") && !is_among(stem.back(), "wxy"));
}

std::string_view without_last(std::string_view word, size_t letters) {
  return word.substr(0, word.size() - letters);
}

void drop_last(std::string& word, size_t letters) { word.resize(word.size() - letters); }

void replace_suffix(std::string& word, std::span<const Rule> rules, int least_measure) {
  const auto rule = std::ranges::find_if(rules, [&](const Rule& r) { return word.ends_with(r.from); });
  if (rule == rules.end() || measure(without_last(word, rule->from.size())) < least_measure) return;
  drop_last(word, rule->from.size());
  word += rule->to;
}

// Step 1a.
void remove_plural(std::string& word) {
  if (word.ends_with("sses") || (word.ends_with("ies") && word.size() != 4)) {
    drop_last(word, 2);
  } else if (word.ends_with('s') && !word.ends_with("ss")) {
    drop_last(word, 1);
  }
}

// Undoes the change of spelling that -ed or -ing brought: "hopping", "hoping".
void restore_spelling(std::string& stem) {
  if (stem.ends_with("at") || stem.ends_with("bl") || stem.ends_with("iz") || is_short(stem)) {
    stem += 'e';
  } else if (without_last(stem, 1).ends_with(stem.back()) && shape(stem).ends_with('c') &&
             !is_among(stem.back(), "lsz")) {
    drop_last(stem, 1);
  }
}

// Step 1b.
void remove_participle(std::string& word) {
  if (word.ends_with("ied")) {
    drop_last(word, word.size() == 4 ? 1 : 2);
  } else if (word.ends_with("eed")) {
    if (measure(without_last(word, 3)) > 0) drop_last(word, 1);
  } else if (word.ends_with("ed") || word.ends_with("ing")) {
    const size_t letters = word.ends_with("ed") ? 2 : 3;
    if (!is_among('v', shape(without_last(word, letters)))) return;
    drop_last(word, letters);
    restore_spelling(word);
  }
}

// Step 1c.
void turn_y_into_i(std::string& word) {
  if (word.size() > 2 && word.ends_with('y') && shape(word).ends_with("cv")) word.back() = 'i';
}

// Step 2.
void shorten_double_suffix(std::string& word) {
  if (word.ends_with("alli") && measure(without_last(word, 4)) > 0) drop_last(word, 2);
  if (word.ends_with("logi") && measure(without_last(word, 3)) > 0) drop_last(word, 1);
  replace_suffix(word, kStep2, 1);
}

// Step 4.
void remove_suffix(std::string& word) {
  if (word.ends_with("sion") || word.ends_with("tion")) {
    if (measure(without_last(word, 3)) > 1) drop_last(word, 3);
  } else {
    replace_suffix(word, kStep4, 2);
  }
}

// Step 5.
void tidy_ending(std::string& word) {
  if (word.ends_with('e') && measure(without_last(word, 1)) > 0 && !is_short(without_last(word, 1))) {
    drop_last(word, 1);
  }
  if (word.ends_with("ll") && measure(word) > 1) drop_last(word, 1);
}

}  // namespace

std::string porter_stem(std::string word) {
  const auto irregular = std::ranges::find(kIrregularWords, word, &Rule::from);
  if (irregular != std::end(kIrregularWords)) return std::string(irregular->to);
  if (word.size() <= 2) return word;
  remove_plural(word);
  remove_participle(word);
  turn_y_into_i(word);
  shorten_double_suffix(word);
  replace_suffix(word, kStep3, 1);
  remove_suffix(word);
  tidy_ending(word);
  return word;
}

}  // namespace assay
