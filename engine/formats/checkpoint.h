#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/files.h"
#include "engine/formats/safetensors.h"
#include "engine/hub/model_files.h"
#include "engine/model/tensor_store.h"

namespace assay {

// A model's weights, in one safetensors file or several, mapped but not yet read.
class Checkpoint final : public TensorStore {
 public:
  explicit Checkpoint(const ModelFiles& files);

  const std::vector<std::string>& file_names() const { return file_names_; }
  bool has(const std::string& name) const override { return tensors_.contains(name); }
  TensorView tensor(const std::string& name, const std::vector<size_t>& shape) override;

  // transformers too leaves out the weights that the config does not call for, but they may mean that it is
  // the wrong one.
  void warn_of_unused_weights() const;

  // Keeps the files from counting towards this process's memory beside their loaded copy.
  void release_pages() const;

 private:
  std::string listing_;  // the file that says which tensors there are
  std::vector<std::string> file_names_;
  std::deque<MappedFile> mappings_;
  std::map<std::string, StoredTensor> tensors_;
  std::set<std::string> used_;
};

}  // namespace assay
