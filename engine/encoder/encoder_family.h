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

  size_t first_position() const { return padding ? *padding + 1 : 0; }
};

// A sequence head first passes the first token's state through this.
struct Pooler {
  MatrixSource dense;
  float (*activation)(float);
};

// The body's `final_norm` is its last layer's, and its `head` gives the labels' logits.
struct EncoderWeights {
  WeightSources body;
  std::optional<TensorView> token_type;  // a row that is added to every token
  std::optional<Pooler> pooler;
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

// Both refuse, by name, a config that no family here would read correctly.
const EncoderFamily& encoder_family_of(const Field& config);
EncoderHead head_of(const Field& config);

}  // namespace assay
