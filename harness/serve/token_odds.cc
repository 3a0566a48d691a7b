#include "harness/serve/token_odds.h"

#include <utility>

#include "base/text.h"

namespace assay {
namespace {

// A character that is split goes to the token that completes it, so that the pieces join to the text.
std::vector<std::string> pieces_of(std::span<const Token> tokens, const Tokenizer& tokenizer) {
  std::vector<std::string> pieces;
  std::string pending;
  for (const Token token : tokens) {
    pending += tokenizer.text_of(token);
    const size_t whole = whole_characters(pending).size();
    pieces.push_back(mend_utf8(pending.substr(0, whole)));
    pending.erase(0, whole);
  }
  return pieces;
}

Value::Map chat_entry(Token token, double log_probability, const Tokenizer& tokenizer) {
  const std::string text = tokenizer.text_of(token);
  return {{"token", mend_utf8(text)},
          {"logprob", log_probability},
          {"bytes", Value::list_of(std::vector<uint8_t>(text.begin(), text.end()))}};
}

}  // namespace

Value completion_odds(std::span<const Token> tokens, std::span<const RatedToken> ratings, size_t offset,
                      const Tokenizer& tokenizer) {
  const std::vector<std::string> pieces = pieces_of(tokens, tokenizer);
  Value::List offsets;
  for (const std::string& piece : pieces)
    offsets.emplace_back(std::exchange(offset, offset + count_code_points(piece)));
  Value::List own(tokens.size() - ratings.size());
  Value::List rivals(own.size());
  for (const auto& [log_probability, likeliest, highest] : ratings) {
    const std::string& piece = pieces[own.size()];
    Value::Map top = {{piece, log_probability}};
    if (likeliest != tokens[own.size()]) {
      const std::string rival = mend_utf8(tokenizer.text_of(likeliest));
      top.insert(top.begin(), {rival == piece ? "token_id:" + std::to_string(likeliest) : rival, highest});
    }
    own.emplace_back(log_probability);
    rivals.emplace_back(std::move(top));
  }
  return Value::Map{{"tokens", Value::list_of(pieces)},
                    {"token_logprobs", std::move(own)},
                    {"top_logprobs", std::move(rivals)},
                    {"text_offset", std::move(offsets)}};
}

Value chat_odds(std::span<const Token> tokens, std::span<const RatedToken> ratings,
                const Tokenizer& tokenizer) {
  Value::List content;
  for (const auto& [log_probability, likeliest, highest] : ratings) {
    Value::Map entry = chat_entry(tokens[content.size()], log_probability, tokenizer);
    entry.emplace_back("top_logprobs", Value::List{chat_entry(likeliest, highest, tokenizer)});
    content.emplace_back(std::move(entry));
  }
  return Value::Map{{"content", std::move(content)}};
}

}  // namespace assay
