#include "engine/text/sentence_piece_classes.h"

#include <algorithm>
#include <array>

#include "base/digest.h"
#include "base/text.h"
#include "engine/tokenizer/metaspace.h"
#include "engine/tokenizer/sentence_piece_file.h"

namespace assay {
namespace {

SentencePieceFile read_pieces(const std::filesystem::path& path, bool wants_bpe) {
  SentencePieceFile file(path);
  if (file.is_bpe == wants_bpe) return file;
  throw bad_input({path.string()},
                  std::string("this is a ") + (file.is_bpe ? "BPE" : "Unigram") +
                      " model, which is not supported for this class of tokenizer",
                  "Put the model's tokenizer.json beside it.");
}

Token id_of(const std::string& text, std::span<const SentencePiece> pieces,
            const std::filesystem::path& path) {
  const auto found = std::ranges::find(pieces, text, &SentencePiece::text);
  if (found != pieces.end()) return static_cast<Token>(found - pieces.begin());
  throw bad_input({path.string()}, "there is no piece " + excerpt(text),
                  "Check that the tokenizer's files belong to the same model.");
}

Value metaspace(const char* scheme, bool splits = true) {
  return Value::Map{{"type", "Metaspace"},
                    {"replacement", tokenizer::kSpaceMark},
                    {"prepend_scheme", scheme},
                    {"split", splits}};
}

Value sequence_of(const char* key, Value::List steps) {
  return Value::Map{{"type", "Sequence"}, {key, std::move(steps)}};
}

Value replacing(const char* regex, const char* with) {
  return Value::Map{{"type", "Replace"}, {"pattern", Value::Map{{"Regex", regex}}}, {"content", with}};
}

Value mapping_characters(const SentencePieceFile& file) {
  return Value::Map{{"type", "Precompiled"}, {"precompiled_charsmap", to_base64(file.character_map)}};
}

Field describe_llama_like(const ModelFiles& files, TokenizerSettings& settings, const char* bos,
                          const char* eos) {
  const std::filesystem::path path = files.require("tokenizer.model");
  const SentencePieceFile file = read_pieces(path, true);
  SentencePieceOptions options = {settings.config.boolean_or("add_prefix_space", file.add_dummy_prefix)};
  const std::string first = settings.special("bos_token", bos);
  const std::string last = settings.special("eos_token", eos);
  if (settings.config.boolean_or("add_bos_token", false)) options.bos = id_of(first, file.pieces, path);
  if (settings.config.boolean_or("add_eos_token", false)) options.eos = id_of(last, file.pieces, path);

  const Field plain(describe_sentence_piece_bpe(file.pieces, options), path);
  settings.add_others(plain.at("added_tokens").value().list());
  Value::Map description = plain.value().map();
  set_member(description, "added_tokens", settings.added_tokens());
  if (options.add_dummy_prefix) {
    // Unlike SentencePiece, transformers puts no second space before a text that starts with one.
    set_member(description, "normalizer", {});
    set_member(description, "pre_tokenizer",
               metaspace(settings.config.boolean_or("legacy", false) ? "always" : "first", false));
  }
  return {std::move(description), path};
}

// Adds all but the normalizer and the pre-tokenizer. The names are those of the unknown, first and last
// token.
Field describe_unigram(Value::Map description, const std::vector<SentencePiece>& pieces,
                       const std::array<std::string, 3>& names, TokenizerSettings& settings,
                       const std::filesystem::path& path) {
  Value::List vocab;
  Value::List controls;
  vocab.reserve(pieces.size());
  for (const auto& [text, score, type] : pieces) {
    vocab.emplace_back(Value::List{text, static_cast<double>(score)});
    if (type == SentencePiece::Type::control)
      controls.emplace_back(Value::Map{{"content", text}, {"special", true}});
  }
  settings.add_others(controls);
  const auto& [unknown, first, last] = names;
  const Field ends(Value::Map{{first, id_of(first, pieces, path)}, {last, id_of(last, pieces, path)}}, path);
  description.insert(description.end(), {{"added_tokens", settings.added_tokens()},
                                         {"post_processor", frame_of(ends, first, last)},
                                         {"decoder", metaspace("always")},
                                         {"model", Value::Map{{"type", "Unigram"},
                                                              {"unk_id", id_of(unknown, pieces, path)},
                                                              {"vocab", std::move(vocab)}}}});
  return {std::move(description), path};
}

}  // namespace

Field describe_llama(const ModelFiles& files, TokenizerSettings& settings) {
  return describe_llama_like(files, settings, "<s>", "</s>");
}

Field describe_gemma(const ModelFiles& files, TokenizerSettings& settings) {
  return describe_llama_like(files, settings, "<bos>", "<eos>");
}

Field describe_deberta(const ModelFiles& files, TokenizerSettings& settings) {
  const std::filesystem::path path = files.require("spm.model");
  const SentencePieceFile file = read_pieces(path, false);
  const std::array names = {settings.special("unk_token", "[UNK]"), settings.special("cls_token", "[CLS]"),
                            settings.special("sep_token", "[SEP]")};
  settings.special("pad_token", "[PAD]");
  settings.special("mask_token", "[MASK]");

  const Value strip = Value::Map{{"type", "Strip"}, {"strip_left", false}, {"strip_right", true}};
  Value::List normalizers =
      file.character_map.empty()
          ? Value::List{replacing(R"(\s{2,}|[\n\r\t])", " "), Value::Map{{"type", "NFC"}}, strip}
          : Value::List{mapping_characters(file), strip, replacing(" {2,}", " ")};
  if (settings.config.boolean_or("do_lower_case", false))
    normalizers.insert(normalizers.begin(), Value::Map{{"type", "Lowercase"}});
  Value::List cuts = {metaspace(settings.config.boolean_or("add_prefix_space", true) ? "always" : "first")};
  if (settings.config.boolean_or("split_by_punct", false))
    cuts.insert(cuts.begin(), Value::Map{{"type", "Punctuation"}});
  return describe_unigram({{"normalizer", sequence_of("normalizers", normalizers)},
                           {"pre_tokenizer", sequence_of("pretokenizers", cuts)}},
                          file.pieces, names, settings, path);
}

Field describe_xlm_roberta(const ModelFiles& files, TokenizerSettings& settings) {
  const std::filesystem::path path = files.require("sentencepiece.bpe.model");
  SentencePieceFile file = read_pieces(path, false);
  const std::array names = {settings.special("unk_token", "<unk>"), settings.special("bos_token", "<s>"),
                            settings.special("eos_token", "</s>")};
  // fairseq has four markers of its own in the place of the file's three, and the mask last.
  std::vector<SentencePiece> pieces = {
      {names[1]}, {settings.special("pad_token", "<pad>")}, {names[2]}, {names[0]}};
  for (size_t id = 3; id < file.pieces.size(); ++id) pieces.push_back(std::move(file.pieces[id]));
  pieces.push_back({settings.special("mask_token", "<mask>")});

  const Value::List cuts = {
      Value::Map{{"type", "WhitespaceSplit"}},
      metaspace(settings.config.boolean_or("add_prefix_space", true) ? "always" : "never")};
  return describe_unigram({{"normalizer", file.character_map.empty() ? Value() : mapping_characters(file)},
                           {"pre_tokenizer", sequence_of("pretokenizers", cuts)}},
                          pieces, names, settings, path);
}

}  // namespace assay
