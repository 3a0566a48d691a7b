#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/hub/model_files.h"

namespace assay {

// In the order in which sentence-transformers joins them.
enum class Pool { first, max, mean, mean_by_root, weighted_mean, last };

// How a model's sentence-transformers files make one vector of a text.
struct Pooling {
  std::vector<Pool> pools = {Pool::mean};
  std::optional<size_t> window;
  bool lowers = false;             // the text, before its tokenizer sees it
  std::vector<std::string> files;  // that say so
};

// Refuses a module that is not a transformer, a pooling or a norm.
Pooling read_pooling(const ModelFiles& files);

// Of unit length. `states` has a row of that width for each token.
std::vector<float> pool(const Pooling& pooling, std::span<const float> states, size_t width);

}  // namespace assay
