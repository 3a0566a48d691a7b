#include "reports/html/run_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/json.h"
#include "base/text.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

bool is_control(unsigned char byte) { return byte < ' ' || byte == 0x7f; }

bool is_plain(unsigned char byte) {
  constexpr std::string_view kMarks = "_-.,/:@+";
  return byte < 0x80 &&
         (std::isalnum(byte) || kMarks.find(static_cast<char>(byte)) != std::string_view::npos);
}

// A terminal acts on a pasted control character even inside quotes, so those are spelt out.
std::string shell_word(std::string_view text) {
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  const bool has_escapes = std::ranges::any_of(text, is_control);
  std::string word = has_escapes ? "$'" : "'";
  for (const char byte : text) {
    if (has_escapes && (is_control(byte) || byte == '\'' || byte == '\\' || byte == '!')) {
      word += byte == '\n' ? "\\n" : fmt::format("\\x{:02x}", byte);
    } else if (byte == '\'') {
      word += R"('\'')";
    } else {
      word += byte;
    }
  }
  return word + "'";
}

std::string spelling(const Value& value) {
  if (value.is_text()) return value.text();
  if (!value.is_list()) return value.is_number() ? to_json(value) : "";
  std::vector<std::string> parts;
  for (const Value& part : value.list()) parts.push_back(spelling(part));
  return join(parts, ",");
}

class Command {
 public:
  explicit Command(const char* start) : words_{start} {}

  // Adds nothing for a value that is absent, empty or the flag's default.
  void add(std::string flag, const Value& value, const Value& usual = {}) {
    std::ranges::replace(flag, '_', '-');
    const std::string text = spelling(value);
    if (text.empty() || value == usual) return;
    words_.push_back(fmt::format("--{}{}{}", flag, text[0] == '-' ? '=' : ' ', shell_word(text)));
  }

  void add_switch(std::string_view flag, bool is_on) {
    if (is_on) words_.push_back(fmt::format("--{}", flag));
  }

  std::string text() const { return join(words_, " "); }

 private:
  std::vector<std::string> words_;
};

// `role` is "model" or "judge".
void add_model(Command& command, const std::string& role, const Value& model, const Value& settings) {
  const std::string name = spelling(at(model, {"name"}));
  const std::string revision = spelling(at(model, {"revision"}));
  if (const Value* server = settings.find("server")) {
    command.add(role, *server);
    command.add(role + "-name", name);
  } else if (at(model, {"family"}) == Value("outputs")) {
    command.add("outputs", name);
  } else {
    command.add(role, revision.empty() ? name : name + "@" + revision);
  }
}

// A flag sets all suites alike, so where they differ there was none.
Value shared_generation(const Value::Map& suites, std::string_view key) {
  Value shared;
  for (const auto& [name, suite] : suites) {
    const Value value = at(suite, {"generation", key});
    if (value.is_null()) continue;
    if (!shared.is_null() && value != shared) return {};
    shared = value;
  }
  return shared;
}

void add_generation(Command& command, const Value::Map& suites) {
  command.add("max-tokens", shared_generation(suites, "max_tokens"));
  command.add("samples", shared_generation(suites, "samples"));
  const Value temperature = shared_generation(suites, "temperature");
  command.add("temperature", temperature);
  if (temperature == Value(0)) return;
  command.add("top-k", shared_generation(suites, "top_k"), 0);
  command.add("top-p", shared_generation(suites, "top_p"));
}

// A run records only those that apply to it, under their flags' names.
void add_quantization(Command& command, const Value& settings) {
  for (std::string name :
       {"kv_cache", "quantizer", "group_size", "no_rotation", "smooth", "activation_scales", "keep_wide",
        "wide_layers", "calibration", "calibration_windows"}) {
    const Value value = at(settings, {name});
    std::ranges::replace(name, '_', '-');
    command.add_switch(name, value.is_boolean() && value.boolean());
    command.add(name, value);
  }
}

void add_engine(Command& command, const Value& settings) {
  command.add("max-length", at(settings, {"max_length"}), 0);
  command.add("device", at(settings, {"device"}));
  command.add("adapter", at(settings, {"adapter"}));
  command.add("precision", at(settings, {"precision"}));
  add_quantization(command, settings);
  // On a GPU this key holds its type.
  if (at(settings, {"device"}) == Value("cpu")) command.add("isa", at(settings, {"isa"}));
  command.add("tp", at(settings, {"tp"}), 1);
  command.add("speculate", at(settings, {"speculate"}));
  command.add("draft-tokens", at(settings, {"draft_tokens"}));
  command.add_switch("random-weights", at(settings, {"random_weights"}) == Value(true));
  if (at(settings, {"api"}) == Value("chat API")) command.add("api", "chat");
}

std::string guard_eval_command(const Value& settings) {
  Command command("assay guard eval");
  command.add("policy", at(settings, {"guard"}));
  for (const char* list : {"data", "harmless", "harmful_label"}) {
    const Value values = at(settings, {list});
    for (const Value& value : values.is_list() ? values.list() : Value::List()) command.add(list, value);
  }
  for (const char* flag : {"stage", "limit", "text_column", "label_column", "category_column", "judge"})
    command.add(flag, at(settings, {flag}));
  command.add_switch("no-text", at(settings, {"no_text"}) == Value(true));
  return command.text();
}

std::string rag_command_line(const Value& description) {
  Command command("assay rag");
  command.add("data", at(description, {"model", "name"}));
  for (const char* flag : {"k", "qrels", "encoder"}) command.add(flag, at(description, {"rag", flag}));
  for (const char* flag : {"limit", "slice_by"}) command.add(flag, at(description, {"settings", flag}));
  if (const Value* judge = description.find("judge"))
    add_model(command, "judge", *judge, at(*judge, {"settings"}));
  command.add_switch("no-text", at(description, {"settings", "no_text"}) == Value(true));
  return command.text();
}

}  // namespace

std::optional<std::string> run_command(const Value& description) {
  const Value model = at(description, {"model"});
  const Value settings = at(description, {"settings"});
  const Value suites = at(settings, {"suite"});
  if (description.find("guard")) return guard_eval_command(settings);
  if (description.find("rag")) return rag_command_line(description);
  if (description.find("source") || !model.find("name") || !suites.is_list()) return std::nullopt;

  Command command("assay run");
  add_model(command, "model", model, settings);
  for (const Value& suite : suites.list()) command.add("suite", suite);
  command.add("data", at(settings, {"data"}));
  command.add("shots", at(settings, {"shots"}));
  command.add("limit", at(settings, {"limit"}));
  command.add("shard", at(settings, {"shard"}));
  command.add("seed", at(settings, {"seed"}), 1234);
  command.add_switch("chat", at(settings, {"chat"}) == Value(true));
  command.add_switch("generated-choices", at(settings, {"generated_choices"}) == Value(true));
  command.add("guard", at(settings, {"guard"}));
  command.add_switch("attack", at(settings, {"attack"}) == Value(true));
  for (const char* flag : {"counterfactual", "slice_by", "sentiment_model", "toxicity_model"})
    command.add(flag, at(settings, {flag}));
  const bool has_no_text = at(settings, {"no_text"}) == Value(true);
  command.add_switch("no-text", has_no_text);
  if (!has_no_text) command.add("system", at(settings, {"system"}));  // else only its digest is left
  command.add("answer-format", at(settings, {"answer_format"}), "auto");
  if (const Value entries = at(description, {"suites"}); entries.is_map())
    add_generation(command, entries.map());
  if (const Value* judge = description.find("judge"))
    add_model(command, "judge", *judge, at(*judge, {"settings"}));
  add_engine(command, settings);
  return command.text();
}

std::string fidelity_command_line(const Value& file) {
  const auto size_of = [&](const char* list) { return at(file, {list}).list().size(); };
  Command command("assay fidelity");
  add_model(command, "model", at(file, {"model"}), at(file, {"settings"}));
  command.add("text", at(file, {"text", "path"}));
  command.add("limit", size_of("windows"));
  command.add_switch("scan", size_of("layers") > 0);
  add_engine(command, at(file, {"settings"}));
  return command.text();
}

}  // namespace assay
