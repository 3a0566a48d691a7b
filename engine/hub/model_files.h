#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/field.h"

namespace assay {

namespace gguf {
class Model;
}

class HubModel;
struct FileLookup;

// A model's files, in a folder or on the Hugging Face Hub, where each is fetched when it is first asked for.
// A GGUF file stands for a whole folder. Cheap to copy, and thread-safe.
class ModelFiles {
 public:
  // A folder, or else `id` or `id@revision`; or a GGUF file in either, as in `id/name.gguf@revision`.
  static ModelFiles open(const std::string& model);

  const std::string& name() const { return name_; }          // as given, without the revision
  const std::string& revision() const { return revision_; }  // the commit; empty for a folder

  // Nothing if the model has no such file. Also nothing, with a warning, if the file is not cached and the
  // Hub is off limits or down: a cache that holds a whole model has no record of the files that it lacks.
  std::optional<std::filesystem::path> find(const std::string& file) const;
  std::filesystem::path require(const std::string& file) const;

  // A JSON file, or what a GGUF file has in its place.
  std::optional<Field> document(const std::string& file) const;
  Field document_or_empty(const std::string& file) const;
  Field config() const;

  const gguf::Model* gguf() const { return gguf_.get(); }
  // What opens the same files without the Hub, once they are fetched.
  std::filesystem::path local_path() const;

  // The SHA-256 of the file's content. Only the first call for a large file reads it.
  std::string digest(const std::string& file) const;

 private:
  ModelFiles(std::string name, std::shared_ptr<HubModel> hub);

  static ModelFiles open_gguf(const std::string& model);
  FileLookup look_up(const std::string& file) const;

  std::string name_;
  std::filesystem::path folder_;
  std::string revision_;
  std::shared_ptr<HubModel> hub_;  // null for a folder
  std::shared_ptr<const gguf::Model> gguf_;
};

}  // namespace assay
