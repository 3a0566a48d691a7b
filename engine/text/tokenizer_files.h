#pragma once

#include <string>
#include <vector>

#include "base/field.h"
#include "engine/hub/model_files.h"

namespace assay {

// The model's tokenizer.json. Some checkpoints have only a vocabulary or SentencePiece's file, and some
// settings. They get the one that transformers would make of them.
Field describe_tokenizer(const ModelFiles& files);

// Those of the model's files that decide how it cuts a text, apart from config.json.
std::vector<std::string> tokenizer_files(const ModelFiles& files);
// Those, and the ones that decide what a language model's prompt becomes.
std::vector<std::string> prompt_files(const ModelFiles& files);

}  // namespace assay
