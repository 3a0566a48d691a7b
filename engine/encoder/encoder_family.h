#pragma once

#include <optional>
#include <string_view>

#include "base/field.h"
#include "engine/api/encoder.h"
#include "engine/api/token.h"
#include "engine/backend/architecture.h"
#include "engine/model/tensor_store.h"
#include "engine/model/weights.h"

namespace assay {

struct EncoderArchitecture {
  Architecture body;  // its window is the most tokens that have positions
  // RoBERTa counts positions from the one after its padding token's id. That token keeps its id as its
  // position.
  std::optional<Token> padding;
  bool embeds_positions = true;
  std::vector<int32_t> buckets;  // as a `DistanceSource` has them, if the body has any

  size_t first_position() const { return padding ? *padding + 1 : 0; }
};

// A sequence head first passes the first token's state through this.
struct Pooler {
  MatrixSource dense;
  float (*activation)(float);
};

// What a layer's `DistanceSource` is made of: each bucket's embedding, normed, and then projected as a
// token's state is. A projection that is absent gives zeros.
struct DistanceWeights {
  struct Projections {
    std::optional<MatrixSource> query;
    std::optional<MatrixSource> key;
  };

  TensorView embeddings;
  std::optional<NormSource> norm;
  std::vector<Projections> layers;
};

// The body's `final_norm` is its last layer's, and its `head` gives the labels' logits.
struct EncoderWeights {
  WeightSources body;
  std::optional<TensorView> token_type;  // a row that is added to every token
  std::optional<Pooler> pooler;
  std::optional<DistanceWeights> distances;
};

struct HeadShape {
  EncoderHead kind = EncoderHead::none;
  size_t labels = 0;
};

// As `Family` is for a language model.
struct EncoderFamily {
  std::string_view model_type;
  EncoderArchitecture (*describe)(const Field& config);
  EncoderWeights (*locate)(const Field& config, const EncoderArchitecture& architecture,
                           const HeadShape& head, TensorStore& checkpoint);
};

extern const EncoderFamily kBert;
extern const EncoderFamily kDistilBert;
extern const EncoderFamily kRoberta;
extern const EncoderFamily kXlmRoberta;
extern const EncoderFamily kDeberta;

// Both refuse, by name, a config that no family here would read correctly.
const EncoderFamily& encoder_family_of(const Field& config);
EncoderHead head_of(const Field& config);

}  // namespace assay
