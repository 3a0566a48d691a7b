#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/tokenizer/sentence_pieces.h"

namespace assay {

// What matters of a tokenizer.model or an spm.model.
struct SentencePieceFile {
  explicit SentencePieceFile(const std::filesystem::path& path);

  std::vector<SentencePiece> pieces;
  bool is_bpe = false;  // else Unigram
  bool add_dummy_prefix = true;
  std::string character_map;
};

}  // namespace assay
