#include "engine/hub/names.h"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "base/error.h"
#include "base/net/url.h"
#include "base/text.h"

namespace assay {
namespace {

constexpr const char* kGiveModel =
    "Give a folder that holds config.json, or a Hugging Face id such as openai-community/gpt2.";

bool is_hexadecimal(std::string_view text) {
  return text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

// "--" stands for the slash in the cache's folder names, so the Hub allows it in no name.
bool is_hub_name(std::string_view text) {
  constexpr size_t kLongest = 96;
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._";
  return !text.empty() && text.size() <= kLongest && text.find_first_not_of(kAllowed) == std::string::npos &&
         !text.starts_with('.') && text.find("--") == std::string::npos &&
         text.find("..") == std::string::npos;
}

void refuse_other_kinds(const std::string& model) {
  if (model.empty()) throw bad_input({}, "the model's name is empty", kGiveModel);
  if (model.find("://") != std::string::npos) {
    throw bad_input({printable_url(model)}, "a server or a URL as the model is not supported", kGiveModel);
  }
  std::error_code failure;
  if (std::filesystem::exists(model, failure)) {
    throw bad_input({model}, "this is a file, and a model is a folder or ends in .gguf",
                    "Give the folder that holds config.json and the weights.");
  }
  if (failure == std::errc::permission_denied && model.starts_with('/')) {
    throw bad_input({model}, "cannot read it: " + failure.message(), "Check the path and its permissions.");
  }
}

}  // namespace

ModelId parse_model_id(const std::string& model) {
  refuse_other_kinds(model);
  const size_t at = model.find('@');
  ModelId id{model.substr(0, at), at == std::string::npos ? "main" : model.substr(at + 1)};

  const std::vector<std::string> parts = split(id.repository, '/');
  if (parts.size() > 2 || model.find_first_of("/.~") == 0 || id.repository.ends_with('/')) {
    throw bad_input({model}, "there is no such folder", kGiveModel);
  }
  if (parts.empty() || !std::ranges::all_of(parts, is_hub_name)) {
    throw bad_input({model}, "this is neither a folder nor a well-formed Hugging Face id", kGiveModel);
  }
  if (!stays_inside(id.revision)) {
    throw bad_input({id.repository}, excerpt(id.revision) + " is not a revision",
                    "After the @, give a branch, a tag or a commit hash.");
  }
  return id;
}

bool is_gguf_name(std::string_view model) {
  const auto ends_so = [](std::string_view name) { return to_lower(name).ends_with(".gguf"); };
  return model.find("://") == std::string::npos &&
         (ends_so(model) || ends_so(model.substr(0, model.rfind('@'))));
}

std::pair<ModelId, std::string> parse_file_id(const std::string& model) {
  const size_t at = std::min(model.find('@'), model.size());
  const std::vector<std::string> parts = split(model.substr(0, at), '/');
  std::error_code ignored;
  if (parts.size() < 3 || !is_hub_name(parts[0]) || !is_hub_name(parts[1]) ||
      std::filesystem::exists(parts[0], ignored))
    throw bad_input({model}, "there is no such GGUF file",
                    "Check the path. For one on the Hub, write OWNER/NAME/FILE.gguf.");
  return {parse_model_id(parts[0] + "/" + parts[1] + model.substr(at)),
          join({parts.begin() + 2, parts.end()}, "/")};
}

bool stays_inside(std::string_view relative_path) {
  const auto is_forbidden = [](unsigned char c) { return c < ' ' || c == '\\'; };
  const auto is_no_name = [](const std::string& part) { return part.empty() || part == "." || part == ".."; };
  return !relative_path.empty() && std::ranges::none_of(relative_path, is_forbidden) &&
         std::ranges::none_of(split(relative_path, '/'), is_no_name);
}

bool is_commit_hash(std::string_view text) { return text.size() == 40 && is_hexadecimal(text); }

bool is_sha256(std::string_view text) { return text.size() == 64 && is_hexadecimal(text); }

bool is_blob_name(std::string_view text) { return is_hub_name(text); }

}  // namespace assay
