#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "base/files.h"
#include "engine/formats/packing.h"
#include "engine/hub/model_files.h"
#include "engine/model/tensor_store.h"

namespace assay {

// A model's weights, in safetensors or GGUF, in one file or several, mapped but not yet read.
class Checkpoint final : public TensorStore {
 public:
  explicit Checkpoint(const ModelFiles& files);

  const std::vector<std::string>& file_names() const { return file_names_; }
  bool has(const std::string& name) const override;
  TensorView tensor(const std::string& name, const std::vector<size_t>& shape) override;
  TensorView transposed_matrix(const std::string& name, size_t outputs, size_t inputs) override;

  // transformers too leaves out the weights that the config does not call for, but they may mean that it is
  // the wrong one.
  void warn_of_unused_weights() const;

  // Keeps the files from counting towards this process's memory beside their loaded copy.
  void release_pages() const;

 private:
  void map_safetensors();
  // Nothing if it is stored as plain floats.
  std::optional<TensorView> unpack(const std::string& name, size_t outputs, size_t inputs);

  ModelFiles files_;
  std::vector<std::string> file_names_;
  std::deque<MappedFile> mappings_;
  StoredTensors tensors_;
  std::unique_ptr<Packing> packing_;
  std::vector<std::unique_ptr<EncodedMatrix>> encoded_;
};

}  // namespace assay
