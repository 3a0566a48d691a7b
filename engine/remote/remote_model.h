#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/api/language_model.h"

namespace assay {

// Where plain prompts go. Conversations go to the chat API.
enum class ServerApi { automatic, completions, chat };

struct RemoteOptions {
  std::string model_name;  // if empty, the server's only model
  std::string tokenizer;   // a Hugging Face id or a folder
  ServerApi api = ServerApi::automatic;
  size_t concurrency = 8;
  size_t timeout_seconds = 120;  // the longest silence
  size_t retries = 4;
  std::optional<size_t> max_length;  // else what the server or the tokenizer's config.json says, or unbounded
  std::vector<std::string> key_variables = {"ASSAY_API_KEY", "OPENAI_API_KEY"};  // the first that is set
};

bool is_server_url(std::string_view model);

// A model behind an OpenAI-compatible server. `url` is the base, with or without /v1 or a last slash. One
// short request is made here, so that a wrong address, key or name is an error before any item is spent.
std::unique_ptr<LanguageModel> open_remote_model(const std::string& url, const RemoteOptions& options);

}  // namespace assay
