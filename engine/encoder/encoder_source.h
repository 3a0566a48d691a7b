#pragma once

#include <string>
#include <vector>

#include "engine/encoder/encoder_family.h"
#include "engine/encoder/pooling.h"
#include "engine/formats/checkpoint.h"
#include "engine/tokenizer/tokenizer.h"

namespace assay {

// An encoder on disk, fetched and checked. The cheap checks come before the weights are downloaded.
struct EncoderSource {
  explicit EncoderSource(const std::string& model);

  EncoderIdentity identity() const;

  ModelFiles files;
  Field config;
  const EncoderFamily& family;
  EncoderArchitecture architecture;
  EncoderHead head;
  std::vector<std::string> labels;
  bool labels_compete;  // if not, each has a chance of its own
  Pooling pooling;
  Tokenizer tokenizer;
  // For a text's own tokens in a window, beside the markers.
  size_t room;
  size_t room_to_embed;
  Checkpoint checkpoint;
  EncoderWeights weights;
};

}  // namespace assay
