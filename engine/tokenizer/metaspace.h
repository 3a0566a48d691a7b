#pragma once

#include <string>
#include <string_view>

#include "base/field.h"

namespace assay::tokenizer {

// SentencePiece's way to spell a space.
constexpr std::string_view kSpaceMark = "▁";

// The settings of a step of type Metaspace, which pre-tokenizers and decoders share.
struct Metaspace {
  // Which pieces are given a mark at their start.
  enum class Scheme { always, first, never };

  explicit Metaspace(const Field& step)
      : mark(step.at("replacement").text()), splits(step.boolean_or("split", true)) {
    if (mark.empty()) throw step.error(step.name() + " has an empty 'replacement'", "Give one character.");
    if (const auto named = step.find("prepend_scheme"))
      scheme = static_cast<Scheme>(named->one_of({"always", "first", "never"}));
    if (!step.boolean_or("add_prefix_space", true)) scheme = Scheme::never;
  }

  std::string mark;
  bool splits;
  Scheme scheme = Scheme::always;
};

}  // namespace assay::tokenizer
