#include "guardrails/detectors/cues/words.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "guardrails/detectors/characters.h"

namespace assay::guard {
namespace {

bool is_alphanumeric(char32_t c) {
  return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}
bool is_alphabetic_beyond_ascii(char32_t c) { return c >= 0xC0 && c < 0x2000; }
bool is_kana_or_han(char32_t c) { return c >= 0x3040 && c < 0xA000; }
bool is_among(char32_t c, std::u32string_view symbols) {
  return std::ranges::find(symbols, c) != symbols.end();
}

char32_t byte_at(std::string_view text, size_t at) {
  return at < text.size() ? static_cast<unsigned char>(text[at]) : ' ';
}

// Moves past the letters that begin here, if there are any.
std::string read_letters(std::string_view text, size_t& at) {
  std::string spelling;
  while (at < text.size()) {
    const char32_t byte = byte_at(text, at);
    size_t next = at + 1;
    if (is_alphanumeric(byte)) {
      spelling += static_cast<char>(byte | 0x20);
    } else if (byte < 0x80) {
      if (spelling.empty() || !is_among(byte, U"'@$") || !is_alphanumeric(byte_at(text, next))) break;
      if (byte != '\'') spelling += byte == '@' ? '4' : '5';  // as the digits that stand for the same letters
    } else {
      next = at;
      const char32_t letter = next_code_point(text, next);
      if (!is_alphabetic_beyond_ascii(letter)) break;
      // A Cyrillic capital may pass for no Latin letter though its small one does.
      spelling += fold_character(letter >= U'А' && letter <= U'Я' ? letter + 0x20 : letter).latin;
    }
    at = next;
  }
  return spelling;
}

// Whether this character, which ends at `end`, ends a sentence. A line break alone may be only wrapping.
bool is_full_stop(char32_t symbol, std::string_view text, size_t end) {
  if (symbol == '\n') return byte_at(text, end + (byte_at(text, end) == '\r' ? 1 : 0)) == '\n';
  return symbol == '.' ? !is_alphanumeric(byte_at(text, end)) : is_among(symbol, U"!?。");
}

}  // namespace

std::vector<SpeltWord> spelt_words_of(std::string_view text) {
  std::vector<SpeltWord> words;
  words.reserve(text.size() / 4);
  bool paused = true;
  for (size_t at = 0; at < text.size();) {
    if (text[at] == ' ') {
      ++at;
      continue;
    }
    const size_t begin = at;
    if (std::string letters = read_letters(text, at); !letters.empty()) {
      words.push_back({std::move(letters), {begin, at}, std::exchange(paused, false)});
      continue;
    }
    const char32_t symbol = next_code_point(text, at);
    const auto add_mark = [&](std::string_view mark) {
      if (words.empty() || words.back().spelling != mark)
        words.push_back({std::string(mark), {begin, at}, true});
      paused = true;
    };
    if (is_kana_or_han(symbol)) {
      words.push_back(
          {std::string(text.substr(begin, at - begin)), {begin, at}, std::exchange(paused, false)});
    } else if (is_full_stop(symbol, text, at)) {
      add_mark(kFullStop);
    } else if (is_among(symbol, U":<>[]")) {
      add_mark(text.substr(begin, 1));
    } else if (is_among(symbol, U"#=-%") && byte_at(text, at) == symbol) {
      add_mark("##");
    } else {
      if (symbol == '\\' && byte_at(text, at) == 'n') ++at;  // a line break, as JSON writes it
      const bool joins = is_among(symbol, U"-_") && is_alphanumeric(byte_at(text, at));
      paused |= !joins;
    }
  }
  return words;
}

}  // namespace assay::guard
