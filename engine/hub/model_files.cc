#include "engine/hub/model_files.h"

#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "base/pattern.h"
#include "base/text.h"
#include "engine/formats/gguf/model.h"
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

// Links are how caches and people share weights. But an archive can hold one too, and what a template links
// to would become a prompt.
void refuse_stray_link(const fs::path& folder, const fs::path& file) {
  const fs::path real = fs::canonical(file);
  const fs::path inside = real.lexically_relative(fs::canonical(folder.empty() ? "." : folder));
  static const Pattern digest("[0-9a-f]{30}", {});
  const bool is_parsed = file.extension() == ".safetensors" || file.extension() == ".json";
  const bool is_alike = is_parsed ? real.extension() == file.extension()
                                  : file.has_extension() && real.filename() == file.filename();
  if (*inside.begin() != ".." || is_alike || digest.occurs_in(real.filename().string())) return;
  throw bad_input({file}, "this is a link out of the model's folder, to " + excerpt(real.string()),
                  "If you trust it, put a copy of that file in its place.");
}

}  // namespace

ModelFiles::ModelFiles(std::string name, std::shared_ptr<HubModel> hub)
    : name_(std::move(name)), folder_(name_), revision_(hub ? hub->commit() : ""), hub_(std::move(hub)) {}

ModelFiles ModelFiles::open(const std::string& model) {
  if (std::error_code ignored; fs::is_directory(model, ignored)) return {model, nullptr};
  if (is_gguf_name(model)) return open_gguf(model);
  const ModelId id = parse_model_id(model);
  return {id.repository, std::make_shared<HubModel>(id)};
}

ModelFiles ModelFiles::open_gguf(const std::string& model) {
  ModelFiles files(model, nullptr);
  std::string file = fs::path(model).filename();
  files.folder_ = fs::path(model).parent_path();
  if (!look_in_folder(model).path) {
    const auto [id, inside] = parse_file_id(model);
    files = {id.repository + "/" + inside, std::make_shared<HubModel>(id)};
    file = inside;
  }
  files.gguf_ =
      std::make_shared<gguf::Model>(file, [&](const std::string& name) { return files.require(name); });
  return files;
}

std::optional<Field> ModelFiles::document(const std::string& file) const {
  if (gguf_) return gguf_->document(file);
  const auto path = find(file);
  return path ? std::optional(read_json_file(*path)) : std::nullopt;
}

Field ModelFiles::document_or_empty(const std::string& file) const {
  return document(file).value_or(Field(Value::Map(), file));
}

Field ModelFiles::config() const {
  if (gguf_) return gguf_->document("config.json").value();
  if (!look_up("config.json").path && look_up("adapter_config.json").path) {
    throw bad_input({name_}, "this is an adapter, and not a whole model",
                    "Give it as --adapter, and the model that it was trained on as --model.");
  }
  return read_json_file(require("config.json"));
}

fs::path ModelFiles::local_path() const {
  return gguf_ ? require(gguf_->file_names().front()) : require("config.json").parent_path();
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
  throw bad_input(
      {name_}, "the model has no file " + excerpt(file),
      "Check that this is a whole model in the Hugging Face format, as save_pretrained writes, or "
      "name a GGUF file in it.");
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
  // Whatever else lies beside a GGUF file is no part of it.
  if (gguf_ && !is_gguf_name(file)) return {};
  if (hub_) return hub_->look_up(file);
  FileLookup found = look_in_folder(folder_ / file);
  if (found.path && !is_gguf_name(file)) refuse_stray_link(folder_, *found.path);
  return found;
}

}  // namespace assay
