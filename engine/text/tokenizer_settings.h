#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/field.h"
#include "engine/hub/model_files.h"

namespace assay {

// The settings of a tokenizer's class, and the added tokens that they call for.
class TokenizerSettings {
 public:
  explicit TokenizerSettings(const ModelFiles& files);

  // The text of the token with that role, which becomes an added token.
  std::string special(std::string_view role, const char* fallback);
  // Tokens of the vocabulary that are added unless the settings list them.
  void add_others(const Value::List& tokens);

  Value added_tokens() const { return Value::list_of(added_); }

  Field config;

 private:
  std::optional<Field> find(std::string_view key) const;
  std::string add_special(const Value::Map& token);

  Field roles_;
  std::vector<Value::Map> added_;  // each starts with its content
};

// The `post_processor` that puts those two tokens of the vocabulary around a text.
Value frame_of(const Field& vocab, const std::string& first, const std::string& last);

}  // namespace assay
