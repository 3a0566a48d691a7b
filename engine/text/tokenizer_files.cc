#include "engine/text/tokenizer_files.h"

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "engine/formats/gguf/model.h"
#include "engine/text/sentence_piece_classes.h"

namespace assay {
namespace {

std::vector<std::string> read_lines(const std::filesystem::path& path) {
  std::vector<std::string> lines = split(read_text_file(path), '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  for (std::string& line : lines) {
    if (line.ends_with('\r')) line.pop_back();
  }
  return lines;
}

Field describe_bert(const ModelFiles& files, TokenizerSettings& settings) {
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

Field describe_roberta(const ModelFiles& files, TokenizerSettings& settings) {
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

// A class of transformers' tokenizers.
struct Recipe {
  std::string name;
  std::vector<std::string> model_types;  // that have it unless their settings name another
  std::vector<std::string> files;
  Field (*describe)(const ModelFiles&, TokenizerSettings&);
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
  const std::string type = files.document_or_empty("config.json").text_or("model_type", "");
  const auto usual = std::ranges::find_if(
      recipes, [&](const Recipe& each) { return std::ranges::count(each.model_types, type) > 0; });
  if (usual == recipes.end()) return std::nullopt;
  // Most language models that lack a tokenizer.json were never meant to.
  if (usual->files.front() == "tokenizer.model" && !files.find("tokenizer.model")) return std::nullopt;

  // Some models of these types cut text in quite another way, such as BertJapaneseTokenizer.
  const auto named = files.document_or_empty("tokenizer_config.json").find("tokenizer_class");
  if (!named) return *usual;
  std::vector<std::string> names;
  for (const Recipe& recipe : recipes) names.insert(names.end(), {recipe.name, recipe.name + "Fast"});
  return recipes[named->one_of(names) / 2];
}

}  // namespace

Field describe_tokenizer(const ModelFiles& files) {
  if (const auto whole = files.document("tokenizer.json")) return *whole;
  const auto recipe = find_recipe(files);
  if (!recipe) return read_json_file(files.require("tokenizer.json"));
  TokenizerSettings settings(files);
  return recipe->describe(files, settings);
}

std::vector<std::string> tokenizer_files(const ModelFiles& files) {
  if (files.gguf() != nullptr) return {files.gguf()->file_names().front()};
  std::vector<std::string> names = {"tokenizer.json", "tokenizer_config.json"};
  if (const auto recipe = files.find("tokenizer.json") ? std::nullopt : find_recipe(files)) {
    names = {"tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"};
    names.insert(names.end(), recipe->files.begin(), recipe->files.end());
  }
  std::erase_if(names, [&](const std::string& name) { return !files.find(name); });
  return names;
}

std::vector<std::string> prompt_files(const ModelFiles& files) {
  std::vector<std::string> names = tokenizer_files(files);
  for (const char* name : {"special_tokens_map.json", "chat_template.jinja"}) {
    if (files.find(name) && std::ranges::count(names, name) == 0) names.emplace_back(name);
  }
  return names;
}

}  // namespace assay
