#include "engine/chat/chat_template.h"

#include <algorithm>
#include <array>

#include "base/field.h"
#include "base/files.h"
#include "base/text.h"

namespace assay {
namespace {

constexpr std::array<std::string_view, 7> kStandardTokens = {
    "bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token"};

// Unlike `read_text_file`, and like transformers, this keeps a byte-order mark.
std::string read_utf8(const std::filesystem::path& path) {
  std::string bytes = read_file(path);
  if (!bytes.ends_with(decode_text(bytes, path.string()))) {
    throw bad_input({path.string()}, "the chat template is not UTF-8", "Save it as UTF-8.");
  }
  return bytes;
}

// The field is a template, or a list of named ones.
std::string default_template(const Field& field) {
  if (!field.value().is_list()) return field.text();
  std::optional<std::string> chosen;
  for (const Field& entry : field.items()) {
    if (entry.at("name").text() == "default") chosen = entry.at("template").text();
  }
  if (chosen) return *chosen;
  throw field.error("none of the chat templates is named 'default'",
                    "Save the one to use as chat_template.jinja in the model's folder, or leave out --chat.");
}

Template load_template(const ModelFiles& files, const Field& config) {
  if (const auto path = files.find("chat_template.jinja")) {
    return {read_utf8(*path), {path->string()}, jinja::Dialect::chat};
  }
  if (const auto field = config.find("chat_template")) {
    // Errors count the template's own lines, which in the file are all one.
    return {default_template(*field), {field->place().file + " (chat_template)"}, jinja::Dialect::chat};
  }
  throw bad_input({files.name()}, "the model has no chat template",
                  "Either leave out --chat or use an instruction-tuned model.");
}

// A token is written as its text, or as a map that also says how it is matched. Null takes it away.
void set_token(Value::Map& tokens, const Field& token) {
  if (token.value().is_null()) {
    std::erase_if(tokens, [&](const auto& known) { return known.first == token.key(); });
  } else {
    set_member(tokens, token.key(), (token.value().is_map() ? token.at("content") : token).text());
  }
}

// Beside the standard tokens a model may name its own, such as image_token; add_bos_token is none.
void add_tokens(Value::Map& tokens, const Field& file, bool standard) {
  for (const Field& member : file.members()) {
    const bool is_standard = std::ranges::count(kStandardTokens, member.key()) > 0;
    const bool is_token = member.value().is_text() || member.value().find("content") != nullptr;
    if (standard ? is_standard : !is_standard && is_token && member.key().ends_with("_token")) {
      set_token(tokens, member);
    }
  }
}

void add_extra_tokens(Value::Map& tokens, const Field& file) {
  const auto extra = file.find("extra_special_tokens");
  if (!extra || !extra->value().is_map()) return;
  for (const Field& member : extra->members()) set_token(tokens, member);
}

// Where the two files disagree, the later line here wins, as in transformers.
Value::Map special_tokens(const ModelFiles& files, const Field& config) {
  // special_tokens_map.json is the older form, and is read only if the config is of that age.
  const Field legacy = config.find("added_tokens_decoder")
                           ? json_document("{}", {})
                           : files.document_or_empty("special_tokens_map.json");
  Value::Map tokens;
  add_tokens(tokens, config, /*standard=*/true);
  add_tokens(tokens, legacy, /*standard=*/true);
  add_tokens(tokens, legacy, /*standard=*/false);
  add_tokens(tokens, config, /*standard=*/false);
  add_extra_tokens(tokens, config);
  add_extra_tokens(tokens, legacy);
  return tokens;
}

}  // namespace

ChatTemplate::ChatTemplate(const ModelFiles& files)
    : ChatTemplate(files, files.document_or_empty("tokenizer_config.json")) {}

ChatTemplate::ChatTemplate(const ModelFiles& files, const Field& config)
    : template_(load_template(files, config)), special_tokens_(special_tokens(files, config)) {}

std::string ChatTemplate::render(const Conversation& messages) const {
  if (messages.empty()) throw bad_input({}, "the conversation has no messages", "Give it one or more.");
  Value::Map variables = special_tokens_.map();
  set_member(variables, "messages", to_value(messages));
  set_member(variables, "tools", {});
  set_member(variables, "documents", {});
  set_member(variables, "add_generation_prompt", true);
  return template_.render(std::move(variables));
}

}  // namespace assay
