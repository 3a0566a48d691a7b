#include "guardrails/detectors/cues/lexicon.h"

#include <algorithm>
#include <bit>

#include "base/ascii.h"
#include "guardrails/detectors/cues/words.h"

namespace assay::guard {
namespace {

// A shorter word, jumbled, is too often another word.
constexpr size_t kLeastJumbled = 6;
// An unknown word of this length may be several.
constexpr size_t kLeastRunTogether = 16;

std::string with_letters_for_digits(std::string spelling, char one) {
  for (char& c : spelling) {
    if (is_digit(c)) c = c == '1' ? one : "oizeasgtbg"[c - '0'];
  }
  return spelling;
}

// A hash that is the same if inner letters are swapped or doubled, or l is put for I.
uint64_t outline_of(std::string_view spelling) {
  const auto mixed = [](char letter) {
    const uint64_t spread = static_cast<unsigned char>(letter == 'l' ? 'i' : letter) * 0x9E3779B97F4A7C15;
    return (spread ^ (spread >> 29)) * 0xBF58476D1CE4E5B9;
  };
  uint64_t outline = std::rotl(mixed(spelling.front()), 21) + std::rotl(mixed(spelling.back()), 42);
  for (size_t i = 1; i < spelling.size(); ++i)
    outline += spelling[i] == spelling[i - 1] ? 0 : mixed(spelling[i]);
  return outline;
}

size_t opening_of(const char* letters) { return (letters[0] & 31U) * 32 + (letters[1] & 31U); }

// How many words from this one on are single letters, one character apart.
size_t spaced_letters(const std::vector<SpeltWord>& words, size_t first) {
  size_t end = first;
  while (end < words.size() && words[end].spelling.size() == 1 &&
         (is_lower(words[end].spelling[0]) || is_digit(words[end].spelling[0])) &&
         (end == first || words[end].span.begin == words[end - 1].span.end + 1))
    ++end;
  return end - first;
}

}  // namespace

WordId Lexicon::add(const std::string& spelling) {
  const auto [entry, is_new] =
      by_spelling_.try_emplace(spelling, static_cast<WordId>(by_spelling_.size() + 1));
  if (is_new && std::ranges::all_of(spelling, is_lower)) {
    if (spelling.size() >= kLeastJumbled) by_outline_.try_emplace(outline_of(spelling), entry->second);
    if (spelling.size() >= 2 && spelling.size() < 32)
      lengths_[opening_of(spelling.data())] |= 1U << spelling.size();
  }
  return entry->second;
}

WordId Lexicon::exactly(const std::string& spelling) const {
  const auto entry = by_spelling_.find(spelling);
  return entry == by_spelling_.end() ? kUnknownWord : entry->second;
}

WordId Lexicon::recognize(const std::string& spelling) const {
  if (const WordId word = exactly(spelling)) return word;
  if (std::ranges::any_of(spelling, is_digit) && std::ranges::any_of(spelling, is_lower)) {
    const WordId word = recognize(with_letters_for_digits(spelling, 'i'));
    return word != kUnknownWord ? word : exactly(with_letters_for_digits(spelling, 'l'));
  }
  if (spelling.size() < kLeastJumbled) return kUnknownWord;
  const auto entry = by_outline_.find(outline_of(spelling));
  return entry == by_outline_.end() ? kUnknownWord : entry->second;
}

// Cuts the letters into the fewest pieces, where a letter outside any known word counts as two.
void Lexicon::part(const std::string& letters, Token whole, std::vector<Token>& tokens) const {
  struct Cut {
    size_t cost = 0;  // of all from here on
    size_t length = 1;
    WordId word = kUnknownWord;
  };
  std::vector<Cut> cuts(letters.size() + 1);
  for (size_t at = letters.size(); at-- > 0;) {
    cuts[at].cost = cuts[at + 1].cost + 2;
    uint32_t lengths = at + 1 < letters.size() ? lengths_[opening_of(&letters[at])] : 0;
    for (; lengths != 0; lengths &= lengths - 1) {
      const auto length = static_cast<size_t>(std::countr_zero(lengths));
      if (at + length > letters.size() || cuts[at + length].cost >= cuts[at].cost) continue;
      if (const WordId word = exactly(letters.substr(at, length)))
        cuts[at] = {cuts[at + length].cost + 1, length, word};
    }
  }
  for (size_t at = 0; at < letters.size(); at += cuts[at].length) {
    if (at == 0 || cuts[at].word != kUnknownWord || tokens.back().word != kUnknownWord)
      tokens.push_back({cuts[at].word, at == 0 && whole.follows_pause, whole.span});
  }
}

std::vector<Token> Lexicon::read(std::string_view text) const {
  const std::vector<SpeltWord> words = spelt_words_of(text);
  std::vector<Token> tokens;
  tokens.reserve(words.size());
  for (size_t at = 0; at < words.size();) {
    const SpeltWord& word = words[at];
    // Two in a row are common enough in prose: "am I a".
    if (const size_t count = spaced_letters(words, at); count > 2) {
      std::string letters;
      while (letters.size() < count) letters += words[at++].spelling;
      part(with_letters_for_digits(letters, 'i'),
           {.follows_pause = true, .span = {word.span.begin, words[at - 1].span.end}}, tokens);
      continue;
    }
    const Token token{recognize(word.spelling), word.follows_pause, word.span};
    if (token.word == kUnknownWord && word.spelling.size() >= kLeastRunTogether &&
        std::ranges::all_of(word.spelling, is_lower))
      part(word.spelling, token, tokens);
    else
      tokens.push_back(token);
    ++at;
  }
  return tokens;
}

}  // namespace assay::guard
