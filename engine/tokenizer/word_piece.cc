#include "engine/tokenizer/word_piece.h"

#include "base/text.h"

namespace assay::tokenizer {
namespace {

Token read_unknown(const Field& name, const Vocabulary& vocabulary) {
  if (const auto id = vocabulary.find(name.text())) return *id;
  throw name.error(name.name() + " is " + excerpt(name.text()) + ", which the vocabulary lacks",
                   "Name a token of the vocabulary.");
}

size_t read_most_characters(const Field& model) {
  const auto most = model.find("max_input_chars_per_word");
  return most ? most->integer_from(1) : 100;
}

}  // namespace

WordPiece::WordPiece(const Field& model, const Vocabulary& vocabulary)
    : vocabulary_(vocabulary),
      prefix_(model.text_or("continuing_subword_prefix", "##")),
      most_characters_(read_most_characters(model)),
      unknown_(read_unknown(model.at("unk_token"), vocabulary)) {}

void WordPiece::encode(std::string_view word, std::vector<Token>& tokens) const {
  const size_t start = tokens.size();
  if (count_code_points(word) <= most_characters_ && spell(word, tokens)) return;
  tokens.resize(start);
  tokens.push_back(unknown_);
}

bool WordPiece::spell(std::string_view word, std::vector<Token>& tokens) const {
  thread_local std::string rest;
  rest = word;
  for (size_t lead = 0; rest.size() > lead; lead = prefix_.size()) {
    size_t end = rest.size();
    std::optional<Token> token;
    while (end > lead && !(token = vocabulary_.find({rest.data(), end}))) previous_code_point(rest, end);
    if (!token) return false;
    tokens.push_back(*token);
    rest.replace(0, end, prefix_);
  }
  return true;
}

std::vector<size_t> WordPiece::lengths_of(std::string_view word, const std::vector<Token>& tokens) const {
  if (tokens.size() == 1) return {word.size()};
  std::vector<size_t> lengths;
  lengths.reserve(tokens.size());
  for (const Token token : tokens)
    lengths.push_back(vocabulary_.spelling_of(token).size() - (lengths.empty() ? 0 : prefix_.size()));
  return lengths;
}

}  // namespace assay::tokenizer
