#include "engine/tokenizer/detokenizer.h"

#include <utility>

#include "engine/tokenizer/decoder.h"

namespace assay {

Detokenizer::Detokenizer(const Tokenizer& tokenizer, bool continues)
    : decoder_(&tokenizer.decoder()),
      is_first_(!continues),
      margin_(continues ? 0 : decoder_->margin().count) {}

std::string Detokenizer::add(Token token) {
  if (const auto byte = decoder_->byte_of(token)) {
    held_ += *byte;
    return "";
  }
  if (!decoder_->knows(token)) return "";
  const std::string before = flush();
  return before + without_margin(decoder_->text_of(token, std::exchange(is_first_, false)));
}

std::string Detokenizer::flush() {
  if (held_.empty()) return "";
  return without_margin(decoder_->text_of_bytes(std::exchange(held_, ""), std::exchange(is_first_, false)));
}

std::string Detokenizer::without_margin(std::string text) {
  const std::string& character = decoder_->margin().character;
  for (; margin_ > 0 && text.starts_with(character); --margin_) text.erase(0, character.size());
  if (!text.empty()) margin_ = 0;
  return text;
}

}  // namespace assay
