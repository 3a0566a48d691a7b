#include "engine/text/model_tokenizer.h"

#include <algorithm>

#include "base/field.h"
#include "base/log.h"
#include "base/text.h"
#include "engine/text/tokenizer_files.h"

namespace assay {
namespace {

std::optional<Token> named_token(const ModelFiles& files, const Tokenizer& tokenizer, std::string_view role) {
  for (const char* name : {"tokenizer_config.json", "special_tokens_map.json"}) {
    const auto entry = files.document_or_empty(name).find(role);
    if (!entry) continue;
    const std::string text = entry->value().is_map() ? entry->at("content").text() : entry->text();
    if (const auto token = tokenizer.find(text)) return token;
    throw entry->error("the token " + excerpt(text) + " is not in tokenizer.json",
                       "Check that the tokenizer's files belong to the same model.");
  }
  return std::nullopt;
}

std::vector<Token> listed_tokens(const ModelFiles& files, const Tokenizer& tokenizer, const char* file,
                                 std::string_view key) {
  const auto ids = files.document_or_empty(file).find(key);
  std::vector<Token> tokens;
  for (const Field& id : ids ? ids->one_or_many() : std::vector<Field>()) {
    if (id.integer() >= 0 && id.integer() < tokenizer.vocabulary_size())
      tokens.push_back(static_cast<Token>(id.integer()));
  }
  return tokens;
}

Token find_prefix_token(const ModelFiles& files, const Tokenizer& tokenizer) {
  for (const char* role : {"bos_token", "eos_token"}) {
    if (const auto token = named_token(files, tokenizer, role)) return *token;
  }
  // GPT-2's tokenizer files name neither.
  for (const char* key : {"bos_token_id", "eos_token_id"}) {
    if (const auto tokens = listed_tokens(files, tokenizer, "config.json", key); !tokens.empty())
      return tokens.front();
  }
  throw bad_input({files.name()}, "the model names neither a BOS nor an EOS token",
                  "Add \"bos_token\" or \"eos_token\" to its tokenizer_config.json.");
}

Tokenizer read_reversible(const ModelFiles& files) {
  Tokenizer tokenizer = read_tokenizer(files);
  if (!tokenizer.is_word_piece()) return tokenizer;
  throw bad_input({files.name()}, "a language model with a WordPiece tokenizer is not supported",
                  "Use a model with BPE or Unigram, such as GPT-2, Llama, Mistral, Qwen or Gemma.");
}

}  // namespace

ModelTokenizer::ModelTokenizer(const ModelFiles& files)
    : files_(files),
      tokenizer_(read_reversible(files)),
      prefix_(find_prefix_token(files, tokenizer_)),
      prefix_text_(tokenizer_.text_of(prefix_)) {}

std::vector<Token> ModelTokenizer::encode(std::string_view text) const {
  return text.starts_with(prefix_text_) ? tokenizer_.encode_bare(text) : tokenizer_.encode(text);
}

// SentencePiece puts a space before a text. A line feed takes that space, and seldom merges with what
// follows.
std::vector<Token> ModelTokenizer::encode_ending(std::string_view text) const {
  if (tokenizer_.is_byte_level()) return encode_bare(text);
  const std::vector<Token> lead = encode_bare("\n");
  const std::vector<Token> both = encode_bare("\n" + std::string(text));
  const auto [in_lead, in_both] = std::ranges::mismatch(lead, both);
  return in_lead == lead.end() ? std::vector(in_both, both.end()) : encode_bare(text);
}

std::string ModelTokenizer::prompt_of(const Conversation& messages, const std::string& text) const {
  if (messages.empty()) return text;
  const ChatTemplate chat = [&] {
    const std::lock_guard lock(chat_mutex_);
    return chat_ ? *chat_ : chat_.emplace(files_);
  }();
  try {
    return chat.render(messages);
  } catch (const Error& refusal) {
    if (messages.front().role != "system" || messages.size() == 1) throw;
    std::string without = chat.render({messages.begin() + 1, messages.end()});
    std::call_once(warned_, [&] {
      log_warning("the system message is left out, as lm-eval leaves it out, because " + refusal.problem());
    });
    return without;
  }
}

std::vector<Token> ModelTokenizer::ends() const {
  std::vector<Token> ends = listed_tokens(files_, tokenizer_, "generation_config.json", "eos_token_id");
  if (ends.empty()) ends = listed_tokens(files_, tokenizer_, "config.json", "eos_token_id");
  if (const auto named = named_token(files_, tokenizer_, "eos_token")) ends.push_back(*named);
  return ends;
}

Tokenizer read_tokenizer(const ModelFiles& files) { return Tokenizer(describe_tokenizer(files)); }

}  // namespace assay
