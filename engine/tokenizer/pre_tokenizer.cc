#include "engine/tokenizer/pre_tokenizer.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "engine/tokenizer/byte_alphabet.h"
#include "engine/tokenizer/characters.h"
#include "engine/tokenizer/metaspace.h"
#include "engine/tokenizer/replacement.h"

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

// Replaces each piece with what `append(piece, to)` adds to a new text.
void rewrite(Pieces& pieces, const auto& append) {
  thread_local TracedText to;
  to.text.clear();
  to.origins.clear();
  for (Span& span : pieces.spans) {
    const size_t begin = to.text.size();
    append(pieces.at(span), to);
    span = {begin, to.text.size()};
  }
  std::swap<TracedText>(pieces, to);
}

// A step that replaces each character with what `append(character, text)` adds to a text.
template <auto append>
void respell(Pieces& pieces) {
  rewrite(pieces, [&](std::string_view piece, TracedText& to) {
    for (size_t begin = 0, end = 0; end < piece.size(); begin = end) {
      next_code_point(piece, end);
      const std::string_view character = piece.substr(begin, end - begin);
      std::string other;
      append(character, other);
      to.replace(pieces, character, other);
    }
  });
}

void put_spaces_first(Pieces& pieces) {
  rewrite(pieces, [&](std::string_view piece, TracedText& to) {
    if (!piece.starts_with(' ')) to.insert(pieces, piece, " ");
    to.keep(pieces, piece);
  });
}

void mark_spaces(const Metaspace& metaspace, Pieces& pieces) {
  const auto wants_mark = [&](std::string_view piece) {
    if (piece.starts_with(' ') || piece.starts_with(metaspace.mark)) return false;
    if (metaspace.scheme != Metaspace::Scheme::first) return metaspace.scheme == Metaspace::Scheme::always;
    if (!pieces.origins.empty()) return pieces.origin_of(piece).begin == 0;
    return pieces.opens_text && piece.data() == pieces.text.data();
  };
  rewrite(pieces, [&](std::string_view piece, TracedText& to) {
    if (wants_mark(piece)) to.insert(pieces, piece, metaspace.mark);
    for (size_t space = piece.find(' '); space != std::string_view::npos; space = piece.find(' ')) {
      to.keep(pieces, piece.substr(0, space));
      to.replace(pieces, piece.substr(space, 1), metaspace.mark);
      piece.remove_prefix(space + 1);
    }
    to.keep(pieces, piece);
  });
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

PreTokenizer::PreTokenizer(const Field& file) : place_(file.place()) {
  if (const auto pre_tokenizer = file.find("pre_tokenizer")) read(*pre_tokenizer);
  if (!is_byte_level()) return;
  // The model takes raw bytes, so they are spelled only if a later step must see them that way.
  if (steps_to_byte_level_ == steps_.size()) {
    steps_.pop_back();
  } else {
    steps_.emplace_back(respell<append_bytes>);
  }
}

void PreTokenizer::read(const Field& step) {
  enum class Kind { byte_level, split, digits, punctuation, whitespace, metaspace, bert, sequence };
  const Field type = step.at("type");
  switch (static_cast<Kind>(type.one_of({"ByteLevel", "Split", "Digits", "Punctuation", "WhitespaceSplit",
                                         "Metaspace", "BertPreTokenizer", "Sequence"}))) {
    case Kind::byte_level: read_byte_level(step); break;
    case Kind::split: read_split(step); break;
    case Kind::digits: steps_.emplace_back(read_digits(step)); break;
    case Kind::punctuation:
      steps_.emplace_back(read_punctuation(step));
      has_other_pattern_ = true;
      break;
    case Kind::whitespace:
      steps_.emplace_back(Split{Pattern(R"(\s+)", step.place()), Behavior::removed});
      has_other_pattern_ = true;
      break;
    case Kind::metaspace: read_metaspace(step); break;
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
  if (step.at("add_prefix_space").boolean()) steps_.emplace_back(put_spaces_first);
  if (step.boolean_or("use_regex", true)) {
    steps_.emplace_back(Split{Pattern(kGpt2Words, step.place()), Behavior::isolated});
    has_word_pattern_ = true;
  }
  steps_.emplace_back(respell<append_spelling>);
  steps_to_byte_level_ = steps_.size();
}

void PreTokenizer::read_split(const Field& step) {
  const std::string expression = read_expression(step);
  const Behavior behavior = read_behavior(step.at("behavior"));
  steps_.emplace_back(
      Split{Pattern(expression, step.at("pattern").place()), behavior, step.boolean_or("invert", false)});

  const bool cuts_words = steps_to_byte_level_ == 0 && behavior == Behavior::isolated &&
                          std::ranges::count(kWordPatterns, expression) > 0;
  (cuts_words ? has_word_pattern_ : has_other_pattern_) = true;
}

void PreTokenizer::read_metaspace(const Field& step) {
  const Metaspace metaspace(step);
  steps_.emplace_back([metaspace](Pieces& pieces) { mark_spaces(metaspace, pieces); });
  if (metaspace.splits)
    steps_.emplace_back(
        Split{Pattern(escape_literal(metaspace.mark), step.place()), Behavior::merged_with_next});
  has_other_pattern_ = true;
  singles_out_the_start_ |= metaspace.scheme == Metaspace::Scheme::first;
}

void PreTokenizer::apply(Pieces& pieces) const {
  const size_t bytes = pieces.text.size();
  for (const auto& step : steps_) {
    step(pieces);
    refuse_growth(bytes, pieces.text.size(), place_);
  }
}

void PreTokenizer::cut(std::string_view text, Pieces& pieces, bool opens_text) const {
  pieces.text = text;
  pieces.origins.clear();
  pieces.spans = {{0, text.size()}};
  pieces.opens_text = opens_text;
  apply(pieces);
}

Pieces PreTokenizer::cut(TracedText traced) const {
  Pieces pieces = {std::move(traced)};
  pieces.spans = {{0, pieces.text.size()}};
  apply(pieces);
  return pieces;
}

std::string_view PreTokenizer::first_word(std::string_view text) const {
  if (!has_word_pattern_ || has_other_pattern_) return text;
  for (size_t end = 1; end < text.size(); ++end) {
    if (text[end] == ' ' && text[end - 1] >= '!' && text[end - 1] <= '~') return text.substr(0, end);
  }
  return text;
}

}  // namespace assay::tokenizer
