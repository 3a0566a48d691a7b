#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/encoder/encoder_family.h"
#include "engine/model/layer.h"

namespace assay {

// An encoder loaded on a back end, with the same layers as a language model. One thread makes, uses and
// destroys it.
class EncoderPass {
 public:
  // Whole windows, each with its markers. Together they have at most `batch_tokens` tokens.
  using Batch = std::span<const std::vector<Token>>;

  // `after_each` is called once a matrix has been copied. If the body has buckets of distance, each layer
  // needs its `distances`.
  EncoderPass(const EncoderArchitecture& architecture, const EncoderWeights& weights,
              std::unique_ptr<Backend> backend, size_t batch_tokens, const std::function<void()>& after_each,
              std::span<const DistanceSource> distances = {});

  // A row for each token, after that many layers.
  std::vector<float> states(Batch batch, size_t layers);
  // A row for each window from a sequence head, and for each token from a token head.
  std::vector<float> logits(Batch batch);

 private:
  void begin(Batch batch, bool first_tokens_only);
  void run_layers(size_t count);

  std::optional<Token> padding_;
  int32_t first_position_;
  std::unique_ptr<Backend> backend_;
  Workspace rows_;
  std::unique_ptr<Matrix> embedding_;
  std::unique_ptr<Matrix> positions_;
  std::vector<Layer> layers_;
  std::unique_ptr<Norm> final_norm_;
  std::unique_ptr<Matrix> pooler_;
  float (*pooler_activation_)(float) = nullptr;
  std::unique_ptr<Matrix> head_;
  std::unique_ptr<Activations> logits_;
  Step step_;
};

}  // namespace assay
