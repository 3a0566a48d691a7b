// Quantized checkpoints and adapters, beside what the tools that wrote them make of them.
#include <fmt/core.h>

#include "base/files.h"
#include "base/thread_pool.h"
#include "engine/model/model_source.h"
#include "tests/engine/formats/recorded_checkpoints.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

TEST(ShippedWeights, ScoreAsTheirToolsDecodeThemOnOneRankOrTwo) {
  for (const char* name :
       {"gptq", "gptq_reordered", "gptq_v2_8_bits", "awq", "w4a16", "w3a16", "mixture.gguf"}) {
    const RecordedCheckpoint checkpoint(name);
    for (const size_t ranks : {1, 2}) {
      EXPECT_TRUE(agree(checkpoint.loglikelihoods({.tensor_parallel = ranks}),
                        checkpoint.peer_loglikelihoods(), 1e-3))
          << name << " on " << ranks;
    }
  }
}

TEST(ShippedWeights, StayCodesWhereAProductTakesThemAndAreMarkedElsewhere) {
  using enum Element;
  for (const auto& [name, precision, bits, is_native] : {std::tuple{"gptq", f16, 4.75, false},
                                                         {"awq", f16, 4.75, false},
                                                         {"w4a16", bf16, 4.75, false},
                                                         {"awq", f32, 16.0, false},
                                                         {"gptq_reordered", f16, 16.0, false},
                                                         {"w8a8", f32, 8.5, true},
                                                         {"fp8_static", f32, 8.5, false}}) {
    const RecordedCheckpoint checkpoint(name);
    const ModelIdentity identity = checkpoint.open({.precision = precision})->identity();
    EXPECT_EQ(identity.bits_per_weight, bits) << name;
    EXPECT_EQ(identity.native_speed, is_native) << name;
    // Made-up weights stand in for the real ones in a sweep's plan, and in the budget before a download.
    EXPECT_EQ(checkpoint.open({.precision = precision, .random_weights = true})->identity().bits_per_weight,
              bits)
        << name;
  }
}

TEST(ShippedWeights, AreTheSameAsCodesAndDecoded) {
  for (const char* name : {"gptq", "awq", "w4a16", "w3a16"}) {
    const RecordedCheckpoint checkpoint(name);
    ModelSource source(checkpoint.model, "", Element::bf16);
    source.open_checkpoint();
    ThreadPool pool(1);
    const MatrixSource matrix = shard_of(source.whole(), 1, 2).weights.layers[0].mlp_in;
    const QuantizedMatrix codes = matrix.narrowing.value().produce(pool);
    size_t differing = 0;
    for (size_t output = 0; const TensorView& row : matrix.rows()) {
      for (size_t input = 0; input < row.columns; ++input)
        differing +=
            row.at(0, input) != widen(narrow(codes.weight(output, input), row.element), row.element) ? 1 : 0;
      ++output;
    }
    EXPECT_EQ(differing, 0) << name;
  }
}

TEST(ShippedWeights, AreAllUsed) {
  for (const char* name : {"gptq", "awq", "w4a16", "fp8_static", "fp8_blocks", "phi3.gguf", "lora_embedding"})
    EXPECT_EQ(logged([&] { RecordedCheckpoint(name).open(); }), "") << name;
}

TEST(ShippedWeights, CanBeQuantizedAnew) {
  const RecordedCheckpoint checkpoint("gptq_reordered");
  Loglikelihoods scores;
  const auto score = [&] { scores = checkpoint.loglikelihoods({.quantization = {.code = Code::int8}}); };
  EXPECT_TRUE(mentions(logged(score), {"quantized already"}));
  EXPECT_TRUE(agree(scores, checkpoint.peer_loglikelihoods(), 0.5));
  EXPECT_FALSE(agree(scores, checkpoint.peer_loglikelihoods(), 1e-3));
}

// With their inputs left wide, the 8-bit ones would stray less than half as far.
TEST(ShippedActivations, StrayAsFarAsInTheirTools) {
  for (const char* name : {"w8a8", "w4a8", "fp8_dynamic", "fp8_static", "fp8_blocks"}) {
    const RecordedCheckpoint checkpoint(name);
    EXPECT_NEAR(checkpoint.mean_kl() / checkpoint.peer_mean_kl(), 1, 0.15) << name;
  }
}

// Their tools have the same scales as we do, where for int8 they divide by 127.5.
TEST(ShippedActivations, InFp8AreRoundedAsTheirToolsRoundThem) {
  for (const char* name : {"fp8_dynamic", "fp8_static", "fp8_blocks"}) {
    const RecordedCheckpoint checkpoint(name);
    const std::vector<double> got = checkpoint.loglikelihoods().at(0);
    const std::vector<double> expected = checkpoint.peer_loglikelihoods().at(0);
    // The third text is long enough for a last bit to move some number to the next code.
    EXPECT_TRUE(agree({{got[0], got[1]}}, {{expected[0], expected[1]}}, 1e-3)) << name;
    EXPECT_NEAR(got[2], expected[2], 0.2) << name;
    EXPECT_EQ(checkpoint.loglikelihoods(), checkpoint.loglikelihoods({.threads = 1, .batch_tokens = 7}))
        << name;
  }
  // The ranks' shares begin with a run of inputs, so they code them as one rank does.
  const RecordedCheckpoint blocks("fp8_blocks");
  EXPECT_TRUE(agree(blocks.loglikelihoods({.tensor_parallel = 2}), blocks.peer_loglikelihoods(), 0.02));
}

TEST(Adapters, ScoreAsPeftDoesOnOneRankOrTwo) {
  for (const char* name :
       {"lora", "lora_patterns", "lora_dora", "lora_embedding", "lora_head", "lora_gpt2"}) {
    const RecordedCheckpoint adapted(name);
    for (const size_t ranks : {1, 2}) {
      EXPECT_TRUE(
          agree(adapted.loglikelihoods({.tensor_parallel = ranks}), adapted.peer_loglikelihoods(), 1e-3))
          << name << " on " << ranks;
    }
  }
}

TEST(Adapters, GoOnQuantizedWeightsButNotOnQuantizedActivations) {
  RecordedCheckpoint adapted("lora");
  const RecordedCheckpoint weights("gptq_v2_8_bits");
  adapted.model = weights.model;
  // The adapter moves these scores by up to 2.
  EXPECT_TRUE(agree(adapted.loglikelihoods(), adapted.peer_loglikelihoods(), 0.5));
  const RecordedCheckpoint activations("w8a8");
  adapted.model = activations.model;
  EXPECT_TRUE(refuses([&] { adapted.open(); }, {"--adapter", "activations"}));
}

TEST(Adapters, DrawAWarningForATemplateOfTheirOwn) {
  const RecordedCheckpoint adapted("lora");
  write_file_atomically(adapted.adapter + "/chat_template.jinja", "{{ messages }}");
  EXPECT_TRUE(mentions(logged([&] { adapted.open(); }), {"chat template of its own"}));
  write_file_atomically(adapted.model + "/chat_template.jinja", "{{ messages }}");
  EXPECT_EQ(logged([&] { adapted.open(); }), "");
}

TEST(Adapters, MustFitTheModel) {
  RecordedCheckpoint adapted("lora");
  const TempFolder folder;
  adapted.model = TinyModel().write(folder / "llama");
  EXPECT_TRUE(
      refuses([&] { adapted.open(); }, {"adapter_model.safetensors", "lora_A", "[4, 42]", "trained on"}));
  adapted.model = TinyModel("gpt2").write(folder / "gpt2");
  EXPECT_TRUE(refuses([&] { adapted.open(); }, {"4 of the adapter's tensors", "q_proj"}));
  EXPECT_TRUE(refuses([&] { open_builtin_model(adapted.adapter, {}); }, {"--adapter"}));
}

struct Edit {
  const char* checkpoint;
  const char* text;
  const char* replacement;
  std::vector<std::string> message;
};

TEST(ShippedSettings, AreRefusedByNameWhereTheyWouldNotBeHonoured) {
  const std::vector<Edit> edits = {
      {"awq",
       R"("awq")",
       R"("bitsandbytes")",
       {"config.json:", "bitsandbytes", "gptq, awq, compressed-tensors, fp8"}},
      {"awq", R"("gemm")", R"("gemv")", {"gemv", "gemm"}},
      {"awq", "quantization_config", "other", {"is quantized", "quantization_config"}},
      {"gptq", R"("bits": 4)", R"("bits": 3)", {"3", "2, 4, 8"}},
      {"gptq", R"(format": "gptq")", R"(format": "marlin")", {"marlin", "gptq_v2"}},
      {"w4a16", R"("pack-quantized")", R"("nvfp4-pack-quantized")", {"nvfp4", "int-quantized"}},
      {"w4a16", R"("group_size": 32)", R"("group_size": 16)", {"weight_scale", "[64, 2]", "[64, 4]"}},
      {"w8a8", R"("symmetric": true)", R"("symmetric": false)", {"zero point"}},
      {"w8a8",
       R"("kv_cache_scheme": null)",
       R"("kv_cache_scheme": {"num_bits": 8})",
       {"kv_cache_scheme", "--kv-cache"}},
      {"w8a8",
       R"("transform_config": {})",
       R"("transform_config": {"config_groups": {}})",
       {"transform_config"}},
      {"fp8_blocks", R"("scale_fmt")", R"("kv_cache_scheme")", {"kv_cache_scheme"}},
      {"fp8_blocks", R"("dynamic")", R"("static")", {"input_scale"}},
      {"fp8_blocks", R"("float")", R"("ue8m0")", {"ue8m0"}},
      {"lora", R"("LORA")", R"("IA3")", {"adapter_config.json:", "IA3", "LORA"}},
      {"lora", R"("lora_bias": false)", R"("lora_bias": true)", {"lora_bias", "use_rslora"}},
      {"lora", R"("layer_replication": null)", R"("layer_replication": [[0, 1]])", {"layer_replication"}},
      {"lora", R"("revision": null)", R"("use_what_comes_next": true)", {"use_what_comes_next", "use_dora"}},
      {"lora", R"("init_lora_weights": true)", R"("init_lora_weights": "pissa")", {"pissa"}},
  };
  for (const auto& [name, text, replacement, message] : edits) {
    const RecordedCheckpoint checkpoint(name);
    checkpoint.edit(checkpoint.adapter.empty() ? "config.json" : "adapter_config.json", text, replacement);
    EXPECT_TRUE(refuses([&] { checkpoint.open(); }, message)) << replacement;
  }
}

TEST(ShippedSettings, GiveEachModuleTheGroupThatNamesItMostClosely) {
  const RecordedCheckpoint checkpoint("w4a16");
  checkpoint.edit("config.json", R"("Linear")", R"("re:.*_proj$")");
  checkpoint.edit("config.json", "quantization_config", "compression_config");
  checkpoint.edit("config.json", R"("group_0")",
                  R"("all": {"targets": ["Linear"], "weights": {"num_bits": 8}}, "some")");
  EXPECT_TRUE(agree(checkpoint.loglikelihoods(), checkpoint.peer_loglikelihoods(), 1e-3));
}

using ShippedCommands = ProgramTest;

TEST_F(ShippedCommands, RecordTheAdapterAndTheFormat) {
  const RecordedCheckpoint adapted("lora");
  const RecordedCheckpoint quantized("gptq");
  folder.write("quiz.csv", "question,A,B,answer\nWhich?,this,that,A\nOr?,one,two,B\n");
  const std::string plain = fmt::format("run --suite quiz.csv --model {} --out ", quantized.model);
  done(plain + "base");
  done(plain + "tuned --adapter " + adapted.adapter);
  const Field run = summary("tuned");
  EXPECT_EQ(run.at("settings").at("checkpoint_format").text(), "gptq");
  EXPECT_EQ(run.at("settings").at("adapter").text(), adapted.adapter);
  EXPECT_TRUE(run.at("model").at("digests").find("adapter_model.safetensors"));
  EXPECT_NE(journal("base"), journal("tuned"));
  EXPECT_TRUE(mentions(read_file(folder / "tuned/report.html"), {"--adapter"}));
  EXPECT_TRUE(mentions(done("compare base tuned --out compared").out, {"adapter"}));
  EXPECT_EQ(assay(plain + "tuned").exit_code, 2);
  EXPECT_TRUE(
      refused("run --suite quiz.csv --model http://localhost:1/v1 --adapter tuned", {"--adapter", "server"}));
}

TEST_F(ShippedCommands, MeasureAFileAgainstItsOriginal) {
  const RecordedCheckpoint original("original");
  const RecordedCheckpoint quantized("fp8_static");
  const std::string command = fmt::format("fidelity --model {} --text {} --limit 4 --out f", quantized.model,
                                          source_path("examples/prose.txt").string());
  EXPECT_TRUE(mentions(assay(command).err, {"held to itself", "--reference"}));
  done(command + " --reference " + original.model);
  EXPECT_NEAR(read_json_file(folder / "f/fidelity.json").at("kl_mean").number(), quantized.peer_mean_kl(),
              1e-4);
}

TEST_F(ShippedCommands, SweepFilesAndAdaptersAndKnowThemAgain) {
  const RecordedCheckpoint adapted("lora");
  const RecordedCheckpoint quantized("awq");
  folder.write(
      "sweep.yaml",
      fmt::format(
          "models: [{}, {{model: {}, adapter: {}}}]\nfidelity: {{text: {}, limit: 2, reference: {}}}\n",
          quantized.model, adapted.model, adapted.adapter, source_path("examples/prose.txt").string(),
          adapted.model));
  done("sweep sweep.yaml --out swept");
  done("sweep sweep.yaml --out swept");
  adapted.edit("adapter_config.json", R"("lora_alpha": 16)", R"("lora_alpha": 17)");
  EXPECT_TRUE(mentions(assay("sweep sweep.yaml --out swept").err, {"adapter_config.json", "has changed"}));
}

}  // namespace
}  // namespace assay::testing
