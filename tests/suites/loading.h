#pragma once

#include "base/text.h"
#include "suites/definition/catalog.h"
#include "suites/suite.h"
#include "tests/support/fixtures.h"

namespace assay::testing {

// As --suite takes it.
inline Suite load(const std::string& spec, const SuiteOptions& options = {}) {
  return load_suite(select_suites({spec}, {"--suite"}).front(), options);
}

inline Suite load_saved(const std::string& name, const std::string& content,
                        const SuiteOptions& options = {}) {
  return load(TempFolder().write(name, content), options);
}

// Each message as "<role>content".
inline std::string shown(const Conversation& messages) {
  std::string text;
  for (const Message& message : messages) text += "<" + message.role + ">" + message.content;
  return text;
}

// What the item asks of a model: its prompt, or "context[one|two]" for each request to score.
inline std::string asked(const Item& item) {
  std::string text = item.opening.prompt + shown(item.opening.messages);
  for (const ScoreRequest& request : item.requests)
    text += request.context + shown(request.messages) + "[" + join(request.continuations, "|") + "]";
  return text;
}

// The first right choice of each item.
inline std::vector<size_t> answers(const Suite& suite) {
  std::vector<size_t> indices(suite.items.size());
  for (size_t i = 0; i < indices.size(); ++i) indices[i] = suite.items[i].choice_sets[0].answers[0];
  return indices;
}

}  // namespace assay::testing
