#include "harness/serve/token_odds.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "engine/tokenizer/detokenizer.h"

namespace assay {
namespace {

// A token's bytes as the text shows them after those tokens: at its start, some tokenizers drop a space.
std::string text_after(std::span<const Token> before, Token token, const Tokenizer& tokenizer) {
  if (!std::ranges::all_of(before, [&](Token each) { return tokenizer.is_special(each); }))
    return tokenizer.text_of(token);
  Detokenizer start(tokenizer);
  const std::string text = start.add(token);
  return start.holds_bytes() ? tokenizer.text_of(token) : text;
}

// A character that is split goes to the token that completes it, so that the pieces join to the text.
std::vector<std::string> pieces_of(std::span<const Token> tokens, const Tokenizer& tokenizer) {
  std::vector<std::string> pieces;
  std::string pending;
  for (const Token token : tokens) {
    pending += text_after(tokens.first(pieces.size()), token, tokenizer);
    const size_t whole = whole_characters(pending).size();
    pieces.push_back(mend_utf8(pending.substr(0, whole)));
    pending.erase(0, whole);
  }
  return pieces;
}

Value::Map chat_entry(const std::string& text, double log_probability) {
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
      const std::string rival = mend_utf8(text_after(tokens.first(own.size()), likeliest, tokenizer));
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
    const auto before = tokens.first(content.size());
    Value::Map entry = chat_entry(text_after(before, tokens[content.size()], tokenizer), log_probability);
    entry.emplace_back("top_logprobs",
                       Value::List{chat_entry(text_after(before, likeliest, tokenizer), highest)});
    content.emplace_back(std::move(entry));
  }
  return Value::Map{{"content", std::move(content)}};
}

}  // namespace assay
