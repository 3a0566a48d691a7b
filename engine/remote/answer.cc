#include "engine/remote/answer.h"

#include "base/json.h"

namespace assay {
namespace {

// Text, or a list of parts that each have some.
std::string text_of_parts(const Value& map, std::string_view key) {
  std::string text = text_in(map, key);
  for (const Value& part : list_in(map, key)) text += text_in(part, "text");
  return text;
}

}  // namespace

const Value& member_of(const Value& map, std::string_view key) {
  static const Value kNull;
  const Value* member = map.find(key);
  return member != nullptr ? *member : kNull;
}

std::string text_in(const Value& map, std::string_view key) {
  const Value& member = member_of(map, key);
  return member.is_text() ? member.text() : "";
}

std::optional<int64_t> count_in(const Value& map, std::string_view key) {
  const Value& member = member_of(map, key);
  if (!member.is_integer() || member.integer() < 0 || member.integer() > INT32_MAX) return std::nullopt;
  return member.integer();
}

const Value::List& list_in(const Value& map, std::string_view key) {
  static const Value::List kEmpty;
  const Value& member = member_of(map, key);
  return member.is_list() ? member.list() : kEmpty;
}

const Value& first_choice(const Value& answer) {
  static const Value kNull;
  const Value::List& choices = list_in(answer, "choices");
  return choices.empty() ? kNull : choices.front();
}

std::optional<Usage> usage_in(const Value& answer) {
  const Value& usage = member_of(answer, "usage");
  const int64_t prompt = count_in(usage, "prompt_tokens").value_or(0);
  if (prompt == 0) return std::nullopt;
  return Usage{prompt, count_in(member_of(usage, "prompt_tokens_details"), "cached_tokens").value_or(0),
               count_in(usage, "completion_tokens").value_or(0)};
}

Chunk read_chunk(const Value& answer) {
  const Value& choice = first_choice(answer);
  const Value& message = member_of(choice, member_of(choice, "delta").is_map() ? "delta" : "message");
  Chunk chunk{text_of_parts(message, "content") + text_in(message, "refusal"),
              text_in(message, "reasoning_content"), text_in(choice, "finish_reason"), usage_in(answer)};
  // Some servers say the same under both names.
  if (chunk.text.empty()) chunk.text = text_in(choice, "text");
  if (chunk.reasoning.empty()) chunk.reasoning = text_in(message, "reasoning");
  for (const Value& part : list_in(message, "content")) chunk.reasoning += text_of_parts(part, "thinking");
  return chunk;
}

bool is_error(const Value& answer) {
  return member_of(answer, "error").is_map() || !text_in(answer, "error").empty() ||
         text_in(answer, "object") == "error";
}

std::string error_message(const Value& answer) {
  if (answer.is_text()) return answer.text();
  for (const char* key : {"error", "message", "detail"}) {
    if (const Value& inner = member_of(answer, key); !inner.is_null()) return error_message(inner);
  }
  return to_json(answer);
}

}  // namespace assay
