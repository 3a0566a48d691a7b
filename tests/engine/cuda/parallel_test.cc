// Ranks as threads and as processes, replicas, and ranks that die or stall.
#include <unistd.h>

#include <csignal>

#include "tests/engine/cuda/emulated_gpu.h"

namespace assay::testing {
namespace {

std::vector<pid_t> own_children() { return children_of(::getpid()); }

class CudaRanks : public OnEmulatedGpus {
 protected:
  // Signals one rank once both are at work, and expects the next request to fail.
  void expect_failure_after(int signal, const std::vector<std::string>& message) const {
    EngineOptions options = on_gpus({0, 1}, 2, Element::bf16);
    options.rank_timeout_seconds = 4;
    {
      const std::unique_ptr<LanguageModel> model = open_builtin_model(folder / "tiny", options);
      decode_all(*model, {{{1}, 4}});
      ASSERT_EQ(own_children().size(), 2);
      ::kill(own_children().back(), signal);
      EXPECT_TRUE(fails(
          Fault::run,
          [&] {
            decode_all(*model, {{{2}, 4}});
          },
          message));
    }
    EXPECT_TRUE(own_children().empty());
  }
};

TEST_F(CudaRanks, ScoreAsLmEvalDoesWithTheSameBitsAsThreadsOrProcesses) {
  for (const char* name : {"llama", "gpt2"}) {
    const Loglikelihoods as_threads = TinyModel(name).loglikelihoods(on_gpus({0, 0}, 2));
    EXPECT_TRUE(agree(as_threads, peer_loglikelihoods(name))) << name;
    EXPECT_EQ(TinyModel(name).loglikelihoods(on_gpus({0, 1}, 2)), as_threads) << name;
  }
}

TEST_F(CudaRanks, ShareHeadsUnevenlyAmongSeveralGpusOfOneProcess) {
  EngineOptions options = on_gpus({0, 1, 2, 3}, 4);
  options.collectives = CollectivesKind::local;
  EXPECT_TRUE(agree(TinyModel().loglikelihoods(options), peer_loglikelihoods("llama")));
}

TEST_F(CudaRanks, DecodeOverNcclOnOneGpuWithMessagesOfBothSizes) {
  folder.write("tiny/config.json", R"({"model_type": "llama", "num_hidden_layers": 1, "hidden_size": 1024,
      "intermediate_size": 16, "num_attention_heads": 2, "head_dim": 32, "vocab_size": 99})");
  const std::vector<DecodeRequest> requests = {{std::vector<Token>(140, 7), 8}};
  EngineOptions options = on_gpus({0, 0}, 2);
  options.collectives = CollectivesKind::nccl;
  options.random_weights = true;
  EXPECT_EQ(
      decode_all(*open_builtin_model(folder / "tiny", options), requests),
      decode_all(*open_builtin_model(folder / "tiny", {.device = DeviceKind::cpu, .random_weights = true}),
                 requests));
}

TEST_F(CudaRanks, BecomeReplicasThatChangeNoBit) {
  const std::unique_ptr<LanguageModel> model =
      open_builtin_model(folder / "tiny", on_gpus({0, 0, 1, 1}, 2, Element::bf16));
  EXPECT_EQ(model->identity().replicas, 2);
  Loglikelihoods scores;
  for (const ScoreResult& result : score_all(*model, tiny_requests()))
    scores.push_back(result.loglikelihoods);
  EXPECT_EQ(scores, TinyModel().loglikelihoods(on_gpus({2, 2}, 2, Element::bf16)));
}

TEST_F(CudaRanks, FailTheRunWhenOneDies) { expect_failure_after(SIGKILL, {"has died", "Killed"}); }

TEST_F(CudaRanks, FailTheRunWhenOneStalls) {
  expect_failure_after(SIGSTOP, {"did not answer", "--rank-timeout of 4 s"});
}

}  // namespace
}  // namespace assay::testing
