#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/backend/quantized.h"
#include "engine/backend/step.h"

namespace assay {

class ModelTokenizer;

using Window = std::vector<Token>;

constexpr size_t kWindowTokens = 512;

// A text file, cut as llama.cpp cuts it for perplexity and KL.
struct WindowedText {
  std::vector<Window> windows;  // at least one, and all of one length
  std::string sha256;           // of their tokens
};

WindowedText read_windows(const std::string& file, const ModelTokenizer& tokenizer, size_t vocabulary,
                          size_t model_window, std::optional<size_t> limit);

// The positions that count: those of the second half, where there is context enough, that have a next token.
inline Slice scored_part(const Window& window) {
  return {window.size() / 2, window.size() - window.size() / 2 - 1};
}

// Computes those positions, after the earlier ones, and shows the logits of any that count.
Step step_over(const Window& window, Slice positions);

}  // namespace assay
