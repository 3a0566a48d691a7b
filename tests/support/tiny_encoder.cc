#include "tests/support/tiny_encoder.h"

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "engine/hub/model_files.h"

namespace assay::testing {
namespace {

using Shapes = std::map<std::string, std::vector<size_t>>;

constexpr size_t kHidden = TinyEncoder::kHidden;
constexpr size_t kMlp = 75;
constexpr size_t kVocabulary = 67;
constexpr size_t kLabels = 3;

void add_linear(Shapes& shapes, const std::string& name, size_t outputs = kHidden, size_t inputs = kHidden) {
  shapes[name + ".weight"] = {outputs, inputs};
  shapes[name + ".bias"] = {outputs};
}

void add_norm(Shapes& shapes, const std::string& name) {
  shapes[name + ".weight"] = shapes[name + ".bias"] = {kHidden};
}

void add_bert_layer(Shapes& shapes, const std::string& layer) {
  for (const char* name : {"self.query", "self.key", "self.value", "output.dense"})
    add_linear(shapes, layer + ".attention." + name);
  add_norm(shapes, layer + ".attention.output.LayerNorm");
  add_linear(shapes, layer + ".intermediate.dense", kMlp);
  add_linear(shapes, layer + ".output.dense", kHidden, kMlp);
  add_norm(shapes, layer + ".output.LayerNorm");
}

void add_distilbert_layer(Shapes& shapes, const std::string& layer) {
  for (const char* name : {"q_lin", "k_lin", "v_lin", "out_lin"})
    add_linear(shapes, layer + ".attention." + name);
  add_norm(shapes, layer + ".sa_layer_norm");
  add_linear(shapes, layer + ".ffn.lin1", kMlp);
  add_linear(shapes, layer + ".ffn.lin2", kHidden, kMlp);
  add_norm(shapes, layer + ".output_layer_norm");
}

size_t positions_of(const TinyEncoder& tiny) {
  return TinyEncoder::kWindow + (tiny.family == "roberta" ? 2 : 0);
}

Shapes shapes_of(const TinyEncoder& tiny) {
  const std::string& root = tiny.root;
  const bool is_distilled = tiny.family == "distilbert";
  Shapes shapes = {{root + "embeddings.word_embeddings.weight", {kVocabulary, kHidden}},
                   {root + "embeddings.position_embeddings.weight", {positions_of(tiny), kHidden}}};
  if (!is_distilled) shapes[root + "embeddings.token_type_embeddings.weight"] = {2, kHidden};
  add_norm(shapes, root + "embeddings.LayerNorm");
  for (size_t index = 0; index < TinyEncoder::kLayers; ++index) {
    if (is_distilled) {
      add_distilbert_layer(shapes, root + "transformer.layer." + std::to_string(index));
    } else {
      add_bert_layer(shapes, root + "encoder.layer." + std::to_string(index));
    }
  }
  if (tiny.head == EncoderHead::sequence && tiny.family == "roberta") {
    add_linear(shapes, "classifier.dense");
    add_linear(shapes, "classifier.out_proj", kLabels);
    return shapes;
  }
  if (tiny.head == EncoderHead::sequence)
    add_linear(shapes, is_distilled ? "pre_classifier" : "bert.pooler.dense");
  if (tiny.head != EncoderHead::none) add_linear(shapes, "classifier", kLabels);
  return shapes;
}

Value::Map config_of(const TinyEncoder& tiny) {
  const bool is_distilled = tiny.family == "distilbert";
  const std::string name = is_distilled ? "DistilBert" : tiny.family == "bert" ? "Bert" : "Roberta";
  const char* task = tiny.head == EncoderHead::none       ? "Model"
                     : tiny.head == EncoderHead::sequence ? "ForSequenceClassification"
                                                          : "ForTokenClassification";
  return {{"model_type", tiny.family},
          {"architectures", Value::List{name + task}},
          {"id2label", Value::Map{{"0", "O"}, {"1", "B-PET"}, {"2", "I-PET"}}},
          {"vocab_size", kVocabulary},
          {"max_position_embeddings", positions_of(tiny)},
          {is_distilled ? "n_layers" : "num_hidden_layers", TinyEncoder::kLayers},
          {is_distilled ? "dim" : "hidden_size", kHidden},
          {is_distilled ? "hidden_dim" : "intermediate_size", kMlp},
          {is_distilled ? "n_heads" : "num_attention_heads", TinyEncoder::kHeads}};
}

std::map<std::string, std::string> vocabulary_files(const std::string& family) {
  const bool is_bpe = family == "roberta";
  std::vector<std::string> pieces = split(is_bpe ? "<s> <pad> </s> <unk> <mask> . Ġ at he the Ġc"
                                                 : "[PAD] [UNK] [CLS] [SEP] [MASK] . the cat ##at",
                                          ' ');
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    pieces.emplace_back(1, letter);
    if (!is_bpe) pieces.push_back("##" + pieces.back());
  }
  if (!is_bpe) return {{"vocab.txt", join(pieces, "\n") + "\n"}};
  Value::Map ids;
  for (const std::string& piece : pieces) ids.emplace_back(piece, ids.size());
  return {{"vocab.json", to_json(ids)}, {"merges.txt", "#version: 0.2\na t\nh e\nt he\nĠ c\n"}};
}

}  // namespace

TinyEncoder::TinyEncoder(std::string model_type, EncoderHead kind)
    : family(std::move(model_type)), head(kind), root(head == EncoderHead::none ? "" : family + ".") {
  model.config = config_of(*this);
  model.shapes = shapes_of(*this);
}

std::string TinyEncoder::write(const std::filesystem::path& folder) const {
  std::map<std::string, std::string> files = model.files();
  files.erase("tokenizer.json");
  files.merge(vocabulary_files(family));
  make_folders(folder);
  for (const auto& [name, content] : files) write_file_atomically(folder / name, content);
  return folder;
}

::testing::AssertionResult encodes_as_transformers_does(Encoder& encoder, const std::string& name) {
  const std::vector<Field> cases = tiny_model_entry(name).at("texts").items();
  std::vector<std::string> texts(cases.size());
  for (size_t i = 0; i < cases.size(); ++i) texts[i] = cases[i].at("text").text();
  const std::vector<std::string_view> views(texts.begin(), texts.end());

  for (const auto& [key, call] : {std::pair("embedding", &Encoder::embed), {"chances", &Encoder::classify}}) {
    if (cases.front().at(key).items().empty()) continue;
    const std::vector<EncodedText> together = (encoder.*call)(views);
    for (size_t i = 0; i < cases.size(); ++i) {
      const std::vector<float>& values = together.at(i).at(0).values;
      std::vector<double> got;
      std::vector<double> expected;
      for (const Field& number : cases[i].at(key).items()) {
        got.push_back(values.at(got.size()));
        expected.push_back(number.number());
      }
      if (auto result = agree({got}, {expected}, 1e-5, 0); !result)
        return result << ", in the " << key << " of text " << i;
      if ((encoder.*call)({&views[i], 1}).at(0).at(0).values != values)
        return ::testing::AssertionFailure() << "text " << i << " has other bits alone, in its " << key;
    }
  }
  return ::testing::AssertionSuccess();
}

std::optional<std::string> why_absent(const std::string& model) {
  try {
    ModelFiles::open(model).require("model.safetensors");
    return std::nullopt;
  } catch (const Error& error) {
    return error.problem();
  }
}

}  // namespace assay::testing
