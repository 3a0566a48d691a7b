#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "engine/api/encoder.h"
#include "tests/support/tiny_model.h"

namespace assay::testing {

// A small random BERT, DistilBERT or RoBERTa, with the names that transformers gives its tensors. Its
// vocabulary is the lower-case letters, a full stop and a few longer pieces.
struct TinyEncoder {
  static constexpr size_t kLayers = 2;
  static constexpr size_t kHidden = 64;
  static constexpr size_t kHeads = 2;
  static constexpr size_t kWindow = 40;

  explicit TinyEncoder(std::string model_type = "bert", EncoderHead kind = EncoderHead::none);

  // Returns the folder, as `open_encoder` takes it.
  std::string write(const std::filesystem::path& folder) const;

  std::string family;
  EncoderHead head;
  std::string root;  // before the names of the body's tensors
  TinyModel model;
};

// For one of the encoders of tiny_models.json. Each text must also have the same bits alone as among the
// others.
::testing::AssertionResult encodes_as_transformers_does(Encoder& encoder, const std::string& name);

// Why a real model can be neither found in the cache nor downloaded, if that is so.
std::optional<std::string> why_absent(const std::string& model);

}  // namespace assay::testing

#define SKIP_WITHOUT_MODEL(model)                              \
  if (const auto reason = ::assay::testing::why_absent(model)) \
  GTEST_SKIP() << "needs " << (model) << ": " << *reason
