#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace assay {

class HubModel;
struct FileLookup;

// A model's files, in a folder or on the Hugging Face Hub, where each is fetched when it is first asked for.
// Cheap to copy, and thread-safe.
class ModelFiles {
 public:
  // A folder, or else `id` or `id@revision`.
  static ModelFiles open(const std::string& model);

  const std::string& name() const { return name_; }          // as given, without the revision
  const std::string& revision() const { return revision_; }  // the commit; empty for a folder

  // Nothing if the model has no such file. Also nothing, with a warning, if the file is not cached and the
  // Hub is off limits or down: a cache that holds a whole model has no record of the files that it lacks.
  std::optional<std::filesystem::path> find(const std::string& file) const;
  std::filesystem::path require(const std::string& file) const;

  // The SHA-256 of the file's content. Only the first call for a large file reads it.
  std::string digest(const std::string& file) const;

 private:
  ModelFiles(std::string name, std::shared_ptr<HubModel> hub);

  FileLookup look_up(const std::string& file) const;

  std::string name_;
  std::string revision_;
  std::shared_ptr<HubModel> hub_;  // null for a folder
};

}  // namespace assay
