#include "engine/tokenizer/tokenizer.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <variant>

#include "base/field.h"
#include "base/text.h"
#include "engine/tokenizer/added_tokens.h"
#include "engine/tokenizer/bpe.h"
#include "engine/tokenizer/decoder.h"
#include "engine/tokenizer/metaspace.h"
#include "engine/tokenizer/normalizer.h"
#include "engine/tokenizer/post_processor.h"
#include "engine/tokenizer/pre_tokenizer.h"
#include "engine/tokenizer/token_cache.h"
#include "engine/tokenizer/unigram.h"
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

enum class Kind { bpe, word_piece, unigram };

// Checked before anything is read, since the kind of model is the most telling reason to refuse a file.
Kind kind_of(const Field& model) {
  // The oldest files name no type, and are told by what only that model has.
  if (!model.find("type")) {
    if (model.find("merges")) return Kind::bpe;
    if (model.find("max_input_chars_per_word")) return Kind::word_piece;
    if (model.find("unk_id")) return Kind::unigram;
  }
  return static_cast<Kind>(model.at("type").one_of({"BPE", "WordPiece", "Unigram"}));
}

Alphabet alphabet_of(const Field& file, Kind kind, const PreTokenizer& pre_tokenizer) {
  if (!pre_tokenizer.is_byte_level())
    return kind == Kind::word_piece ? Alphabet::word_pieces : Alphabet::characters;
  if (kind == Kind::bpe) return Alphabet::bytes;
  throw file.at("pre_tokenizer")
      .error("'pre_tokenizer' has a ByteLevel step, which is supported only with BPE",
             "Restore the model's own tokenizer.json.");
}

using Model = std::variant<Bpe, WordPiece, Unigram>;

Model read_model(const Field& model, Kind kind, Alphabet alphabet, const Vocabulary& vocabulary) {
  if (kind == Kind::bpe) return Bpe(model, vocabulary, alphabet == Alphabet::bytes);
  if (kind == Kind::unigram) return Unigram(model, vocabulary);
  return WordPiece(model, vocabulary);
}

std::string_view without(std::string_view space, std::string_view text) {
  while (text.starts_with(space)) text.remove_prefix(space.size());
  while (text.ends_with(space)) text.remove_suffix(space.size());
  return text;
}

}  // namespace

struct Tokenizer::Pipeline {
  Pipeline(const Field& file, const Field& model_json, Kind kind)
      : normalizer(file),
        pre_tokenizer(file),
        alphabet(alphabet_of(file, kind, pre_tokenizer)),
        vocabulary(model_json.at("vocab"), kind == Kind::unigram),
        model(read_model(model_json, kind, alphabet, vocabulary)),
        added(file, vocabulary, normalizer),
        size(std::max(vocabulary.end_of_ids(), added.end_of_ids())),
        frame(read_post_processor(file, size)),
        decoder(file, alphabet, vocabulary, added) {}

  // Every stage relies on well-formed UTF-8.
  void encode(std::string_view text, std::vector<Token>& tokens) const {
    if (!is_well_formed(text)) return encode(mend_utf8(text), tokens);
    if (pre_tokenizer.singles_out_the_start() && !normalizer.is_idle()) return encode_traced(text, tokens);
    const size_t start = tokens.size();
    const auto take = [&](Token id, std::string_view /*content*/) { tokens.push_back(id); };
    added.verbatim().cut(text, take, [&](std::string_view raw) {
      added.normalized().cut(normalizer.apply(raw), take, [&](std::string_view plain) {
        encode_plain(plain, tokens.size() == start, tokens);
      });
    });
  }

  // Only tracing tells whether the normalizer has left anything of the text's first character.
  void encode_traced(std::string_view text, std::vector<Token>& tokens) const {
    std::vector<PlacedToken> placed;
    place(TracedText::of(text), placed);
    std::ranges::transform(placed, std::back_inserter(tokens), &PlacedToken::id);
  }

  // Matching patterns is most of the work, and a word that is remembered needs none.
  void encode_plain(std::string_view text, bool opens_text, std::vector<Token>& tokens) const {
    if (pre_tokenizer.singles_out_the_start()) return cut_and_merge(text, opens_text, tokens);
    while (!text.empty()) {
      const std::string_view word = pre_tokenizer.first_word(text);
      words.encode(word, tokens, [&] { cut_and_merge(word, opens_text, tokens); });
      text.remove_prefix(word.size());
    }
  }

  void cut_and_merge(std::string_view text, bool opens_text, std::vector<Token>& tokens) const {
    thread_local Pieces pieces;
    pre_tokenizer.cut(text, pieces, opens_text);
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
      added.normalized().cut(normal.text, taker(normal), [&](std::string_view plain) {
        place_pieces(pre_tokenizer.cut(normal.copy(plain)), tokens);
      });
    });
  }

  void place_pieces(const Pieces& pieces, std::vector<PlacedToken>& tokens) const {
    const bool has_marks = alphabet == Alphabet::characters;
    std::vector<Token> ids;
    for (const Span span : pieces.spans) {
      std::string_view rest = pieces.at(span);
      ids.clear();
      encode_piece(rest, ids);
      const auto lengths =
          std::visit([&](const auto& chosen) { return chosen.lengths_of(rest, ids); }, model);
      for (size_t i = 0; i < ids.size(); ++i) {
        const std::string_view own = rest.substr(0, lengths[i]);
        const Span origin = pieces.origin_of(without(has_marks ? kSpaceMark : " ", own));
        // A piece may be the whole text, so a mark starts a word too.
        tokens.push_back(
            {ids[i], origin.begin, origin.end, i == 0 || (has_marks && own.starts_with(kSpaceMark))});
        rest.remove_prefix(own.size());
      }
    }
  }

  Normalizer normalizer;
  PreTokenizer pre_tokenizer;
  Alphabet alphabet;
  Vocabulary vocabulary;
  Model model;
  AddedTokens added;
  Token size;
  Frame frame;
  Decoder decoder;
  TokenCache words;
};

Tokenizer::Tokenizer(const Field& tokenizer_json)
    : pipeline_(std::make_unique<Pipeline>(tokenizer_json, tokenizer_json.at("model"),
                                           kind_of(tokenizer_json.at("model")))) {}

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

bool Tokenizer::is_byte_level() const { return pipeline_->alphabet == Alphabet::bytes; }

bool Tokenizer::is_word_piece() const { return pipeline_->alphabet == Alphabet::word_pieces; }

const Decoder& Tokenizer::decoder() const { return pipeline_->decoder; }

std::optional<Token> Tokenizer::find(std::string_view token) const {
  if (const auto id = pipeline_->vocabulary.find(token)) return id;
  return pipeline_->added.find(token);
}

std::string Tokenizer::text_of(Token token) const {
  if (const auto byte = decoder().byte_of(token)) return {*byte};
  return decoder().knows(token) ? decoder().text_of(token, false) : "";
}

bool Tokenizer::is_special(Token token) const { return pipeline_->added.is_special(token); }

Token Tokenizer::vocabulary_size() const { return pipeline_->size; }

}  // namespace assay
