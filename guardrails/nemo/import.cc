#include "guardrails/nemo/import.h"

#include <fmt/core.h>

#include "base/log.h"
#include "guardrails/nemo/flows.h"

namespace assay::guard {
namespace {

// The keys that are read, and those that say how NeMo itself works and bear on no decision.
void expect_known_keys(const NemoFolder& folder) {
  for (const Field& document : folder.documents) {
    document.allow_only({"models", "rails", "prompts", "instructions", "sample_conversation",
                         "colang_version", "streaming", "enable_rails_exceptions", "lowest_temperature",
                         "passthrough", "tracing", "prompting_mode"});
  }
  const std::vector<std::pair<const char*, std::vector<std::string>>> sections = {
      {"rails", {"input", "retrieval", "output", "dialog", "config"}},
      {"rails.input", {"flows", "parallel"}},
      {"rails.retrieval", {"flows"}},
      {"rails.output", {"flows", "parallel", "streaming"}},
      {"rails.dialog", {"user_messages", "single_call"}},
      {"rails.config",
       {"sensitive_data_detection", "regex_detection", "jailbreak_detection", "fact_checking"}},
      {"rails.config.sensitive_data_detection", {"input", "retrieval", "output"}}};
  for (const auto& [path, keys] : sections) {
    for (const Field& section : folder.find_all(path)) section.allow_only(keys);
  }
  if (const auto instructions = folder.find("instructions"))
    log_warning(to_string(instructions->place()) +
                ": instructions are no rail; send them as the system message");
}

}  // namespace

Value import_nemo(const std::filesystem::path& path) {
  const NemoFolder folder(path);
  if (folder.documents.empty() && folder.colang.flows.empty())
    throw bad_input({path}, "there is no NeMo Guardrails configuration here",
                    "Name its folder, or a policy's YAML file.");
  expect_known_keys(folder);
  Value::Map policy;
  if (const auto refusal = folder.saying_of("refuse to respond")) policy.emplace_back("message", *refusal);
  for (const Stage stage : {Stage::input, Stage::retrieval, Stage::output}) {
    Value::List rails;
    for (const Field& entry : folder.items(fmt::format("rails.{}.flows", name_of(stage))))
      rails.push_back(rail_of_flow(entry, stage, folder));
    if (const Value dialog = stage == Stage::input ? rail_of_dialog(folder) : Value(); !dialog.is_null())
      rails.push_back(dialog);
    if (!rails.empty()) policy.emplace_back(name_of(stage), std::move(rails));
  }
  return policy;
}

}  // namespace assay::guard
