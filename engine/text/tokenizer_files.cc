#include "engine/text/tokenizer_files.h"

#include <algorithm>
#include <map>

#include "base/files.h"
#include "base/text.h"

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

}  // namespace

Field describe_tokenizer(const ModelFiles& files) {
  if (const auto path = files.find("tokenizer.json")) return read_json_file(*path);
  const std::string type = read_if_present(files, "config.json").text_or("model_type", "");
  if (type != "bert" && type != "distilbert" && type != "roberta")
    return read_json_file(files.require("tokenizer.json"));

  Settings settings(files);
  bool is_roberta = type == "roberta";
  // Some models of these types cut text in quite another way, such as BertJapaneseTokenizer.
  if (const auto name = settings.config.find("tokenizer_class")) {
    is_roberta = name->one_of({"RobertaTokenizer", "RobertaTokenizerFast", "BertTokenizer",
                               "BertTokenizerFast", "DistilBertTokenizer", "DistilBertTokenizerFast"}) < 2;
  }
  return is_roberta ? describe_roberta(files, settings) : describe_bert(files, settings);
}

std::vector<std::string> tokenizer_files(const ModelFiles& files) {
  std::vector<std::string> names = {"tokenizer.json", "tokenizer_config.json"};
  if (!files.find("tokenizer.json")) {
    names = {"tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "vocab.txt"};
    if (!files.find("vocab.txt")) names.insert(names.end(), {"vocab.json", "merges.txt"});
  }
  std::erase_if(names, [&](const std::string& name) { return !files.find(name); });
  return names;
}

}  // namespace assay
