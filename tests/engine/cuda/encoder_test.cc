// Encoders on one emulated GPU.
#include "engine/encoder/builtin_encoder.h"
#include "tests/engine/cuda/emulated_gpu.h"
#include "tests/engine/encoder/slow_encoder.h"

namespace assay::testing {
namespace {

class CudaEncoder : public OnEmulatedGpus {
 protected:
  // The last fills a window, which RoBERTa's positions then run past.
  const std::vector<std::string_view> texts = {"the cat sat.", "", "a <pad> b",
                                               "a.b.c.d.e.f.g.h.i.j.k.l.m.n.o.p.q.r.s."};
};

TEST_F(CudaEncoder, ComputesInFp32WithTheSameBitsInAnyBatch) {
  const TinyEncoder tiny("roberta", EncoderHead::sequence);
  const auto encoder = open_encoder(tiny.write(folder / "e"), on_gpus({1, 2}, 2, Element::bf16));
  EXPECT_GT(tally.device_bytes, 0);
  SlowEncoder twin(tiny, folder / "e");
  const std::vector<EncodedText> chances = encoder->classify(texts);
  const std::vector<EncodedText> embeddings = encoder->embed(texts);
  for (size_t i = 0; i < texts.size(); ++i) {
    EXPECT_TRUE(near(chances[i].at(0).values, softmax(twin.sequence_logits(texts[i])))) << texts[i];
    EXPECT_TRUE(near(embeddings[i].at(0).values, twin.embedding(texts[i]))) << texts[i];
    EXPECT_EQ(encoder->classify({&texts[i], 1})[0][0].values, chances[i][0].values) << texts[i];
    EXPECT_EQ(encoder->embed({&texts[i], 1})[0][0].values, embeddings[i][0].values) << texts[i];
  }
}

TEST_F(CudaEncoder, FindsTheCpusEntitiesAndGivesAllItsMemoryBack) {
  const std::string model = TinyEncoder("distilbert", EncoderHead::token).write(folder / "e");
  const auto expected = open_encoder(model, {.device = DeviceKind::cpu})->find_entities(texts).back();
  const auto got = open_encoder(model, on_gpus({0}))->find_entities(texts).back();
  ASSERT_FALSE(expected.empty());
  ASSERT_EQ(got.size(), expected.size());
  for (size_t i = 0; i < got.size(); ++i) {
    EXPECT_EQ(std::pair(got[i].begin, got[i].end), std::pair(expected[i].begin, expected[i].end));
    EXPECT_NEAR(got[i].score, expected[i].score, 1e-5);
  }
  EXPECT_EQ(tally.device_bytes, 0);
}

TEST_F(CudaEncoder, IsTransformersXlmRobertaAndDeberta) {
  for (const char* name : {"xlm_roberta", "deberta_v3"}) {
    const auto encoder = open_encoder(TinyModel(name).write(folder / name), on_gpus({0}));
    EXPECT_TRUE(encodes_as_transformers_does(*encoder, name)) << name;
  }
}

TEST_F(CudaEncoder, IsStoppedByTheSelfCheck) {
  settings.transposes_weights = true;
  settings.for_many_rows = settings.for_few_rows = {emulator::Algorithm::forwards};
  EXPECT_TRUE(fails(Fault::run, [&] { open_encoder(TinyEncoder().write(folder / "e"), on_gpus({0})); },
                    {"self-check failed", "'multiply' in fp32"}));
}

}  // namespace
}  // namespace assay::testing
