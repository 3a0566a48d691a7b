#include "engine/text/tokenizer_settings.h"

#include <algorithm>
#include <map>
#include <set>

namespace assay {
namespace {

Value::Map entry_of(const Field& token) {
  if (!token.value().is_map()) return {{"content", token.text()}};
  Value::Map entry = {{"content", token.at("content").text()}};
  for (const char* key : {"special", "lstrip", "rstrip", "single_word", "normalized"}) {
    if (const auto flag = token.find(key)) entry.emplace_back(key, flag->boolean());
  }
  return entry;
}

}  // namespace

TokenizerSettings::TokenizerSettings(const ModelFiles& files)
    : config(files.document_or_empty("tokenizer_config.json")),
      roles_(files.document_or_empty("special_tokens_map.json")) {
  // An added token's id follows from its place in the list.
  std::map<int64_t, Value::Map> by_id;
  for (const Field& id : files.document_or_empty("added_tokens.json").members())
    by_id[id.integer()] = {{"content", id.key()}};
  if (const auto listed = config.find("added_tokens_decoder")) {
    for (const Field& token : listed->members())
      by_id[static_cast<int64_t>(Field(token.key(), token.place().file).count_between(0, INT32_MAX))] =
          entry_of(token);
  }
  for (auto& [id, token] : by_id) added_.push_back(std::move(token));
  if (const auto others = find("additional_special_tokens")) {
    for (const Field& token : others->items()) add_special(entry_of(token));
  }
}

std::string TokenizerSettings::special(std::string_view role, const char* fallback) {
  const auto named = find(role);
  return add_special(named ? entry_of(*named) : Value::Map{{"content", fallback}});
}

void TokenizerSettings::add_others(const Value::List& tokens) {
  std::set<std::string> listed;
  for (const Value::Map& token : added_) listed.insert(token.front().second.text());
  for (const Value& token : tokens) {
    if (!listed.contains(token.map().front().second.text())) added_.push_back(token.map());
  }
}

std::optional<Field> TokenizerSettings::find(std::string_view key) const {
  const auto own = config.find(key);
  return own ? own : roles_.find(key);
}

std::string TokenizerSettings::add_special(const Value::Map& token) {
  auto known = std::ranges::find(added_, token.front(), [](const Value::Map& each) { return each.front(); });
  if (known == added_.end()) known = added_.insert(known, token);
  set_member(*known, "special", true);
  return token.front().second.text();
}

Value frame_of(const Field& vocab, const std::string& first, const std::string& last) {
  return Value::Map{{"type", "BertProcessing"},
                    {"cls", Value::List{first, vocab.at(first).integer()}},
                    {"sep", Value::List{last, vocab.at(last).integer()}}};
}

}  // namespace assay
