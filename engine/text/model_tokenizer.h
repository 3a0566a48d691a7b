#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/chat/chat_template.h"
#include "engine/hub/model_files.h"
#include "engine/tokenizer/tokenizer.h"

namespace assay {

// A model's tokenizer, with the tokens that its other files give a role.
class ModelTokenizer {
 public:
  explicit ModelTokenizer(const ModelFiles& files);

  // With the tokenizer's special tokens, unless the text already starts with the prefix token.
  std::vector<Token> encode(std::string_view text) const;
  std::vector<Token> encode_bare(std::string_view text) const { return tokenizer_.encode_bare(text); }
  // Of a text that goes on from another, with nothing put between them.
  std::vector<Token> encode_ending(std::string_view text) const;

  // BOS if the model has one, else EOS.
  Token prefix() const { return prefix_; }
  // Those with which the model ends its text. This reads generation_config.json.
  std::vector<Token> ends() const;

  const Tokenizer& plain() const { return tokenizer_; }

  // The messages in the chat template if there are any, and else the text.
  std::string prompt_of(const Conversation& messages, const std::string& text) const;

 private:
  ModelFiles files_;
  Tokenizer tokenizer_;
  Token prefix_;
  std::string prefix_text_;
  // Read on first use, so that a template that cannot be used hinders only chats.
  mutable std::mutex chat_mutex_;
  mutable std::optional<ChatTemplate> chat_;
  mutable std::once_flag warned_;
};

Tokenizer read_tokenizer(const ModelFiles& files);

}  // namespace assay
