#pragma once

#include <memory>
#include <optional>

#include "base/files.h"
#include "engine/formats/lora_settings.h"
#include "engine/formats/packing.h"
#include "engine/hub/model_files.h"
#include "engine/model/tensor_store.h"

namespace assay {

// A model's weights with a LoRA adapter merged in, as PEFT saves one.
class Adapter final : public TensorStore {
 public:
  static constexpr const char* kConfigFile = "adapter_config.json";
  static constexpr const char* kWeightsFile = "adapter_model.safetensors";

  // A folder or an id on the Hub.
  explicit Adapter(const std::string& name);

  const ModelFiles& files() const { return files_; }
  // Whose tensors this then gives. It must outlive this.
  void attach_to(TensorStore& base) { base_ = &base; }

  bool has(const std::string& name) const override { return base_->has(name); }
  TensorView tensor(const std::string& name, const std::vector<size_t>& shape) override;
  TensorView transposed_matrix(const std::string& name, size_t outputs, size_t inputs) override;
  std::optional<TensorView> untied_head(const std::string& embedding,
                                        const std::vector<size_t>& shape) override;

  // Once the model has asked for all its tensors: one that is left over would have changed it.
  void expect_all_used() const;

 private:
  // As the adapter names that module; empty if it leaves it alone.
  std::string own_name(const std::string& module) const;
  // The adapter's own copy of a tensor of the model, if it has one.
  std::optional<std::string> replacement(const std::string& name) const;
  TensorView merged(const std::string& name, const TensorView& base);

  ModelFiles files_;
  LoraSettings settings_;
  MappedFile mapping_;
  StoredTensors tensors_;
  std::map<std::string, std::string> modules_;  // its names for them, by `bare_name`
  TensorStore* base_ = nullptr;
  std::vector<std::unique_ptr<EncodedMatrix>> merged_;
};

}  // namespace assay
