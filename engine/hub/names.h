#pragma once

#include <string>
#include <string_view>
#include <utility>

// Names that come from users, model files and servers, and end up in paths.
namespace assay {

struct ModelId {
  std::string repository;  // OWNER/NAME, or NAME alone
  std::string revision;    // a branch, a tag or a commit
};

// Reads `id` or `id@revision`, given that no folder has that name. Anything else is refused as what it is.
ModelId parse_model_id(const std::string& model);

// Whether it ends in .gguf, before any revision.
bool is_gguf_name(std::string_view model);
// Reads `OWNER/NAME/file` or `OWNER/NAME/file@revision`, given that no file here has that name.
std::pair<ModelId, std::string> parse_file_id(const std::string& model);

// Whether joining this to a folder names something inside it.
bool stays_inside(std::string_view relative_path);

bool is_commit_hash(std::string_view text);
bool is_sha256(std::string_view text);
bool is_blob_name(std::string_view text);

}  // namespace assay
