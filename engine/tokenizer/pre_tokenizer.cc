#include "engine/tokenizer/pre_tokenizer.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "engine/tokenizer/byte_alphabet.h"
#include "engine/tokenizer/characters.h"

namespace assay::tokenizer {
namespace {

constexpr std::string_view kGpt2Words =
    R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
constexpr std::string_view kLlama3Words =
    R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}|)"
    R"( ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";
constexpr std::string_view kQwenWords = R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}|)"
                                        R"( ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";
constexpr std::string_view kTekkenWords =
    R"([^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+|)"
    R"([^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*|\p{N}|)"
    R"( ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+)";

// These match every character, look ahead only from whitespace, and never take a space that follows a visible
// character into the same match. So they cut there, and neither side affects the other. Splitting at digits,
// before or after, does not change that.
constexpr std::array kWordPatterns = {kGpt2Words, kLlama3Words, kQwenWords, kTekkenWords};

constexpr std::string_view kDigit = R"(\p{N})";
constexpr std::string_view kPunctuationMark = R"([\p{P}$+<=>^`|~])";  // with ASCII's symbols

// What becomes of a delimiter.
enum class Behavior { removed, isolated, merged_with_previous, merged_with_next, contiguous };

Behavior read_behavior(const Field& behavior) {
  return static_cast<Behavior>(
      behavior.one_of({"Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"}));
}

// Whether two neighbouring stretches make one piece.
bool joins(Behavior behavior, bool left_is_delimiter, bool right_is_delimiter) {
  switch (behavior) {
    case Behavior::merged_with_previous: return !left_is_delimiter && right_is_delimiter;
    case Behavior::merged_with_next: return left_is_delimiter && !right_is_delimiter;
    case Behavior::contiguous: return left_is_delimiter == right_is_delimiter;
    default: return false;
  }
}

// A step that cuts each piece at a pattern's matches.
struct Split {
  Pattern pattern;
  Behavior behavior;
  bool inverted = false;  // the delimiters are what lies between the matches

  void operator()(Pieces& pieces) const {
    thread_local std::vector<Span> matches;
    thread_local std::vector<Span> parts;
    parts.clear();
    for (const Span whole : pieces.spans) {
      pattern.find_all(pieces.at(whole), matches);
      cut(whole, matches, parts);
    }
    std::erase_if(parts, [](Span part) { return part.begin == part.end; });
    pieces.spans.swap(parts);
  }

  void cut(Span whole, const std::vector<Span>& matches, std::vector<Span>& parts) const {
    const size_t first_part = parts.size();
    size_t done = whole.begin;
    bool after_delimiter = false;
    const auto take_until = [&](size_t end, bool is_delimiter) {
      if (parts.size() > first_part && joins(behavior, after_delimiter, is_delimiter)) {
        parts.back().end = end;
      } else if (!is_delimiter || behavior != Behavior::removed) {
        parts.push_back({done, end});
      }
      done = end;
      after_delimiter = is_delimiter;
    };
    for (const Span match : matches) {
      if (done < whole.begin + match.begin) take_until(whole.begin + match.begin, inverted);
      take_until(whole.begin + match.end, !inverted);
    }
    if (done < whole.end) take_until(whole.end, inverted);
  }
};

// A step that replaces each piece with what `append(piece, text)` adds to a new text.
template <auto append>
void rewrite(Pieces& pieces) {
  thread_local std::string text;
  text.clear();
  for (Span& span : pieces.spans) {
    const size_t begin = text.size();
    append(pieces.at(span), text);
    span = {begin, text.size()};
  }
  pieces.text.swap(text);
}

void append_after_a_space(std::string_view piece, std::string& text) {
  if (!piece.starts_with(' ')) text += ' ';
  text += piece;
}

// BERT's step: whitespace is dropped, and each punctuation mark is a piece.
void cut_into_words(Pieces& pieces) {
  thread_local std::vector<Span> words;
  words.clear();
  for (const Span whole : pieces.spans) {
    bool in_word = false;
    for (size_t begin = whole.begin, end = begin; end < whole.end; begin = end) {
      const char32_t code_point = next_code_point(pieces.text, end);
      const bool is_gap = is_white(code_point);
      const bool is_letter = !is_gap && !is_punctuation(code_point);
      if (is_letter && in_word) {
        words.back().end = end;
      } else if (!is_gap) {
        words.push_back({begin, end});
      }
      in_word = is_letter;
    }
  }
  pieces.spans.swap(words);
}

Split read_digits(const Field& step) {
  const bool singly = step.boolean_or("individual_digits", false);
  return {Pattern(kDigit, step.place()), singly ? Behavior::isolated : Behavior::contiguous};
}

Split read_punctuation(const Field& step) {
  const auto behavior = step.find("behavior");
  return {Pattern(kPunctuationMark, step.place()), behavior ? read_behavior(*behavior) : Behavior::isolated};
}

}  // namespace

PreTokenizer::PreTokenizer(const Field& file, bool byte_level) {
  const auto pre_tokenizer = file.find("pre_tokenizer");
  if (pre_tokenizer) read(*pre_tokenizer);
  if (!byte_level) {
    if (steps_to_byte_level_ == 0) return;
    throw file.at("pre_tokenizer")
        .error("'pre_tokenizer' has a ByteLevel step, which is supported only with BPE",
               "Restore the model's own tokenizer.json.");
  }
  if (steps_to_byte_level_ == 0) {
    throw pre_tokenizer.value_or(file).error(
        "'pre_tokenizer' has no ByteLevel step, which is not supported",
        "Use a model with byte-level BPE, such as GPT-2, SmolLM2, Llama 3, Qwen or Tekken.");
  }
  // The model takes raw bytes, so they are spelled only if a later step must see them that way.
  if (steps_to_byte_level_ == steps_.size()) {
    steps_.pop_back();
  } else {
    steps_.emplace_back(rewrite<append_bytes>);
  }
}

void PreTokenizer::read(const Field& step) {
  enum class Kind { byte_level, split, digits, punctuation, bert, sequence };
  const Field type = step.at("type");
  switch (static_cast<Kind>(
      type.one_of({"ByteLevel", "Split", "Digits", "Punctuation", "BertPreTokenizer", "Sequence"}))) {
    case Kind::byte_level: read_byte_level(step); break;
    case Kind::split: read_split(step); break;
    case Kind::digits: steps_.emplace_back(read_digits(step)); break;
    case Kind::punctuation:
      steps_.emplace_back(read_punctuation(step));
      has_other_pattern_ = true;
      break;
    case Kind::bert:
      steps_.emplace_back(cut_into_words);
      has_other_pattern_ = true;
      break;
    case Kind::sequence:
      for (const Field& inner : step.at("pretokenizers").items()) read(inner);
  }
}

void PreTokenizer::read_byte_level(const Field& step) {
  if (steps_to_byte_level_ > 0) has_other_pattern_ = true;  // its spaces are already spelled
  if (step.at("add_prefix_space").boolean()) steps_.emplace_back(rewrite<append_after_a_space>);
  if (step.boolean_or("use_regex", true)) {
    steps_.emplace_back(Split{Pattern(kGpt2Words, step.place()), Behavior::isolated});
    has_word_pattern_ = true;
  }
  steps_.emplace_back(rewrite<append_spelling>);
  steps_to_byte_level_ = steps_.size();
}

void PreTokenizer::read_split(const Field& step) {
  const Field pattern = step.at("pattern");
  pattern.allow_only({"Regex", "String"});
  const auto literal = pattern.find("String");
  const std::string expression = literal ? escape_literal(literal->text()) : pattern.at("Regex").text();
  const Behavior behavior = read_behavior(step.at("behavior"));
  steps_.emplace_back(
      Split{Pattern(expression, pattern.place()), behavior, step.boolean_or("invert", false)});

  const bool cuts_words = steps_to_byte_level_ == 0 && behavior == Behavior::isolated &&
                          std::ranges::count(kWordPatterns, expression) > 0;
  (cuts_words ? has_word_pattern_ : has_other_pattern_) = true;
}

void PreTokenizer::cut(std::string_view text, Pieces& pieces) const {
  pieces.text = text;
  pieces.spans = {{0, text.size()}};
  for (const auto& step : steps_) step(pieces);
}

std::string_view PreTokenizer::first_word(std::string_view text) const {
  if (!has_word_pattern_ || has_other_pattern_) return text;
  for (size_t end = 1; end < text.size(); ++end) {
    if (text[end] == ' ' && text[end - 1] >= '!' && text[end - 1] <= '~') return text.substr(0, end);
  }
  return text;
}

}  // namespace assay::tokenizer
