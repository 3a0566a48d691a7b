#include "engine/tokenizer/decoder.h"

#include "base/text.h"
#include "engine/tokenizer/byte_alphabet.h"
#include "engine/tokenizer/byte_tokens.h"
#include "engine/tokenizer/metaspace.h"
#include "engine/tokenizer/replacement.h"

namespace assay::tokenizer {
namespace {

auto replacing(const Field& step) {
  return [replace = Replacement(step)](std::string_view text, bool /*is_first*/) {
    return replace({std::string(text)}).text;
  };
}

// The reference drops every mark of the first token, and not just the one that was put before it.
auto unmarking(const Field& step) {
  return [metaspace = Metaspace(step)](std::string_view text, bool is_first) {
    const std::string_view space = is_first && metaspace.scheme != Metaspace::Scheme::never ? "" : " ";
    std::string plain;
    for (size_t at = text.find(metaspace.mark); at != std::string_view::npos;
         at = text.find(metaspace.mark)) {
      plain.append(text, 0, at).append(space);
      text.remove_prefix(at + metaspace.mark.size());
    }
    return plain.append(text);
  };
}

Decoder::Margin read_margin(const Field& step, std::string_view side) {
  const Field content = step.at("content");
  if (count_code_points(content.text()) != 1)
    throw content.error(content.name() + " is " + excerpt(content.text()), "Give one character.");
  return {content.text(), static_cast<size_t>(step.at(side).integer_from(0))};
}

auto stripping(const Field& step) {
  return [left = read_margin(step, "start"), right = read_margin(step, "stop")](std::string_view text,
                                                                                bool /*is_first*/) {
    for (size_t i = 0; i < left.count && text.starts_with(left.character); ++i)
      text.remove_prefix(left.character.size());
    for (size_t i = 0; i < right.count && text.ends_with(right.character); ++i)
      text.remove_suffix(right.character.size());
    return std::string(text);
  };
}

std::string after_a_space(std::string_view text, bool is_first) {
  return std::string(is_first ? "" : " ").append(text);
}

}  // namespace

Decoder::Decoder(const Field& file, Alphabet alphabet, const Vocabulary& vocabulary, const AddedTokens& added)
    : place_(file.place()), alphabet_(alphabet), vocabulary_(vocabulary), added_(added) {
  const auto decoder = file.find("decoder");
  if (alphabet != Alphabet::characters) {
    if (decoder) decoder->at("type").one_of({alphabet == Alphabet::bytes ? "ByteLevel" : "WordPiece"});
  } else if (decoder) {
    read(*decoder);
  } else {
    steps_.emplace_back(after_a_space);
  }
}

void Decoder::read(const Field& step) {
  enum class Kind { replace, byte_fallback, fuse, strip, metaspace, sequence };
  const Field type = step.at("type");
  const auto kind =
      static_cast<Kind>(type.one_of({"Replace", "ByteFallback", "Fuse", "Strip", "Metaspace", "Sequence"}));
  if (is_fused_ && kind != Kind::fuse && kind != Kind::sequence) {
    // Anything else could change text that has already been streamed.
    if (kind != Kind::strip || step.at("stop").integer() != 0 || margin_.count > 0) {
      throw type.error(step.name() + " is " + excerpt(type.text()) + " after Fuse, which is not supported",
                       "Have at most a Strip of the text's start there.");
    }
    margin_ = read_margin(step, "start");
    return;
  }
  switch (kind) {
    case Kind::replace: steps_.emplace_back(replacing(step)); break;
    case Kind::byte_fallback: steps_before_bytes_ = steps_.size(); break;
    case Kind::fuse: is_fused_ = true; break;
    case Kind::strip: steps_.emplace_back(stripping(step)); break;
    case Kind::metaspace: steps_.emplace_back(unmarking(step)); break;
    case Kind::sequence:
      for (const Field& inner : step.at("decoders").items()) read(inner);
  }
}

std::string Decoder::apply(size_t first_step, std::string text, bool is_first) const {
  const size_t bytes = text.size();
  for (size_t step = first_step; step < steps_.size(); ++step) {
    text = steps_[step](text, is_first);
    refuse_growth(bytes, text.size(), place_);
  }
  return text;
}

bool Decoder::knows(Token token) const {
  return !vocabulary_.spelling_of(token).empty() || !added_.content_of(token).empty();
}

std::optional<char> Decoder::byte_of(Token token) const {
  return steps_before_bytes_ ? byte_spelled_by(vocabulary_.spelling_of(token)) : std::nullopt;
}

std::string Decoder::text_of(Token token, bool is_first) const {
  if (alphabet_ == Alphabet::characters && !added_.is_special(token)) {
    if (const std::string_view normal = added_.normal_form_of(token); !normal.empty())
      return apply(0, std::string(normal), is_first);
  }
  const std::string_view spelling = vocabulary_.spelling_of(token);
  if (spelling.empty()) return apply(0, std::string(added_.content_of(token)), is_first);
  // Some vocabularies also list their added tokens, which are plain text.
  if (std::string bytes; alphabet_ == Alphabet::bytes && append_bytes(spelling, bytes)) return bytes;
  return apply(0, std::string(spelling), is_first);
}

std::string Decoder::text_of_bytes(std::string_view bytes, bool is_first) const {
  if (mend_utf8(bytes) == bytes) return apply(steps_before_bytes_.value_or(0), std::string(bytes), is_first);
  std::string text;
  for (size_t i = 0; i < bytes.size(); ++i) text += "\uFFFD";
  return text;
}

}  // namespace assay::tokenizer
