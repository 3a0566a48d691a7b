// What one character beyond ASCII folds to. Each is folded alone, so that a view does not depend on where a
// stream was cut.
#pragma once

#include <string>

#include "guardrails/detectors/views.h"

namespace assay::guard {

struct FoldedCharacter {
  std::string visible;
  std::string latin;
  bool is_invisible = false;

  const std::string& in(Folding folding) const { return folding == Folding::latin ? latin : visible; }
};

// It lasts as long as the program.
const FoldedCharacter& fold_character(char32_t code_point);

// These spell ASCII, unseen.
constexpr bool is_tag(char32_t code_point) { return code_point >= 0xE0020 && code_point <= 0xE007E; }
constexpr char ascii_of_tag(char32_t tag) { return static_cast<char>(tag - 0xE0000); }

}  // namespace assay::guard
