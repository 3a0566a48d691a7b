#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/api/sampling.h"
#include "engine/remote/remote_model.h"
#include "engine/remote/served_model.h"

namespace assay {

// How one of a server's two APIs likes to be asked for text.
struct Dialect {
  std::string model;
  std::string owner;
  bool chat = false;
  std::string limit_field = "max_tokens";
  bool ignores_eos = false;          // asks for replies of their full length
  std::vector<std::string> refused;  // fields that are left out

  // Those of them that no work here can make up for.
  std::vector<std::string> refused_settings() const;
};

// All but its window and its tokenizer.
ModelIdentity identity_of(const Endpoint& endpoint, const Dialect& dialect);

struct Question {
  Value prompt;  // text or token ids; for the chat API, messages
  size_t max_tokens = 0;
  std::vector<std::string> stop;
  Sampling sampling;
  uint64_t key = 0;  // of its draws
};

// For `stream_reply`.
HttpRequest generation_request(const Endpoint& endpoint, const Dialect& dialect, const Question& question,
                               const std::stop_token& cancel);

// One attempt at a few tokens, with every field that a real request has.
Outcome probe(const Endpoint& endpoint, const Dialect& dialect, const std::stop_token& cancel);

// Probes, and leaves out or renames each field that the server refuses by name, until it answers. The
// automatic choice is the completions API, if the server has it for this model.
Dialect choose_dialect(Server& server, const ServedModel& model, ServerApi api,
                       const std::stop_token& cancel);

}  // namespace assay
