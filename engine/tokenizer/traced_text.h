#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "engine/tokenizer/pattern.h"

namespace assay::tokenizer {

// A text that has been rewritten, and for each of its bytes the characters of the original that it came from.
// Where only the ids are wanted it has no origins, and nor has whatever is made of it.
struct TracedText {
  std::string text;
  std::vector<Span> origins;

  // Malformed UTF-8 becomes U+FFFD.
  static TracedText of(std::string_view original);

  // Each of these takes a part of `text`.
  TracedText copy(std::string_view part) const;
  Span origin_of(std::string_view part) const;

  // These append a part of another's text; bytes in its stead; and bytes that stand for nothing, at its
  // start.
  void keep(const TracedText& from, std::string_view part);
  void replace(const TracedText& from, std::string_view part, std::string_view bytes);
  void insert(const TracedText& from, std::string_view part, std::string_view bytes);
};

// Steps that each double a text would soon fill the memory. NFKC, the worst of real ones, gives 11 times.
inline void refuse_growth(size_t original_bytes, size_t bytes, const Place& steps) {
  if (bytes > 64 * original_bytes + 4096) {
    throw bad_input(steps, "the tokenizer's steps make a text more than 64 times as long",
                    "Use the tokenizer that the model's makers published.");
  }
}

}  // namespace assay::tokenizer
