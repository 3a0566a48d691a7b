#include "base/files.h"
#include "engine/formats/gguf/container.h"
#include "engine/model/model_source.h"
#include "engine/text/model_tokenizer.h"
#include "tests/base/net/fake_hub.h"
#include "tests/engine/formats/recorded_checkpoints.h"

namespace assay::testing {
namespace {

using namespace std::string_literals;

template <class T>
std::string bytes_of(T number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string text(const std::string& content) { return bytes_of<uint64_t>(content.size()) + content; }

std::string pair(const std::string& key, uint32_t type, const std::string& value) {
  return text(key) + bytes_of(type) + value;
}

std::string list(uint32_t type, const std::vector<std::string>& items) {
  std::string bytes = bytes_of(type) + bytes_of<uint64_t>(items.size());
  for (const std::string& item : items) bytes += item;
  return bytes;
}

// A file with no tensors.
std::string header(const std::vector<std::string>& pairs) {
  return "GGUF" + bytes_of<uint32_t>(3) + bytes_of<uint64_t>(0) + list(0, pairs).substr(4);
}

TEST(Gguf, OfEachFamilyScoresAsTheModelThatItWasMadeOf) {
  for (const char* family : {"llama", "qwen2", "qwen3", "gemma2", "gemma3", "phi3", "gpt2"}) {
    const RecordedCheckpoint file(family + ".gguf"s);
    EXPECT_TRUE(agree(file.loglikelihoods(), file.peer_loglikelihoods(), 1e-3)) << family;
  }
}

TEST(Gguf, BringsItsOwnTokenizerAndTemplateWhateverLiesBesideIt) {
  const RecordedCheckpoint file("llama.gguf");
  const RecordedCheckpoint original("original");
  const std::filesystem::path beside = std::filesystem::path(file.model).parent_path();
  for (const char* name : {"chat_template.jinja", "tokenizer.json", "config.json"})
    write_file_atomically(beside / name, "?");
  const ModelTokenizer own(ModelFiles::open(file.model));
  const std::string sample = "the table<|end|> é 12  \n";
  EXPECT_EQ(own.encode(sample), ModelTokenizer(ModelFiles::open(original.model)).encode(sample));
  EXPECT_EQ(own.prompt_of({{"user", "hello"}}, ""), "hello<|end|>");
  EXPECT_EQ(own.ends().at(0), 0);
  EXPECT_EQ(file.open()->identity().digests.size(), 1);
}

TEST(Gguf, HoldsSentencePieceVocabulariesToo) {
  std::vector<std::string> pieces;
  std::vector<std::string> scores;
  std::vector<std::string> types;
  for (const auto& [piece, score, type] : {std::tuple{"<unk>", 0.F, 2},
                                           {"<s>", 0.F, 3},
                                           {"<end_of_turn>", 0.F, 3},
                                           {"<0x21>", 0.F, 6},
                                           {"▁", -9.F, 1},
                                           {"a", -9.F, 1},
                                           {"b", -9.F, 1},
                                           {"▁a", -2.F, 1},
                                           {"ab", -1.F, 1}}) {
    pieces.push_back(text(piece));
    scores.push_back(bytes_of(score));
    types.push_back(bytes_of(type));
  }
  const TempFolder folder;
  const ModelTokenizer tokenizer(ModelFiles::open(
      folder.write("pieces.gguf", header({pair("tokenizer.ggml.model", 8, text("llama")),
                                          pair("tokenizer.ggml.tokens", 9, list(8, pieces)),
                                          pair("tokenizer.ggml.scores", 9, list(6, scores)),
                                          pair("tokenizer.ggml.token_type", 9, list(5, types)),
                                          pair("general.architecture", 8, text("phi3")),
                                          pair("tokenizer.ggml.bos_token_id", 4, bytes_of(1))}))));
  EXPECT_EQ(tokenizer.encode("ab a!"), (std::vector<Token>{1, 4, 8, 7, 3}));
  EXPECT_EQ(tokenizer.ends(), std::vector<Token>{2});
  EXPECT_EQ(tokenizer.encode("<end_of_turn>\n a"), (std::vector<Token>{1, 2, 7}));
}

TEST(Gguf, MendsTextThatIsNotUtf8) {
  const std::string file = header({pair("general.name", 8, text("caf\xE9!"))});
  EXPECT_EQ(Value(gguf::parse(std::as_bytes(std::span(file)), "f").metadata),
            Value(Value::Map{{"general.name", "caf\uFFFD!"}}));
}

TEST(Gguf, ComesInPartsAndFromTheHub) {
  const RecordedCheckpoint whole("llama.gguf");
  const auto part = [](int index) {
    return read_file(source_path("tests/engine/formats/checkpoints/split-0000" + std::to_string(index) +
                                 "-of-00002.gguf"));
  };
  FakeHub hub;
  const std::string commit = hub.publish(
      "owner/name", {{"f16/m-00001-of-00002.gguf", part(1)}, {"f16/m-00002-of-00002.gguf", part(2)}});
  RecordedCheckpoint split("llama.gguf");
  split.model = "owner/name/f16/m-00001-of-00002.gguf@main";
  EXPECT_EQ(split.loglikelihoods(), whole.loglikelihoods());
  EXPECT_EQ(split.open()->identity().revision, commit);
  EXPECT_EQ(split.open()->identity().digests.size(), 2);
  EXPECT_TRUE(
      refuses([] { ModelFiles::open("owner/name/f16/m-00002-of-00002.gguf"); }, {"-00001-of-00002.gguf"}));
}

TEST(Gguf, ScalesLinearlyIfItHasAFactorAndNoType) {
  const RecordedCheckpoint file("qwen2.gguf");
  file.edit("", "rope.scaling.type", "rope.scaling.gone");
  const Field scaling = ModelFiles::open(file.model).config().at("rope_scaling");
  EXPECT_EQ(scaling.at("rope_type").text(), "linear");
  EXPECT_EQ(scaling.at("factor").number(), 3);
}

TEST(Gguf, NamesWhatIsNotSupported) {
  const auto refused = [](const std::string& from, const std::string& to,
                          const std::vector<std::string>& parts) {
    const RecordedCheckpoint file("mixture.gguf");
    file.edit("", from, to);
    return refuses([&] { file.open(); }, parts);
  };
  EXPECT_TRUE(refused(text("llama"), text("mamba"), {"mixture.gguf", "mamba", "llama, qwen2, qwen3"}));
  EXPECT_TRUE(refused(text("gpt2"), text("rwkv"), {"rwkv", "gpt2, llama"}));
  EXPECT_TRUE(refused(text("gpt-2"), text("bloom"), {"bloom", "smollm"}));
  EXPECT_TRUE(refused("GGUF\3", "GGUF\1", {"version 1"}));
  EXPECT_TRUE(refused("GGUF", "ggjt", {"not a GGUF file"}));
  const std::string record =
      "0.ffn_down.weight" + bytes_of(2) + bytes_of<uint64_t>(256) + bytes_of<uint64_t>(32);
  EXPECT_TRUE(
      refused(record + bytes_of(13), record + bytes_of(23), {"down_proj", "IQ4_XS", "Q4_K, Q5_K, Q6_K"}));
}

TEST(Gguf, IsRefusedWhereverItIsCutOff) {
  const std::string whole = read_file(source_path("tests/engine/formats/checkpoints/qwen3.gguf"));
  for (size_t size = 0; size < whole.size() - 32; size += 1 + size / 20) {
    const auto parse = [&] { gguf::parse(std::as_bytes(std::span(whole).first(size)), "m.gguf"); };
    EXPECT_TRUE(refuses(parse, {"m.gguf", "cut off"})) << size;
  }
}

TEST(Gguf, SurvivesAnyDamagedByteOfItsHeader) {
  const RecordedCheckpoint file("phi3.gguf");
  const std::string whole = read_file(file.model);
  const TempFolder folder;
  size_t refusals = 0;
  for (size_t at = 0; at < whole.rfind(".weight") + 40;
       at += at < 1000 || at > whole.find("token_embd") ? 7 : 97) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(~damaged[at]);
    try {
      const ModelSource source(folder.write("damaged.gguf", damaged));
    } catch (const Error& error) {
      refusals += error.fault() == Fault::input ? 1 : 0;
    }
  }
  EXPECT_GT(refusals, 100);
}

}  // namespace
}  // namespace assay::testing
