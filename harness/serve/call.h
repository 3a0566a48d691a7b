// The shapes of OpenAI's API that the engine, the proxy and the rails all go by.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "base/field.h"

namespace assay {

// A request for a completion.
struct Call {
  Call(bool is_for_chat, Field request);

  // Texts, or lists of tokens. A chat has none.
  std::vector<Field> prompts() const;
  size_t choices() const { return samples * (is_chat ? 1 : prompts().size()); }

  // An answer, or one chunk of a streamed one.
  Value::Map envelope(const std::string& model, Value::List choices) const;
  // Where a choice's words go.
  const char* text_key() const { return is_chat ? "content" : "text"; }
  // `said` has `text_key`, and in a chat whatever else a message may have.
  Value::Map choice(size_t index, Value::Map said, Value finish_reason, Value logprobs = {}) const;
  Value::Map said_in(const Value& choice) const;

  bool is_chat;
  Field body;
  bool streams;
  size_t samples = 1;
  std::string id;
};

// An answer other than 200. A mistake in a request may also be a plain `Error`.
struct Refusal : std::runtime_error {
  Refusal(int own_status, const std::string& message) : std::runtime_error(message), status(own_status) {}

  int status;
};

Value error_body(int status, std::string_view message);

uint64_t random_key();

}  // namespace assay
