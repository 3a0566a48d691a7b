#include "engine/text/tokenizer_files.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "engine/tokenizer/metaspace.h"
#include "engine/tokenizer/sentence_piece_file.h"

namespace assay {
namespace {

Field read_if_present(const ModelFiles& files, const std::string& name) {
  const auto path = files.find(name);
  return path ? read_json_file(*path) : Field(Value::Map(), name);
}

std::vector<std::string> read_lines(const std::filesystem::path& path) {
  std::vector<std::string> lines = split(read_text_file(path), '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  for (std::string& line : lines) {
    if (line.ends_with('\r')) line.pop_back();
  }
  return lines;
}

// The settings of a tokenizer's class, and the added tokens that they call for.
class Settings {
 public:
  explicit Settings(const ModelFiles& files)
      : config(read_if_present(files, "tokenizer_config.json")),
        roles_(read_if_present(files, "special_tokens_map.json")) {
    // An added token's id follows from its place in the list.
    std::map<int64_t, Value::Map> by_id;
    for (const Field& id : read_if_present(files, "added_tokens.json").members())
      by_id[id.integer()] = {{"content", id.key()}};
    if (const auto listed = config.find("added_tokens_decoder")) {
      for (const Field& token : listed->members())
        by_id[static_cast<int64_t>(Field(token.key(), token.place().file).count_between(0, INT32_MAX))] =
            entry_of(token);
    }
    for (auto& [id, token] : by_id) added_.push_back(std::move(token));
    if (const auto others = find("additional_special_tokens")) {
      for (const Field& token : others->items()) add_special(entry_of(token));
    }
  }

  // The text of the token with that role, which becomes an added token.
  std::string special(std::string_view role, const char* fallback) {
    const auto named = find(role);
    return add_special(named ? entry_of(*named) : Value::Map{{"content", fallback}});
  }

  // Tokens of the vocabulary that are added unless the settings list them.
  void add_others(const Value::List& tokens) {
    std::set<std::string> listed;
    for (const Value::Map& token : added_) listed.insert(token.front().second.text());
    for (const Value& token : tokens) {
      if (!listed.contains(token.map().front().second.text())) added_.push_back(token.map());
    }
  }

  Value added_tokens() const { return Value::list_of(added_); }

  Field config;

 private:
  static Value::Map entry_of(const Field& token) {
    if (!token.value().is_map()) return {{"content", token.text()}};
    Value::Map entry = {{"content", token.at("content").text()}};
    for (const char* key : {"special", "lstrip", "rstrip", "single_word", "normalized"}) {
      if (const auto flag = token.find(key)) entry.emplace_back(key, flag->boolean());
    }
    return entry;
  }

  std::optional<Field> find(std::string_view key) const {
    const auto own = config.find(key);
    return own ? own : roles_.find(key);
  }

  std::string add_special(const Value::Map& token) {
    auto known =
        std::ranges::find(added_, token.front(), [](const Value::Map& each) { return each.front(); });
    if (known == added_.end()) known = added_.insert(known, token);
    set_member(*known, "special", true);
    return token.front().second.text();
  }

  Field roles_;
  std::vector<Value::Map> added_;  // each starts with its content
};

Value frame_of(const Field& vocab, const std::string& first, const std::string& last) {
  return Value::Map{{"type", "BertProcessing"},
                    {"cls", Value::List{first, vocab.at(first).integer()}},
                    {"sep", Value::List{last, vocab.at(last).integer()}}};
}

Field describe_bert(const ModelFiles& files, Settings& settings) {
  const std::filesystem::path path = files.require("vocab.txt");
  Value::Map ids;
  for (std::string& line : read_lines(path)) ids.emplace_back(std::move(line), ids.size());
  const Field vocab(std::move(ids), path);

  const std::string unknown = settings.special("unk_token", "[UNK]");
  const std::string last = settings.special("sep_token", "[SEP]");
  settings.special("pad_token", "[PAD]");
  const std::string first = settings.special("cls_token", "[CLS]");
  settings.special("mask_token", "[MASK]");
  const bool lowers = settings.config.boolean_or("do_lower_case", true);
  const Value::Map normalizer = {
      {"type", "BertNormalizer"},
      {"handle_chinese_chars", settings.config.boolean_or("tokenize_chinese_chars", true)},
      {"strip_accents", settings.config.boolean_or("strip_accents", lowers)},
      {"lowercase", lowers}};
  return {Value::Map{
              {"added_tokens", settings.added_tokens()},
              {"normalizer", normalizer},
              {"pre_tokenizer", Value::Map{{"type", "BertPreTokenizer"}}},
              {"post_processor", frame_of(vocab, first, last)},
              {"model", Value::Map{{"type", "WordPiece"}, {"unk_token", unknown}, {"vocab", vocab.value()}}}},
          path};
}

Field describe_roberta(const ModelFiles& files, Settings& settings) {
  const Field vocab = read_json_file(files.require("vocab.json"));
  const Value merges = Value::list_of(read_lines(files.require("merges.txt")));

  settings.special("bos_token", "<s>");
  settings.special("eos_token", "</s>");
  settings.special("unk_token", "<unk>");
  const std::string last = settings.special("sep_token", "</s>");
  settings.special("pad_token", "<pad>");
  const std::string first = settings.special("cls_token", "<s>");
  settings.special("mask_token", "<mask>");
  const bool adds_space = settings.config.boolean_or("add_prefix_space", false);
  return {Value::Map{{"added_tokens", settings.added_tokens()},
                     {"pre_tokenizer", Value::Map{{"type", "ByteLevel"}, {"add_prefix_space", adds_space}}},
                     {"post_processor", frame_of(vocab, first, last)},
                     {"model", Value::Map{{"type", "BPE"}, {"vocab", vocab.value()}, {"merges", merges}}}},
          vocab.place().file};
}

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

Field describe_llama_like(const ModelFiles& files, Settings& settings, const char* bos, const char* eos) {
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

Field describe_llama(const ModelFiles& files, Settings& settings) {
  return describe_llama_like(files, settings, "<s>", "</s>");
}

Field describe_gemma(const ModelFiles& files, Settings& settings) {
  return describe_llama_like(files, settings, "<bos>", "<eos>");
}

// Adds all but the normalizer and the pre-tokenizer. The names are those of the unknown, first and last
// token.
Field describe_unigram(Value::Map description, const std::vector<SentencePiece>& pieces,
                       const std::array<std::string, 3>& names, Settings& settings,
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

Field describe_deberta(const ModelFiles& files, Settings& settings) {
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

Field describe_xlm_roberta(const ModelFiles& files, Settings& settings) {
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

// A class of transformers' tokenizers.
struct Recipe {
  std::string name;
  std::vector<std::string> model_types;  // that have it unless their settings name another
  std::vector<std::string> files;
  Field (*describe)(const ModelFiles&, Settings&);
};

// Nothing if only a tokenizer.json will do for this type of model.
std::optional<Recipe> find_recipe(const ModelFiles& files) {
  const std::vector<Recipe> recipes = {
      {"RobertaTokenizer", {"roberta"}, {"vocab.json", "merges.txt"}, describe_roberta},
      {"BertTokenizer", {"bert"}, {"vocab.txt"}, describe_bert},
      {"DistilBertTokenizer", {"distilbert"}, {"vocab.txt"}, describe_bert},
      {"DebertaV2Tokenizer", {"deberta-v2"}, {"spm.model"}, describe_deberta},
      {"XLMRobertaTokenizer", {"xlm-roberta"}, {"sentencepiece.bpe.model"}, describe_xlm_roberta},
      {"LlamaTokenizer", {"llama", "mistral", "phi3"}, {"tokenizer.model"}, describe_llama},
      {"GemmaTokenizer", {"gemma2", "gemma3", "gemma3_text"}, {"tokenizer.model"}, describe_gemma}};
  const std::string type = read_if_present(files, "config.json").text_or("model_type", "");
  const auto usual = std::ranges::find_if(
      recipes, [&](const Recipe& each) { return std::ranges::count(each.model_types, type) > 0; });
  if (usual == recipes.end()) return std::nullopt;
  // Most language models that lack a tokenizer.json were never meant to.
  if (usual->files.front() == "tokenizer.model" && !files.find("tokenizer.model")) return std::nullopt;

  // Some models of these types cut text in quite another way, such as BertJapaneseTokenizer.
  const auto named = read_if_present(files, "tokenizer_config.json").find("tokenizer_class");
  if (!named) return *usual;
  std::vector<std::string> names;
  for (const Recipe& recipe : recipes) names.insert(names.end(), {recipe.name, recipe.name + "Fast"});
  return recipes[named->one_of(names) / 2];
}

}  // namespace

Field describe_tokenizer(const ModelFiles& files) {
  if (const auto path = files.find("tokenizer.json")) return read_json_file(*path);
  const auto recipe = find_recipe(files);
  if (!recipe) return read_json_file(files.require("tokenizer.json"));
  Settings settings(files);
  return recipe->describe(files, settings);
}

std::vector<std::string> tokenizer_files(const ModelFiles& files) {
  std::vector<std::string> names = {"tokenizer.json", "tokenizer_config.json"};
  if (const auto recipe = files.find("tokenizer.json") ? std::nullopt : find_recipe(files)) {
    names = {"tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"};
    names.insert(names.end(), recipe->files.begin(), recipe->files.end());
  }
  std::erase_if(names, [&](const std::string& name) { return !files.find(name); });
  return names;
}

}  // namespace assay
