// A text as it reads once its disguises are off. Detectors match on these views, and report where the
// original is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay::guard {

// In bytes.
struct TextSpan {
  size_t begin = 0;
  size_t end = 0;
};

class View {
 public:
  std::string_view text() const { return text_; }
  // The least part of the original that holds this part of the view, which is not empty.
  TextSpan origin_of(TextSpan span) const;

  // `copy` adds bytes that are the original's own from that offset on. `add` adds any that stand for that
  // span.
  void copy(std::string_view bytes, size_t origin);
  void add(std::string_view bytes, TextSpan origin);

 private:
  struct Piece {
    size_t start;  // in the view
    TextSpan origin;
    bool is_copy;
  };

  const Piece& piece_at(size_t offset) const;

  std::string text_;
  std::vector<Piece> pieces_;
};

// Both keep the case, read JSON's \uXXXX, drop invisible characters, and put compatibility forms, digits,
// spaces, dashes and quotes in ASCII.
enum class Folding {
  visible,  // leaves each script's letters as they are
  latin,    // also drops accents, and makes look-alike letters the ASCII ones that they resemble
};

std::string folded(std::string_view text, Folding folding);

// The text itself, folded. Then, where there are any: with invisible characters as spaces, with tag
// characters read in their place, and each message that lies in tag characters or in Base64. Plain ASCII
// prose has one view.
std::vector<View> views_of(std::string_view text, Folding folding);

// For a text that may yet go on. A seam is a place that no word and no hidden message runs across. This
// returns the last one up to `limit` that has `margin` visible characters of finished words between it and
// that limit, or 0.
size_t seam_before(std::string_view text, size_t limit, size_t margin);

}  // namespace assay::guard
