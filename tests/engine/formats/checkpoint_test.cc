#include "base/files.h"
#include "base/json.h"
#include "engine/builtin/builtin_model.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace assay::testing {
namespace {

class Checkpoints : public ::testing::Test {
 protected:
  ::testing::AssertionResult refused(const std::vector<std::string>& parts) const {
    return refuses([&] { open_builtin_model(folder.path(), {}); }, parts);
  }

  ::testing::AssertionResult refused_with(const std::string& key, const std::string& json,
                                          const std::vector<std::string>& parts) const {
    TinyModel changed = tiny;
    set_member(changed.config, key, parse_json(json, {}));
    changed.write(folder.path());
    return refused(parts);
  }

  TempFolder folder;
  TinyModel tiny;
};

TEST_F(Checkpoints, GiveTheSameScoresInEveryTypeAndInShards) {
  for (const char* name : {"llama_biased_tied", "gpt2"}) {
    tiny = TinyModel(name);
    const auto scores = [&] { return tiny.loglikelihoods({}); };
    const auto expected = scores();
    for (const char* type : {"BF16", "F16"}) {
      tiny.type = type;
      ++tiny.shards;
      EXPECT_EQ(scores(), expected) << name << " in " << type;
    }
  }
}

TEST_F(Checkpoints, AreRefusedWhereverTheyAreCutOff) {
  tiny.write(folder.path());
  const std::string whole = read_file(folder / "model.safetensors");
  for (const size_t size : {size_t{0}, size_t{5}, size_t{100}, whole.size() / 2, whole.size() - 1}) {
    folder.write("model.safetensors", whole.substr(0, size));
    EXPECT_TRUE(refused({"model.safetensors", "cut off", "download it again"})) << size;
  }
}

TEST_F(Checkpoints, AreToldFromOtherFiles) {
  tiny.write(folder.path());
  folder.write("model.safetensors", "version https://git-lfs.github.com/spec/v1\n");
  EXPECT_TRUE(refused({"git lfs pull"}));
  folder.write("model.safetensors", "<!doctype html>");
  EXPECT_TRUE(refused({"not a safetensors file"}));
  std::filesystem::rename(folder / "model.safetensors", folder / "pytorch_model.bin");
  EXPECT_TRUE(refused({"pytorch_model.bin", "save_pretrained"}));
}

TEST_F(Checkpoints, NameAMissingShard) {
  tiny.shards = 2;
  tiny.write(folder.path());
  std::filesystem::remove(folder / "model-1.safetensors");
  EXPECT_TRUE(refused({"model-1.safetensors"}));
}

TEST_F(Checkpoints, MustFitTheirConfig) {
  EXPECT_TRUE(refused_with("intermediate_size", "73", {"gate_proj", "[72, 42]", "[73, 42]"}));
  EXPECT_TRUE(refused_with("num_hidden_layers", "3", {"no tensor", "layers.2."}));
  EXPECT_TRUE(refused_with("num_key_value_heads", "4", {"config.json:", "6 query heads"}));
}

TEST_F(Checkpoints, DrawAWarningForWeightsThatTheConfigLeavesOut) {
  const auto warnings = [&] { return logged([&] { open_builtin_model(tiny.write(folder.path()), {}); }); };
  tiny.shapes["model.layers.0.self_attn.rotary_emb.inv_freq"] = {16};
  EXPECT_EQ(warnings(), "");
  tiny.shapes["model.layers.0.self_attn.q_proj.bias"] = {192};
  EXPECT_TRUE(mentions(warnings(), {"q_proj.bias", "config.json"}));
}

TEST_F(Checkpoints, NameWhatIsNotSupported) {
  EXPECT_TRUE(refused_with("model_type", R"("mamba")", {"config.json:5", "mamba", "llama, gpt2"}));
  EXPECT_TRUE(
      refused_with("architectures", R"(["LlamaForSequenceClassification"])", {"SequenceClassification"}));
  EXPECT_TRUE(refused_with("hidden_act", R"("relu2")", {"relu2"}));
  EXPECT_TRUE(refused_with("rope_scaling", R"({"rope_type": "mrope"})", {"mrope", "yarn"}));
  EXPECT_TRUE(refused_with("partial_rotary_factor", "0.5", {"partial_rotary_factor"}));
  EXPECT_TRUE(refused_with("quantization_config", R"({"quant_method": "hqq"})", {"hqq"}));
  tiny.type = "I32";
  tiny.write(folder.path());
  EXPECT_TRUE(refused({"'I32'", "BF16"}));
}

}  // namespace
}  // namespace assay::testing
