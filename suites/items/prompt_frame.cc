#include "suites/items/prompt_frame.h"

#include "base/text.h"

namespace assay {
namespace {

std::string head_of(const PromptFrame& frame) {
  const std::string& system = frame.system;
  const std::string& preamble = frame.preamble;
  const bool touch = !system.empty() && !preamble.empty() && strip_right(system) == system &&
                     strip_left(preamble) == preamble;
  return system + (touch ? frame.shot_delimiter : "") + preamble;
}

}  // namespace

std::string PromptFrame::plain(const std::string& question) const {
  std::string text = head_of(*this);
  // lm-eval would run a lone instruction into the question.
  if (preamble.empty() && !system.empty() && strip_right(system) == system) text += shot_delimiter;
  for (const Shot& shot : shots) text += shot.question + target_delimiter + shot.answer + shot_delimiter;
  return text + question;
}

Conversation PromptFrame::chat(const std::string& question) const {
  Conversation messages;
  if (std::string head = head_of(*this); !head.empty()) messages.push_back({"system", std::move(head)});
  for (const Shot& shot : shots)
    messages.insert(messages.end(), {{"user", shot.question}, {"assistant", shot.answer}});
  messages.push_back({"user", question});
  return messages;
}

}  // namespace assay
