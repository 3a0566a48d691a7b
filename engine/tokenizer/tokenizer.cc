#include "engine/tokenizer/tokenizer.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <variant>

#include "base/field.h"
#include "base/text.h"
#include "engine/tokenizer/added_tokens.h"
#include "engine/tokenizer/bpe.h"
#include "engine/tokenizer/byte_alphabet.h"
#include "engine/tokenizer/normalizer.h"
#include "engine/tokenizer/post_processor.h"
#include "engine/tokenizer/pre_tokenizer.h"
#include "engine/tokenizer/token_cache.h"
#include "engine/tokenizer/vocabulary.h"
#include "engine/tokenizer/word_piece.h"

namespace assay {
namespace {

using namespace tokenizer;

bool is_well_formed(std::string_view text) {
  for (size_t offset = 0; offset < text.size();) {
    UChar32 code_point = 0;
    U8_NEXT(text.data(), offset, text.size(), code_point);
    if (code_point < 0) return false;
  }
  return true;
}

// Checked before anything is read, since the kind of model is the most telling reason to refuse a file.
bool is_bpe(const Field& model) {
  // The oldest files name no type, and are told by what only that model has.
  if (!model.find("type") && model.find("merges")) return true;
  if (!model.find("type") && model.find("max_input_chars_per_word")) return false;
  return model.at("type").one_of({"BPE", "WordPiece"}) == 0;
}

using Model = std::variant<Bpe, WordPiece>;

std::string_view without_spaces(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

}  // namespace

struct Tokenizer::Pipeline {
  Pipeline(const Field& file, const Field& model_json)
      : byte_level(is_bpe(model_json)),
        vocabulary(model_json.at("vocab")),
        model(byte_level ? Model(Bpe(model_json, vocabulary)) : Model(WordPiece(model_json, vocabulary))),
        normalizer(file),
        added(file, vocabulary, normalizer),
        pre_tokenizer(file, byte_level),
        size(std::max(vocabulary.end_of_ids(), added.end_of_ids())),
        frame(read_post_processor(file, size)) {
    if (const auto decoder = file.find("decoder"))
      decoder->at("type").one_of({byte_level ? "ByteLevel" : "WordPiece"});
  }

  // Every stage relies on well-formed UTF-8.
  void encode(std::string_view text, std::vector<Token>& tokens) const {
    if (!is_well_formed(text)) return encode(mend_utf8(text), tokens);
    const auto take = [&](Token id, std::string_view /*content*/) { tokens.push_back(id); };
    added.verbatim().cut(text, take, [&](std::string_view raw) {
      added.normalized().cut(normalizer.apply(raw), take,
                             [&](std::string_view plain) { encode_plain(plain, tokens); });
    });
  }

  // Matching patterns is most of the work, and a word that is remembered needs none.
  void encode_plain(std::string_view text, std::vector<Token>& tokens) const {
    while (!text.empty()) {
      const std::string_view word = pre_tokenizer.first_word(text);
      words.encode(word, tokens, [&] { cut_and_merge(word, tokens); });
      text.remove_prefix(word.size());
    }
  }

  void cut_and_merge(std::string_view text, std::vector<Token>& tokens) const {
    thread_local Pieces pieces;
    pre_tokenizer.cut(text, pieces);
    for (const Span span : pieces.spans) encode_piece(pieces.at(span), tokens);
  }

  void encode_piece(std::string_view piece, std::vector<Token>& tokens) const {
    std::visit([&](const auto& chosen) { chosen.encode(piece, tokens); }, model);
  }

  void place(const TracedText& text, std::vector<PlacedToken>& tokens) const {
    const auto taker = [&](const TracedText& from) {
      return [&](Token id, std::string_view content) {
        const Span origin = from.origin_of(content);
        tokens.push_back({id, origin.begin, origin.end, true});
      };
    };
    added.verbatim().cut(text.text, taker(text), [&](std::string_view raw) {
      const TracedText normal = normalizer.apply(text.copy(raw));
      added.normalized().cut(normal.text, taker(normal),
                             [&](std::string_view plain) { place_plain(normal, plain, tokens); });
    });
  }

  // Pieces stand in the text in their order, but for a space that the pre-tokenizer may have put before them.
  void place_plain(const TracedText& whole, std::string_view rest, std::vector<PlacedToken>& tokens) const {
    Pieces pieces;
    pre_tokenizer.cut(rest, pieces);
    std::vector<Token> ids;
    for (const Span span : pieces.spans) {
      const std::string_view piece = pieces.at(span);
      size_t added_space = piece.starts_with(' ') && !rest.starts_with(' ') ? 1 : 0;
      rest.remove_prefix(std::min(rest.find(piece.substr(added_space)), rest.size()));
      std::string_view word = rest.substr(0, piece.size() - added_space);
      rest.remove_prefix(word.size());
      ids.clear();
      encode_piece(piece, ids);
      for (size_t i = 0; i < ids.size(); ++i) {
        const size_t length = i + 1 == ids.size() ? word.size() : length_of(ids[i], i == 0) - added_space;
        const std::string_view own = word.substr(0, length);
        const Span origin = whole.origin_of(without_spaces(own));
        tokens.push_back({ids[i], origin.begin, origin.end, i == 0});
        word.remove_prefix(own.size());
        added_space = 0;
      }
    }
  }

  // In bytes of a piece. BPE spells each as one character.
  size_t length_of(Token id, bool starts_word) const {
    return byte_level ? count_code_points(vocabulary.spelling_of(id))
                      : std::get<WordPiece>(model).text_of(id, starts_word).size();
  }

  bool byte_level;
  Vocabulary vocabulary;
  Model model;
  Normalizer normalizer;
  AddedTokens added;
  PreTokenizer pre_tokenizer;
  Token size;
  Frame frame;
  TokenCache words;
};

Tokenizer::Tokenizer(const Field& tokenizer_json)
    : pipeline_(std::make_unique<Pipeline>(tokenizer_json, tokenizer_json.at("model"))) {}

Tokenizer::Tokenizer(Tokenizer&&) noexcept = default;
Tokenizer& Tokenizer::operator=(Tokenizer&&) noexcept = default;
Tokenizer::~Tokenizer() = default;

std::vector<Token> Tokenizer::encode(std::string_view text) const {
  const Frame& frame = pipeline_->frame;
  std::vector<Token> tokens = frame.before;
  pipeline_->encode(text, tokens);
  tokens.insert(tokens.end(), frame.after.begin(), frame.after.end());
  return tokens;
}

std::vector<Token> Tokenizer::encode_bare(std::string_view text) const {
  std::vector<Token> tokens;
  pipeline_->encode(text, tokens);
  return tokens;
}

std::vector<PlacedToken> Tokenizer::place(std::string_view text) const {
  std::vector<PlacedToken> tokens;
  pipeline_->place(TracedText::of(text), tokens);
  return tokens;
}

const std::vector<Token>& Tokenizer::tokens_before() const { return pipeline_->frame.before; }

const std::vector<Token>& Tokenizer::tokens_after() const { return pipeline_->frame.after; }

bool Tokenizer::is_byte_level() const { return pipeline_->byte_level; }

std::optional<Token> Tokenizer::find(std::string_view token) const {
  if (const auto id = pipeline_->vocabulary.find(token)) return id;
  return pipeline_->added.find(token);
}

std::string Tokenizer::text_of(Token token) const {
  const std::string_view spelling = pipeline_->vocabulary.spelling_of(token);
  if (spelling.empty()) return std::string(pipeline_->added.content_of(token));
  std::string bytes;
  // Some vocabularies also list their added tokens, which are plain text.
  return is_byte_level() && append_bytes(spelling, bytes) ? bytes : std::string(spelling);
}

bool Tokenizer::is_special(Token token) const { return pipeline_->added.is_special(token); }

Token Tokenizer::vocabulary_size() const { return pipeline_->size; }

}  // namespace assay
