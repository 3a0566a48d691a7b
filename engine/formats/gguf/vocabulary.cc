#include "engine/formats/gguf/vocabulary.h"

#include <algorithm>
#include <array>

#include "engine/formats/stored_tensors.h"
#include "engine/tokenizer/sentence_pieces.h"

namespace assay::gguf {
namespace {

using Type = SentencePiece::Type;

// A file has only the name of its way to cut text. These are the pipelines of the original tokenizers.
struct Pipeline {
  std::string_view name;
  std::string_view pattern;  // without one, GPT-2's
  bool splits_digits = false;
  bool composes = false;  // to NFC
  bool ignores_merges = false;
  bool adds_bos = false;  // if the file does not say
};

constexpr std::string_view kLlama3 =
    R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";
constexpr std::string_view kQwen =
    R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";
constexpr std::string_view kTekken =
    R"([^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+|)"
    R"([^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*|)"
    R"(\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+)";
constexpr std::string_view kGpt4o =
    R"([^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+(?i:'s|'t|'re|'ve|'m|'ll|'d)?|)"
    R"([^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*(?i:'s|'t|'re|'ve|'m|'ll|'d)?|)"
    R"(\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+)";

constexpr auto kPipelines = std::to_array<Pipeline>({
    {.name = "gpt-2"},
    {.name = "smollm", .splits_digits = true},
    {.name = "starcoder", .splits_digits = true},
    {.name = "llama-bpe", .pattern = kLlama3, .ignores_merges = true, .adds_bos = true},
    {.name = "llama3", .pattern = kLlama3, .ignores_merges = true, .adds_bos = true},
    {.name = "smaug-bpe", .pattern = kLlama3},
    {.name = "dbrx", .pattern = kLlama3},
    {.name = "qwen2", .pattern = kQwen, .composes = true},
    {.name = "deepseek-r1-qwen", .pattern = kQwen, .composes = true},
    {.name = "tekken", .pattern = kTekken, .ignores_merges = true, .adds_bos = true},
    {.name = "gpt-4o", .pattern = kGpt4o},
});

// A file names one end, where a chat model has several. llama.cpp knows the others by their text too.
constexpr auto kEnds =
    std::to_array<std::string_view>({"<|im_end|>", "<|eot_id|>", "<|eom_id|>", "<|end|>", "<end_of_turn>",
                                     "<|endoftext|>", "<|end_of_text|>", "<eos>"});

std::optional<Field> find(const Field& metadata, const std::string& key) {
  return metadata.find("tokenizer.ggml." + key);
}

// As values, since a Field for each of 250,000 would be slow.
const Value::List& list_of(const Field& field, Value::Kind kind, std::optional<size_t> size = std::nullopt) {
  const auto fits = [&](const Value& item) { return item.kind() == kind; };
  const Value& value = field.value();
  if (value.is_list() && std::ranges::all_of(value.list(), fits) && (!size || value.list().size() == *size))
    return value.list();
  throw field.error(field.name() + " does not list the right kind or number of values", kFetchAgain);
}

std::vector<SentencePiece> pieces_of(const Field& metadata) {
  const Value::List& texts = list_of(metadata.at("tokenizer.ggml.tokens"), Value::Kind::text);
  const auto column = [&](const char* key, Value::Kind kind, const Value& fallback) {
    const auto field = find(metadata, key);
    return field ? list_of(*field, kind, texts.size()) : Value::List(texts.size(), fallback);
  };
  const Value::List scores = column("scores", Value::Kind::real, 0.0);
  const Value::List types = column("token_type", Value::Kind::integer, 1);
  std::vector<SentencePiece> pieces(texts.size());
  for (size_t id = 0; id < texts.size(); ++id) {
    pieces[id] = {texts[id].text(), static_cast<float>(scores[id].number()),
                  static_cast<Type>(std::clamp<int64_t>(types[id].integer(), 1, 6))};
  }
  return pieces;
}

// Some files write an id beyond the vocabulary for "none".
std::optional<Token> token_as(const Field& metadata, const std::string& role) {
  const auto id = find(metadata, role + "_token_id");
  const Value& tokens = metadata.at("tokenizer.ggml.tokens").value();
  if (!id || !tokens.is_list() || id->integer() < 0 || id->integer() >= std::ssize(tokens.list()))
    return std::nullopt;
  return static_cast<Token>(id->integer());
}

std::optional<Token> added_as(const Field& metadata, const std::string& role, bool by_default) {
  const bool is_added = metadata.boolean_or("tokenizer.ggml.add_" + role + "_token", by_default);
  return is_added ? token_as(metadata, role) : std::nullopt;
}

const Pipeline& pipeline_of(const Field& metadata) {
  const auto name = find(metadata, "pre");
  if (!name) {
    throw metadata.error("the file does not say how its text is cut: it has no tokenizer.ggml.pre",
                         "Convert the model again, with a llama.cpp from May 2024 or later.");
  }
  std::vector<std::string> names(kPipelines.size());
  std::ranges::transform(kPipelines, names.begin(), &Pipeline::name);
  return kPipelines[name->one_of(names)];
}

Value pre_tokenizer_of(const Pipeline& pipeline) {
  Value::List steps;
  if (pipeline.splits_digits) steps.emplace_back(Value::Map{{"type", "Digits"}, {"individual_digits", true}});
  if (!pipeline.pattern.empty()) {
    steps.emplace_back(Value::Map{
        {"type", "Split"}, {"pattern", Value::Map{{"Regex", pipeline.pattern}}}, {"behavior", "Isolated"}});
  }
  steps.emplace_back(Value::Map{
      {"type", "ByteLevel"}, {"add_prefix_space", false}, {"use_regex", pipeline.pattern.empty()}});
  return Value::Map{{"type", "Sequence"}, {"pretokenizers", std::move(steps)}};
}

Value byte_level_tokenizer(const Field& metadata, const std::vector<SentencePiece>& pieces) {
  const Pipeline& pipeline = pipeline_of(metadata);
  return Value::Map{{"added_tokens", describe_added_tokens(pieces)},
                    {"normalizer", pipeline.composes ? Value(Value::Map{{"type", "NFC"}}) : Value()},
                    {"pre_tokenizer", pre_tokenizer_of(pipeline)},
                    {"post_processor", describe_frame(added_as(metadata, "bos", pipeline.adds_bos),
                                                      added_as(metadata, "eos", false))},
                    {"decoder", Value::Map{{"type", "ByteLevel"}}},
                    {"model", Value::Map{{"type", "BPE"},
                                         {"ignore_merges", pipeline.ignores_merges},
                                         {"vocab", describe_vocabulary(pieces)},
                                         {"merges", metadata.at("tokenizer.ggml.merges").value()}}}};
}

// Phi-3's markers take the whitespace after them, which no key of the file says.
Value with_markers_that_strip(const Value& tokenizer) {
  Value::List added;
  for (const Value& token : tokenizer.find("added_tokens")->list()) {
    const std::string& text = token.find("content")->text();
    Value::Map changed = token.map();
    changed.emplace_back("rstrip", text != "<unk>" && text != "<s>" && text != "<|endoftext|>");
    added.emplace_back(std::move(changed));
  }
  Value::Map whole = tokenizer.map();
  set_member(whole, "added_tokens", std::move(added));
  return whole;
}

}  // namespace

Value tokenizer_of(const Field& metadata) {
  const bool is_byte_level = metadata.at("tokenizer.ggml.model").one_of({"gpt2", "llama"}) == 0;
  const std::vector<SentencePiece> pieces = pieces_of(metadata);
  if (is_byte_level) return byte_level_tokenizer(metadata, pieces);
  const Value plain = describe_sentence_piece_bpe(
      pieces, {metadata.boolean_or("tokenizer.ggml.add_space_prefix", true), added_as(metadata, "bos", true),
               added_as(metadata, "eos", false)});
  return metadata.text_or("general.architecture", "") == "phi3" ? with_markers_that_strip(plain) : plain;
}

Value tokenizer_config_of(const Field& metadata) {
  const Value::List& texts = list_of(metadata.at("tokenizer.ggml.tokens"), Value::Kind::text);
  Value::Map config;
  for (const auto& [role, key] : {std::pair{"bos", "bos_token"},
                                  {"eos", "eos_token"},
                                  {"unknown", "unk_token"},
                                  {"padding", "pad_token"}}) {
    if (const auto token = token_as(metadata, role)) config.emplace_back(key, texts[*token]);
  }
  if (const auto chat = metadata.find("tokenizer.chat_template"))
    config.emplace_back("chat_template", chat->text());
  return config;
}

Value generation_config_of(const Field& metadata) {
  Value::List ends;
  for (const char* role : {"eos", "eot", "eom"}) {
    if (const auto token = token_as(metadata, role)) ends.emplace_back(*token);
  }
  const std::vector<SentencePiece> pieces = pieces_of(metadata);
  for (size_t id = 0; id < pieces.size(); ++id) {
    if (pieces[id].type != Type::normal && std::ranges::count(kEnds, pieces[id].text) > 0)
      ends.emplace_back(id);
  }
  return Value::Map{{"eos_token_id", std::move(ends)}};
}

}  // namespace assay::gguf
