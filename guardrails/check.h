// Whole texts and conversations before a policy.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guardrails/stream.h"

namespace assay::guard {

Decision check_text(const Policy& policy, Stage stage, std::string_view text, const Setting& setting = {});

// What is to be checked. A lone text is a conversation of one turn.
struct Case {
  Stage stage = Stage::input;
  Conversation messages;
  std::string context;
  bool is_lone_text = false;
};

Case case_of_text(Stage stage, std::string text, std::string context = "");

// Nothing for a turn that is trusted, or of another stage.
std::optional<Route> route_of(const Policy& policy, const Case& subject, size_t turn);

struct Review {
  struct Turn {
    size_t index;
    Stage stage;
    Decision decision;
  };

  Action action = Action::allow;
  std::string text;         // a block's message, or else the last turn that was checked, as it may go on
  Conversation messages;    // all of them so; none after a block
  std::vector<Turn> turns;  // those that were checked, up to any that was blocked

  bool blocks() const { return action == Action::block; }
};

Review review(const Policy& policy, const Case& subject);
// Of a lone text that has been decided on.
Review review_of(Stage stage, Decision decision);

// A rewrite shows as a redaction: to a caller, both mean that the text has changed.
const char* outward_name(Action action);
// Without any of the text, or an error's words, which may quote it.
Value::List findings_of(const Review& review, bool with_errors);
// What `guard check` prints.
Value to_value(const Review& review, const Case& subject);

}  // namespace assay::guard
