#pragma once

#include <deque>
#include <filesystem>
#include <functional>

#include "base/field.h"
#include "base/files.h"
#include "engine/formats/packing.h"

namespace assay::gguf {

// A model in a GGUF file, or in the parts of a split one, as the Hugging Face folder that it was made from.
class Model {
 public:
  using Locator = std::function<std::filesystem::path(const std::string& name)>;
  Model(const std::string& name, const Locator& locate);

  const std::vector<std::string>& file_names() const { return file_names_; }

  // What the folder would have under that name, such as config.json.
  std::optional<Field> document(const std::string& name) const;
  // Named as transformers names them.
  StoredTensors tensors() const;
  std::unique_ptr<Packing> packing() const;

  void release_pages() const;

 private:
  Value::Map add_file(const std::string& name, const Locator& locate);

  std::vector<std::string> file_names_;
  std::deque<MappedFile> mappings_;
  std::map<std::string, StoredTensor> tensors_;
  Field metadata_;
};

}  // namespace assay::gguf
