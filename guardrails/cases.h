// Cases as JSON and YAML give them.
#pragma once

#include "guardrails/check.h"

namespace assay::guard {

// An OpenAI-style list. Content may be null, or a list of parts, whose texts are joined by line feeds.
Conversation read_messages(const Field& messages);
// A text, or a list of passages.
std::string read_context(const Field& context);

// From `text` or `messages`, `context`, and `stage` if it has one.
Case read_case(const Field& entry, Stage usual_stage);

// One of a policy's own tests.
struct Test {
  Case subject;
  Action expected;
  std::optional<std::string> becomes;
  std::optional<std::string> rail;
};

Test read_test(const Field& entry);
// Empty if it holds.
std::string failure_of(const Test& test, const Policy& policy);

}  // namespace assay::guard
