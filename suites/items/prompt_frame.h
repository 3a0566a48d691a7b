#pragma once

#include <string>
#include <vector>

#include "engine/api/message.h"

namespace assay {

struct Shot {
  std::string question;
  std::string answer;
};

// All that comes before an item's question, laid out as lm-eval does it.
struct PromptFrame {
  std::string system;
  std::string preamble;
  std::vector<Shot> shots;
  std::string target_delimiter;
  std::string shot_delimiter;

  std::string plain(const std::string& question) const;
  // Each shot is a turn of its own.
  Conversation chat(const std::string& question) const;
};

}  // namespace assay
