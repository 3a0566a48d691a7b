#pragma once

#include "engine/text/tokenizer_settings.h"

// The tokenizer.json that each of these classes of transformers makes of SentencePiece's own file.
namespace assay {

Field describe_llama(const ModelFiles& files, TokenizerSettings& settings);
Field describe_gemma(const ModelFiles& files, TokenizerSettings& settings);
Field describe_deberta(const ModelFiles& files, TokenizerSettings& settings);
Field describe_xlm_roberta(const ModelFiles& files, TokenizerSettings& settings);

}  // namespace assay
