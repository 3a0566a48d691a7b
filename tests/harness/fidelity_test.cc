#include <cmath>

#include "base/files.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

class FidelityCommand : public ProgramTest {
 protected:
  FidelityCommand() { folder.write("prose.txt", read_file(source_path("examples/prose.txt"))); }

  Field measured(const std::string& flags) const {
    done("fidelity --out f " + flags);
    return read_json_file(folder / "f/fidelity.json");
  }

  ScopedVariable cache{"ASSAY_CACHE", folder / "cache"};
  std::string tiny = "--model tiny --text prose.txt --limit 3 ";
};

TEST_F(FidelityCommand, FindsNothingBetweenAModelAndItselfButClaimsNoCertainty) {
  const Field file = measured(tiny + "--precision fp32");
  EXPECT_EQ(file.at("kl_mean").number(), 0);
  EXPECT_EQ(file.at("perplexity_ratio").number(), 1);
  EXPECT_EQ(file.at("top1_agreement").number(), 1);
  // The second half of each window of 96, less its last token.
  ASSERT_EQ(file.at("positions").integer(), 3 * 47);
  EXPECT_NEAR(numbers(file.at("ci95").at("top1_agreement"))[0], std::pow(0.025, 1.0 / (3 * 47)), 1e-9);
  EXPECT_TRUE(exists(folder / "f/report.html"));
}

TEST_F(FidelityCommand, FewerBitsStrayFurtherOnAnyRanks) {
  const auto kl = [&](const std::string& flags) { return measured(tiny + flags).at("kl_mean").number(); };
  const double int4 = kl("--precision int4");
  EXPECT_LT(10 * kl("--precision int8"), int4);
  EXPECT_NEAR(kl("--precision int4 --tp 2 --batch-tokens 20"), int4, int4 / 100);
}

TEST_F(FidelityCommand, TheLayerThatTheScanFindsWorstIsKeptWide) {
  const std::string flags = "--model tiny --text prose.txt --limit 2 --precision int4 ";
  const std::vector<double> layers = numbers(measured(flags + "--scan").at("layers"));
  ASSERT_EQ(layers.size(), 2);
  const size_t worst = layers[1] > layers[0] ? 1 : 0;
  const Field mixed = measured(flags + "--keep-wide 1 --calibration prose.txt");
  EXPECT_EQ(numbers(mixed.at("settings").at("wide_layers")), std::vector{static_cast<double>(worst)});
  // What is left is the other layer's, and the little that the int8 head adds.
  EXPECT_NEAR(mixed.at("kl_mean").number(), layers[1 - worst], layers[1 - worst] / 10);
}

TEST_F(FidelityCommand, RefusesWhatItCannotMeasure) {
  EXPECT_TRUE(refused("fidelity --model tiny --precision int8", {"--text"}));
  EXPECT_TRUE(refused("fidelity " + tiny + "--scan", {"--scan", "--precision"}));
  EXPECT_TRUE(refused("fidelity --model tiny --text absent.txt --precision int8", {"absent.txt"}));
}

// The perplexity is llama.cpp's, whose Q8_0 has a KL of 0.0037 here.
TEST_F(FidelityCommand, Int8KeepsARealModelClose) {
  SKIP_WITHOUT_SHARED();
  create_symlink(absolute(shared_path("data/wikitext2/wiki.test.raw")), folder / "wiki.txt");
  const Field file =
      measured("--model HuggingFaceTB/SmolLM2-135M-Instruct --precision int8 --text wiki.txt --limit 8");
  EXPECT_NEAR(file.at("reference_perplexity").number(), 18.96, 0.01);
  EXPECT_LE(file.at("kl_mean").number(), 0.006);
}

}  // namespace
}  // namespace assay::testing
