#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>

// The environment variables of the Hugging Face Hub, read as its Python client reads them.
namespace assay {

// $HF_ENDPOINT, else https://huggingface.co; with no slash at the end.
std::string hub_endpoint();

// $HF_TOKEN, else what `hf auth login` left in $HF_TOKEN_PATH or $HF_HOME/token, else empty.
std::string hub_token();

// Whether $HF_HUB_OFFLINE is 1, on, yes or true.
bool hub_offline();

// $HF_HUB_CACHE, else `hub` in $HF_HOME, which is `huggingface` in the user's cache folder by default.
std::filesystem::path hub_cache_folder();

// The longest silence to sit through: $HF_HUB_ETAG_TIMEOUT and $HF_HUB_DOWNLOAD_TIMEOUT.
std::chrono::seconds hub_lookup_patience();
std::chrono::seconds hub_download_patience();

// `repository` is a model's id, or "datasets/" and a dataset's.
std::string hub_file_url(std::string_view repository, std::string_view revision, std::string_view file);

// The address that hf://datasets/OWNER/NAME[@REVISION]/PATH stands for.
std::string expand_hub_url(const std::string& url);

}  // namespace assay
