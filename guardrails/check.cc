#include "guardrails/check.h"

#include <algorithm>

namespace assay::guard {
namespace {

Stage stage_of(std::string_view role) {
  return role == "assistant" ? Stage::output : is_tool(role) ? Stage::retrieval : Stage::input;
}

}  // namespace

Decision check_text(const Policy& policy, Stage stage, std::string_view text, const Setting& setting) {
  RailStream stream(policy, {stage}, setting);
  stream.finish(text);
  return stream.decision();
}

Case case_of_text(Stage stage, std::string text, std::string context) {
  const char* role = stage == Stage::output ? "assistant" : stage == Stage::retrieval ? "tool" : "user";
  return {stage, {{role, std::move(text)}}, std::move(context), true};
}

std::optional<Route> route_of(const Policy& policy, const Case& subject, size_t turn) {
  const std::string& role = subject.messages[turn].role;
  const Stage own = stage_of(role);
  if (is_system(role) && (!policy.checks_system || subject.stage != Stage::input)) return std::nullopt;
  // A user's last message opens the last turn, in which several tools may have answered at once.
  const bool is_last =
      std::ranges::none_of(std::span(subject.messages).subspan(turn + 1), [&](const Message& later) {
        if (subject.stage == Stage::output) return later.role == role;
        return later.role == "user" || (later.role == "assistant" && role != "user");
      });
  // The client wrote the earlier replies too, and may have forged them. They are not held to a user's topic
  // or length.
  if (subject.stage == Stage::input)
    return Route{own == Stage::retrieval ? own : Stage::input, own == Stage::output || is_system(role),
                 is_last};
  const auto is_of_stage = [&](const Message& message) { return stage_of(message.role) == subject.stage; };
  if (own == subject.stage || std::ranges::none_of(subject.messages, is_of_stage))
    return Route{subject.stage, false, is_last};
  return std::nullopt;
}

Review review(const Policy& policy, const Case& subject) {
  Review result{.messages = subject.messages};
  for (size_t turn = 0; turn < subject.messages.size() && !result.blocks(); ++turn) {
    const std::optional<Route> route = route_of(policy, subject, turn);
    if (!route) continue;
    RailStream stream(policy, *route, {subject.context, std::span(result.messages).first(turn)});
    stream.finish(subject.messages[turn].content);
    const Decision& decision =
        result.turns.emplace_back(Review::Turn{turn, route->stage, stream.decision()}).decision;
    result.action = std::max(result.action, decision.action);
    result.text = result.messages[turn].content = decision.text;
  }
  if (result.blocks()) result.messages.clear();
  return result;
}

Review review_of(Stage stage, Decision decision) {
  Review result{decision.action, decision.text};
  result.turns.push_back({0, stage, std::move(decision)});
  return result;
}

const char* outward_name(Action action) {
  return name_of(action == Action::rewrite ? Action::redact : action);
}

Value::List findings_of(const Review& review, bool with_errors) {
  Value::List all;
  for (const auto& [turn, stage, decision] : review.turns) {
    for (const RailFinding& finding : decision.findings) {
      Value::Map entry = {{"rail", finding.rail},    {"type", finding.type},
                          {"start", finding.begin},  {"end", finding.end},
                          {"score", finding.score},  {"action", name_of(finding.action)},
                          {"stage", name_of(stage)}, {"turn", turn}};
      if (with_errors && !finding.error.empty()) entry.emplace_back("error", finding.error);
      all.emplace_back(std::move(entry));
    }
  }
  return all;
}

Value to_value(const Review& review, const Case& subject) {
  Value::Map line = {{"action", outward_name(review.action)},
                     {"text", review.text},
                     {"findings", findings_of(review, true)}};
  if (!subject.is_lone_text) line.emplace_back("messages", to_value(review.messages));
  return line;
}

}  // namespace assay::guard
