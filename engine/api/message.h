#pragma once

#include <string>
#include <vector>

#include "base/value.h"

namespace assay {

struct Message {
  std::string role;  // system, user or assistant
  std::string content;

  bool operator==(const Message&) const = default;
};

using Conversation = std::vector<Message>;

inline Value to_value(const Conversation& conversation) {
  Value::List messages;
  for (const auto& [role, content] : conversation)
    messages.emplace_back(Value::Map{{"role", role}, {"content", content}});
  return messages;
}

}  // namespace assay
