#pragma once

#include <string>

#include "base/jinja/template.h"
#include "base/value.h"
#include "engine/api/message.h"
#include "engine/hub/model_files.h"

namespace assay {

class Field;

// A model's own way to write a conversation as one text, as transformers' apply_chat_template renders it.
// Cheap to copy, and thread-safe.
class ChatTemplate {
 public:
  // From chat_template.jinja, else tokenizer_config.json. Needs no tokenizer.json and no weights.
  explicit ChatTemplate(const ModelFiles& files);

  // Ends in the generation prompt. It holds whatever special tokens the model wants, so tokenize it without
  // adding any.
  std::string render(const Conversation& messages) const;

 private:
  ChatTemplate(const ModelFiles& files, const Field& config);

  Template template_;
  Value special_tokens_;  // a map
};

}  // namespace assay
