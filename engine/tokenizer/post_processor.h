#pragma once

#include <vector>

#include "base/field.h"
#include "engine/api/token.h"

namespace assay::tokenizer {

// The special tokens that go around a text's own.
struct Frame {
  std::vector<Token> before;
  std::vector<Token> after;
};

// What the file's `post_processor` does to a single text.
Frame read_post_processor(const Field& file, Token vocabulary_size);

}  // namespace assay::tokenizer
