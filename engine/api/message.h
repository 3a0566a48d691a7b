#pragma once

#include <string>
#include <vector>

namespace assay {

struct Message {
  std::string role;  // system, user or assistant
  std::string content;

  bool operator==(const Message&) const = default;
};

using Conversation = std::vector<Message>;

}  // namespace assay
