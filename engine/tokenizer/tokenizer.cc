#include "engine/tokenizer/tokenizer.h"

#include <unicode/utf8.h>

#include <algorithm>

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
Field supported_model(const Field& file) {
  Field model = file.at("model");
  // The oldest files name no type, and only BPE has merges.
  if (model.find("type") || !model.find("merges")) model.at("type").one_of({"BPE"});
  return model;
}

}  // namespace

struct Tokenizer::Pipeline {
  Pipeline(const Field& file, const Field& model_json)
      : vocabulary(model_json.at("vocab")),
        model(model_json, vocabulary),
        normalizer(file),
        added(file, vocabulary, normalizer),
        pre_tokenizer(file),
        size(std::max(vocabulary.end_of_ids(), added.end_of_ids())),
        frame(read_post_processor(file, size)) {
    if (const auto decoder = file.find("decoder")) decoder->at("type").one_of({"ByteLevel"});
  }

  // The one place where UTF-8 is checked: every stage relies on it.
  void encode(std::string_view text, std::vector<Token>& tokens) const {
    if (!is_well_formed(text)) return encode(mend_utf8(text), tokens);
    added.verbatim().encode(text, tokens, [&](std::string_view raw) {
      added.normalized().encode(normalizer.apply(raw), tokens,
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
    for (const Span span : pieces.spans) model.encode(pieces.at(span), tokens);
  }

  Vocabulary vocabulary;
  Bpe model;
  Normalizer normalizer;
  AddedTokens added;
  PreTokenizer pre_tokenizer;
  Token size;
  Frame frame;
  TokenCache words;
};

Tokenizer::Tokenizer(const Field& tokenizer_json)
    : pipeline_(std::make_unique<Pipeline>(tokenizer_json, supported_model(tokenizer_json))) {}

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

std::optional<Token> Tokenizer::find(std::string_view token) const {
  if (const auto id = pipeline_->vocabulary.find(token)) return id;
  return pipeline_->added.find(token);
}

std::string Tokenizer::text_of(Token token) const {
  const std::string_view spelling = pipeline_->vocabulary.spelling_of(token);
  if (spelling.empty()) return std::string(pipeline_->added.content_of(token));
  std::string bytes;
  // Some vocabularies also list their added tokens, which are plain text.
  return append_bytes(spelling, bytes) ? bytes : std::string(spelling);
}

bool Tokenizer::is_special(Token token) const { return pipeline_->added.is_special(token); }

Token Tokenizer::vocabulary_size() const { return pipeline_->size; }

}  // namespace assay
