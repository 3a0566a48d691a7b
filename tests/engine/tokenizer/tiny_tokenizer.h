#pragma once

#include <string>
#include <vector>

#include "base/field.h"
#include "engine/tokenizer/tokenizer.h"

// The ids that these tests expect were given by Hugging Face's `tokenizers` for the same documents.
namespace assay::testing {

using Ids = std::vector<Token>;

// The parts of a tokenizer.json. "Ġ" spells a space, "Ċ" a line feed, and "Ã©" the two bytes of é.
struct Parts {
  std::string added = "[]";
  std::string normalizer = "null";
  std::string pre_tokenizer = R"({"type": "ByteLevel", "add_prefix_space": false})";
  std::string post_processor = "null";
  std::string decoder = "null";
  std::string options = R"("type": "BPE",)";
  std::string vocab = R"({"a": 0, "b": 1, "c": 2, "Ġ": 3, "Ċ": 4, "Ã": 5, "©": 6, "?": 7,
                          "bc": 8, "ab": 9, "aa": 10, "Ġa": 11, "ĠĠ": 12, "Ã©": 13, "abc": 14})";
  std::string merges = R"(["b c", "a b", "a a", "Ġ a", "Ġ Ġ", "Ã ©", "ab c"])";
};

inline Tokenizer load(const Parts& parts) {
  const std::string model =
      "{" + parts.options + R"("vocab": )" + parts.vocab + R"(, "merges": )" + parts.merges + "}";
  return Tokenizer(json_document(R"({"added_tokens": )" + parts.added + R"(, "normalizer": )" +
                                     parts.normalizer + R"(, "pre_tokenizer": )" + parts.pre_tokenizer +
                                     R"(, "post_processor": )" + parts.post_processor + R"(, "decoder": )" +
                                     parts.decoder + R"(, "model": )" + model + "}",
                                 {"tokenizer.json"}));
}

}  // namespace assay::testing
