#include "engine/hub/model_files.h"

#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "engine/hub/file_digest.h"
#include "engine/hub/hub_model.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

FileLookup look_in_folder(const fs::path& path) {
  std::error_code failure;
  if (fs::is_regular_file(path, failure)) return {path};
  if (failure == std::errc::permission_denied) {
    throw bad_input({path.string()}, "cannot read it: " + failure.message(), "Check its permissions.");
  }
  if (fs::is_symlink(path, failure) && !fs::exists(path, failure)) {
    throw bad_input({path.string()}, "this is a link to a file that is not there",
                    "Copy the model again, with the files that its links point to (cp -L).");
  }
  return {};
}

}  // namespace

ModelFiles::ModelFiles(std::string name, std::shared_ptr<HubModel> hub)
    : name_(std::move(name)), revision_(hub ? hub->commit() : ""), hub_(std::move(hub)) {}

ModelFiles ModelFiles::open(const std::string& model) {
  if (std::error_code ignored; fs::is_directory(model, ignored)) return {model, nullptr};
  const ModelId id = parse_model_id(model);
  return {id.repository, std::make_shared<HubModel>(id)};
}

std::optional<fs::path> ModelFiles::find(const std::string& file) const {
  const FileLookup lookup = look_up(file);
  if (lookup.doubt) log_warning(name_ + ": " + lookup.doubt->problem() + "; going on without it");
  return lookup.path;
}

fs::path ModelFiles::require(const std::string& file) const {
  const FileLookup lookup = look_up(file);
  if (lookup.path) return *lookup.path;
  if (lookup.doubt) throw Error(*lookup.doubt);
  throw bad_input({name_}, "the model has no file " + excerpt(file),
                  "Check that this is a whole model in the Hugging Face format, as save_pretrained writes.");
}

std::string ModelFiles::digest(const std::string& file) const {
  const fs::path path = require(file);
  if (std::optional<std::string> known = digest_in_link(path)) return *known;
  return remembered_sha256(path);
}

FileLookup ModelFiles::look_up(const std::string& file) const {
  if (!stays_inside(file)) {
    throw bad_input({name_}, excerpt(file) + " is not the name of a file inside the model",
                    "Mend the index that names it, or get the model from a source that you trust.");
  }
  return hub_ ? hub_->look_up(file) : look_in_folder(fs::path(name_) / file);
}

}  // namespace assay
