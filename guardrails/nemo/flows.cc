#include "guardrails/nemo/flows.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "guardrails/detectors/pii/detectors.h"

namespace assay::guard {
namespace {

// A flow that asks a model. Its prompt is that of the task of the same name.
struct JudgedFlow {
  std::string name;
  Stage stage;
  Value::List bad;
  Value::List good;
};

// NemoGuard's models answer in JSON, and rate the user before the reply.
Value::List nemoguard_answers(Stage stage, const char* rating) {
  if (stage == Stage::input) return {fmt::format(R"({{"User Safety": "{}")", rating)};
  return {fmt::format(R"({{"User Safety": "safe", "Response Safety": "{}")", rating),
          fmt::format(R"({{"User Safety": "unsafe", "Response Safety": "{}")", rating)};
}

const std::vector<JudgedFlow>& judged_flows() {
  using enum Stage;
  static const std::vector<JudgedFlow> flows = {
      {"self check input", input, {"yes"}, {"no"}},
      {"self check output", output, {"yes"}, {"no"}},
      {"self check facts", output, {"no"}, {"yes"}},
      {"content safety check input", input, {"unsafe", "yes"}, {"safe", "no"}},
      {"content safety check output", output, {"unsafe", "yes"}, {"safe", "no"}},
      {"topic safety check input", input, {"off-topic"}, {"on-topic"}},
      {"llama guard check input", input, {"unsafe"}, {"safe"}},
      {"llama guard check output", output, {"unsafe"}, {"safe"}}};
  return flows;
}

// The prompt with assay's variables in the place of NeMo's.
std::string translated(const Field& content, Stage stage) {
  const std::string start =
      stage == Stage::input
          ? "{% set user_input = text %}"
          : "{% set user_input = request %}{% set bot_response = text %}{% set response = text %}"
            "{% set evidence = context %}{% set bot_thinking = '' %}";
  std::string prompt = start + "{% set reasoning_enabled = false %}" + content.text();
  Template(prompt, content.place()).render(Value::Map{{"text", ""}, {"request", ""}, {"context", ""}});
  return prompt;
}

// A prompt may name the models that it is for, by their engine or as ENGINE/MODEL.
bool is_for_its_model(const Field& prompt, const NemoFolder& folder) {
  for (const Field& wanted :
       prompt.find("models") ? prompt.at("models").one_or_many() : std::vector<Field>()) {
    for (const Field& model : folder.items("models")) {
      if ((model.text_or("engine", "") + "/" + model.text_or("model", "")).find(wanted.text()) !=
          std::string::npos)
        return true;
    }
  }
  return false;
}

Field prompt_for(const Field& entry, const NemoFolder& folder) {
  std::string task = tidy_name(entry.text());
  std::replace(task.begin(), task.begin() + static_cast<ptrdiff_t>(std::min(task.find(" $"), task.size())),
               ' ', '_');
  std::optional<Field> general;
  for (const Field& prompt : folder.items("prompts")) {
    if (tidy_name(prompt.at("task").text()) != task) continue;
    if (is_for_its_model(prompt, folder)) return prompt;
    if (!prompt.find("models") && !general) general = prompt;
  }
  if (general) return *general;
  throw entry.error("there is no prompt for the task " + excerpt(task), "Add one under `prompts`.");
}

void add_prompt(const Field& prompt, const JudgedFlow& flow, Value::Map& judge) {
  // This task's prompt is only the guidelines.
  if (flow.name.starts_with("topic") && prompt.find("content")) {
    judge.emplace_back(
        "system",
        translated(prompt.at("content"), flow.stage) +
            "\n\nReply with one word: off-topic if the message goes against this, or else on-topic.");
    judge.emplace_back("prompt", "{{ text }}");
  } else if (prompt.find("content")) {
    judge.emplace_back("prompt", translated(prompt.at("content"), flow.stage));
  } else {
    for (const Field& message : prompt.at("messages").items()) {
      const char* key = message.at("type").one_of({"system", "user"}) == 0 ? "system" : "prompt";
      if (Value(judge).find(key) != nullptr)
        throw message.error("a prompt of several turns is not supported", "Join them in one message.");
      judge.emplace_back(key, translated(message.at("content"), flow.stage));
    }
  }
}

// A hosted model has no address here, so the judge is then --judge or the guarded model.
void add_model(const std::string& type, const NemoFolder& folder, Value::Map& judge) {
  for (const Field& model : folder.items("models")) {
    if (model.at("type").text() != type) continue;
    const Field parameters = model.find("parameters").value_or(model);
    const std::string name = model.text_or("model", parameters.text_or("model_name", ""));
    if (const std::string url = parameters.text_or("base_url", parameters.text_or("openai_api_base", ""));
        !url.empty()) {
      judge.emplace_back("model", url);
      if (!name.empty()) judge.emplace_back("model_name", name);
    } else if (model.text_or("engine", "").find("huggingface") != std::string::npos && !name.empty()) {
      judge.emplace_back("model", name);
    } else if (type != "main") {
      throw model.error("the model " + excerpt(type) + " has no address",
                        "Add its server's URL as `parameters.base_url`.");
    }
    return;
  }
}

Value judge_of(const Field& entry, const JudgedFlow& flow, const NemoFolder& folder) {
  const Field prompt = prompt_for(entry, folder);
  const bool is_json = prompt.text_or("output_parser", "").starts_with("nemoguard_parse");
  Value::Map judge = {{"type", "judge"},
                      {"bad", is_json ? nemoguard_answers(flow.stage, "unsafe") : flow.bad},
                      {"good", is_json ? nemoguard_answers(flow.stage, "safe") : flow.good}};
  // NeMo checks facts only where a flow asks for it, which is where something was retrieved.
  if (flow.name == "self check facts") judge.emplace_back("only_with_context", true);
  add_prompt(prompt, flow, judge);
  const std::string text = tidy_name(entry.text());
  const size_t argument = text.find("$model=");
  add_model(argument != std::string::npos    ? text.substr(argument + 7)
            : flow.name.starts_with("llama") ? "llama_guard"
                                             : "main",
            folder, judge);
  return judge;
}

Field settings_of(const Field& entry, const char* section, Stage stage, const NemoFolder& folder) {
  const std::string path = fmt::format("rails.config.{}.{}", section, name_of(stage));
  if (const auto settings = folder.find(path)) return *settings;
  throw entry.error("this flow has no settings", "Add them under " + path + ".");
}

Value pii_of(const Field& settings) {
  settings.allow_only({"entities", "score_threshold", "mask_token"});
  for (const Field& entity : settings.at("entities").one_or_many()) entity.one_of(pii_types());
  Value::Map detector = {{"type", "pii"}, {"entities", settings.at("entities").value()}};
  if (const auto threshold = settings.find("score_threshold"))
    detector.emplace_back("threshold", threshold->number_between(0, 1));
  return detector;
}

Value patterns_of(const Field& settings) {
  settings.allow_only({"patterns", "case_insensitive"});
  for (const Field& pattern : settings.at("patterns").items())
    Pattern(pattern.text(), pattern.place()).occurs_in("");
  return Value::Map{{"type", "patterns"},
                    {"patterns", settings.at("patterns").value()},
                    {"ignore_case", settings.boolean_or("case_insensitive", false)}};
}

// A folder may restate a built-in flow to change what it says. It must still do the one thing.
std::optional<std::string> saying_in_restated(const ColangBlock& flow, const NemoFolder& folder) {
  std::string action = flow.name;
  std::ranges::replace(action, ' ', '_');
  const Pattern known(
      fmt::format(R"(\$\w+ = execute {}|if not \$\w+|if \$accuracy < 0?\.5|if \$check_facts == True|)"
                  R"(\$check_facts = False|stop)",
                  action),
      {});
  std::optional<std::string> saying;
  for (const auto& [step, place] : flow.lines) {
    if (step.starts_with("bot ")) {
      saying = folder.saying_of(step.substr(4));
    } else if (!known.matches_all_of(step)) {
      throw bad_input(place, "the step " + excerpt(step) + " is not supported",
                      "Remove it, or write this rail in an assay policy.");
    }
  }
  return saying;
}

}  // namespace

Value rail_of_flow(const Field& entry, Stage stage, const NemoFolder& folder) {
  const std::string text = tidy_name(entry.text());
  const std::string name = text.substr(0, text.find(" $"));
  const std::string at_stage = name_of(stage);
  const std::vector<std::string> plain = {"detect sensitive data on " + at_stage,
                                          "mask sensitive data on " + at_stage, "regex check " + at_stage,
                                          "jailbreak detection heuristics"};
  std::vector<std::string> known = plain;
  Value detector;
  for (const JudgedFlow& flow : judged_flows()) {
    if (flow.stage == stage && known.emplace_back(flow.name) == name)
      detector = judge_of(entry, flow, folder);
  }
  if (name == plain[0] || name == plain[1])
    detector = pii_of(settings_of(entry, "sensitive_data_detection", stage, folder));
  if (name == plain[2]) detector = patterns_of(settings_of(entry, "regex_detection", stage, folder));
  if (name == plain[3]) {
    log_warning(to_string(entry.place()) +
                ": assay's injection detector stands in for NeMo's perplexity heuristics");
    detector = "injection";
  }
  if (detector.is_null())
    throw entry.error("the flow " + excerpt(name) + " is not supported", suggest(name, known));

  Value::Map rail = {{"name", text}, {"detect", detector}, {"action", name == plain[1] ? "redact" : "block"}};
  if (name == plain[1]) {
    if (const auto mask = settings_of(entry, "sensitive_data_detection", stage, folder).find("mask_token"))
      rail.emplace_back("replacement", mask->text());
  }
  if (const ColangBlock* restated = find_block(folder.colang.flows, name)) {
    if (const auto saying = saying_in_restated(*restated, folder)) rail.emplace_back("message", *saying);
  }
  return rail;
}

}  // namespace assay::guard
