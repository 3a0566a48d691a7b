#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "engine/tokenizer/pattern.h"
#include "engine/tokenizer/traced_text.h"

namespace assay::tokenizer {

// Parts of one text, none of them empty.
struct Pieces : TracedText {
  std::vector<Span> spans;
  bool opens_text = true;  // whether `text` starts where the whole text does

  std::string_view at(Span span) const { return {text.data() + span.begin, span.end - span.begin}; }
};

// The file's `pre_tokenizer`: cuts text into the pieces that no token crosses.
class PreTokenizer {
 public:
  explicit PreTokenizer(const Field& file);

  bool is_byte_level() const { return steps_to_byte_level_ > 0; }
  // Whether it treats the piece at the very start of the text in another way than the rest.
  bool singles_out_the_start() const { return singles_out_the_start_; }

  // Replaces `pieces` with raw bytes, not yet spelled in the byte alphabet. The text must not be empty.
  void cut(std::string_view text, Pieces& pieces, bool opens_text = true) const;
  Pieces cut(TracedText traced) const;

  // The start of the text, up to a place where the steps are known to cut whatever lies on either side; all
  // of it for steps that are not known. Cutting word by word gives the same pieces as cutting the whole.
  std::string_view first_word(std::string_view text) const;

 private:
  void read(const Field& step);
  void read_byte_level(const Field& step);
  void read_split(const Field& step);
  void read_metaspace(const Field& step);
  void apply(Pieces& pieces) const;

  Place place_;
  std::vector<std::function<void(Pieces&)>> steps_;
  size_t steps_to_byte_level_ = 0;  // up to and including the last one that spells bytes
  bool has_word_pattern_ = false;
  bool has_other_pattern_ = false;
  bool singles_out_the_start_ = false;
};

}  // namespace assay::tokenizer
