#pragma once

#include <string>

#include "engine/tokenizer/tokenizer.h"

namespace assay {

// Turns tokens, one at a time, into the text that the reference decodes from them all. The tokenizer must
// outlive it.
class Detokenizer {
 public:
  // Many tokenizers put a space before a text, and so take one from its start, unless it `continues` another.
  explicit Detokenizer(const Tokenizer& tokenizer, bool continues = false);

  // Returns the bytes that no later token can change. Byte-level BPE may leave a character incomplete.
  std::string add(Token token);

  // Byte tokens are held until their run ends, since one malformed byte spoils them all.
  bool holds_bytes() const { return !held_.empty(); }
  // Ends the run, and returns its text.
  std::string flush();

 private:
  std::string without_margin(std::string text);

  const tokenizer::Decoder* decoder_;
  std::string held_;
  bool is_first_;
  size_t margin_;  // how much of it may still be taken
};

}  // namespace assay
