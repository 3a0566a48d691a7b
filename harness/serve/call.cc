#include "harness/serve/call.h"

#include <fmt/core.h>

#include <ctime>
#include <random>

#include "reports/run/lookup.h"

namespace assay {
namespace {

constexpr int kMostChoices = 128;

const char* error_type(int status) {
  if (status == 401) return "authentication_error";
  if (status == 429) return "rate_limit_error";
  return status >= 500 ? "server_error" : "invalid_request_error";
}

}  // namespace

Call::Call(bool is_for_chat, Field request)
    : is_chat(is_for_chat),
      body(std::move(request)),
      streams(body.boolean_or("stream", false)),
      id(fmt::format("{}cmpl-{:016x}", is_chat ? "chat" : "", random_key())) {
  if (const auto count = body.find("n")) samples = count->count_between(1, kMostChoices);
  if (choices() > kMostChoices)
    throw body.error(fmt::format("this asks for {} completions", choices()),
                     fmt::format("Ask for at most {} at once.", kMostChoices));
}

std::vector<Field> Call::prompts() const {
  if (is_chat) return {};
  const Field prompt = body.at("prompt");
  if (!prompt.value().is_list()) return {prompt};
  if (prompt.value().list().empty()) throw prompt.error("the prompt is an empty list", "Give a text.");
  return prompt.value().list().front().is_integer() ? std::vector{prompt} : prompt.items();
}

Value::Map Call::envelope(const std::string& model, Value::List choices) const {
  return {{"id", id},
          {"object", !is_chat  ? "text_completion"
                     : streams ? "chat.completion.chunk"
                               : "chat.completion"},
          {"created", std::time(nullptr)},
          {"model", model},
          {"choices", std::move(choices)}};
}

Value::Map Call::choice(size_t index, Value::Map said, Value finish_reason, Value logprobs) const {
  Value::Map entry = {{"index", index}};
  if (is_chat) {
    entry.emplace_back(streams ? "delta" : "message", std::move(said));
  } else {
    const Value text = at(said, {"text"});
    entry.emplace_back("text", text.is_null() ? "" : text);
  }
  entry.insert(entry.end(), {{"logprobs", std::move(logprobs)}, {"finish_reason", std::move(finish_reason)}});
  return entry;
}

Value::Map Call::said_in(const Value& choice) const {
  const Value said = is_chat ? at(choice, {streams ? "delta" : "message"}) : choice;
  return said.is_map() ? said.map() : Value::Map();
}

Value error_body(int status, std::string_view message) {
  return Value::Map{
      {"error",
       Value::Map{
           {"message", message}, {"type", error_type(status)}, {"param", Value()}, {"code", Value()}}}};
}

uint64_t random_key() {
  std::random_device device;
  return std::uniform_int_distribution<uint64_t>()(device);
}

}  // namespace assay
