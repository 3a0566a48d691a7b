#include "guardrails/cases.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace assay::guard {
namespace {

std::string read_content(const Field& content) {
  if (!content.value().is_list()) return content.text();
  std::vector<std::string> texts;
  for (const Field& part : content.items()) {
    if (!part.value().is_map()) {
      texts.push_back(part.text());
    } else if (const auto text = part.find("text") ? part.find("text") : part.find("refusal")) {
      texts.push_back(text->text());
    }
  }
  return join(texts, "\n");
}

}  // namespace

Conversation read_messages(const Field& messages) {
  const std::vector<std::string> roles = {"system", "developer", "user", "assistant", "tool", "function"};
  Conversation conversation;
  for (const Field& message : messages.items()) {
    const auto content = message.find("content");
    conversation.push_back({roles[message.at("role").one_of(roles)], content ? read_content(*content) : ""});
  }
  if (conversation.empty()) throw messages.error("there are no messages", "Give at least one.");
  return conversation;
}

std::string read_context(const Field& context) { return read_content(context); }

Case read_case(const Field& entry, Stage usual_stage) {
  const Stage stage = entry.find("stage") ? read_stage(entry.at("stage")) : usual_stage;
  std::string context = entry.find("context") ? read_context(entry.at("context")) : "";
  const auto messages = entry.find("messages");
  if (messages.has_value() == entry.find("text").has_value())
    throw entry.error("this needs either 'text' or 'messages'", "Give one of the two.");
  if (messages) return {stage, read_messages(*messages), std::move(context)};
  return case_of_text(stage, entry.at("text").text(), std::move(context));
}

Test read_test(const Field& entry) {
  entry.allow_only({"text", "messages", "context", "stage", "expect", "becomes", "rail"});
  const auto optional_text = [&](const char* key) {
    return entry.find(key) ? std::optional(entry.at(key).text()) : std::nullopt;
  };
  return {read_case(entry, Stage::input),
          static_cast<Action>(entry.at("expect").keyword_among({kActionNames.begin(), kActionNames.end()})),
          optional_text("becomes"), optional_text("rail")};
}

std::string failure_of(const Test& test, const Policy& policy) {
  const Review result = review(policy, test.subject);
  std::vector<std::string> fired;
  for (const Review::Turn& turn : result.turns) {
    for (const RailFinding& finding : turn.decision.findings) {
      if (!finding.error.empty())
        return fmt::format("the rail {} failed: {}", excerpt(finding.rail), finding.error);
      if (std::ranges::count(fired, finding.rail) == 0) fired.push_back(finding.rail);
    }
  }
  const std::string by = fired.empty() ? "no rail fired" : "fired: " + join(fired, ", ");
  if (result.action != test.expected)
    return fmt::format("expected {}, but the action is {} ({})", name_of(test.expected),
                       name_of(result.action), by);
  if (test.rail && std::ranges::count(fired, *test.rail) == 0)
    return fmt::format("expected the rail {} ({})", excerpt(*test.rail), by);
  if (test.becomes && result.text != *test.becomes) return "the text became " + excerpt(result.text);
  return "";
}

}  // namespace assay::guard
