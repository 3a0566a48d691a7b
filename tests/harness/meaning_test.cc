// The scorers that use an encoder, through the program.
#include <algorithm>
#include <numeric>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "tests/engine/encoder/slow_encoder.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

using Texts = std::vector<std::string>;

double cosine(const Doubles& a, const Doubles& b) {
  const Doubles unit = of_unit_length(a);
  return std::inner_product(unit.begin(), unit.end(), of_unit_length(b).begin(), 0.0);
}

// The mean, over a text's own tokens, of the cosine with the nearest in the other.
double coverage(const DoubleRows& text, const DoubleRows& other) {
  double sum = 0;
  for (const Doubles& token : std::span(text).subspan(1, text.size() - 2)) {
    double nearest = 0;
    for (const Doubles& candidate : other) nearest = std::max(nearest, cosine(token, candidate));
    sum += nearest;
  }
  return sum / static_cast<double>(text.size() - 2);
}

class Meaning : public ProgramTest {
 protected:
  Meaning() { tiny.write(folder / "suite/small"); }

  // An item for each answer.
  void write_suite(const std::string& metrics, const Texts& answers = {"a cat"},
                   const std::vector<Texts>& targets = {{"the cat"}}) const {
    std::string rows;
    std::string outputs;
    for (size_t id = 0; id < answers.size(); ++id) {
      rows += to_json(Value::Map{{"n", id}, {"targets", Value::list_of(targets.at(id))}}) + "\n";
      outputs += to_json(Value::Map{{"id", id}, {"outputs", Value::List{answers[id]}}}) + "\n";
    }
    folder.write("suite/rows.jsonl", rows);
    folder.write("outputs.jsonl", outputs);
    folder.write("suite/s.yaml",
                 "type: generation\ndata: rows.jsonl\nprompt: '{{ n }}'\ntarget: '{{ targets }}'\n"
                 "max_tokens: 4\nmetrics: " +
                     metrics);
  }

  double score(size_t item, const std::string& metric) const {
    return json_lines(journal("r")).at(item).at("scores").at(metric).number();
  }

  const std::string run = "run --suite suite/s.yaml --outputs outputs.jsonl";
  TinyEncoder tiny{"roberta"};
};

TEST_F(Meaning, BertScoreTakesEachMeasureFromItsBestReference) {
  const Texts targets = {"the cat", "the cat sat by a big dog"};
  write_suite("[{scorer: bertscore, model: small, layer: 1}]", {"the cat sat\n", " ", "the cat"},
              {targets, targets, targets});
  done(run + " --out r");

  SlowEncoder twin(tiny, folder / "suite/small");
  const DoubleRows answer = twin.states(" the cat sat", 1);
  Doubles precisions;
  Doubles recalls;
  Doubles means;
  for (const std::string& target : targets) {
    const DoubleRows reference = twin.states(" " + target, 1);
    precisions.push_back(coverage(answer, reference));
    recalls.push_back(coverage(reference, answer));
    means.push_back(2 / (1 / precisions.back() + 1 / recalls.back()));
  }
  EXPECT_NEAR(score(0, "bertscore_precision"), precisions[1], 1e-6);
  EXPECT_NEAR(score(0, "bertscore_recall"), recalls[0], 1e-6);
  EXPECT_NEAR(score(0, "bertscore"), std::ranges::max(means), 1e-6);
  for (const char* metric : {"bertscore", "bertscore_precision", "bertscore_recall"}) {
    EXPECT_EQ(score(1, metric), 0);
    EXPECT_NEAR(score(2, metric), 1, 1e-6);
  }
}

TEST_F(Meaning, SimilarityIsTheCosineWithTheNearestReference) {
  write_suite("[{scorer: similarity, model: small}]", {" the cat sat"}, {{"x", "the cat", "a dog"}});
  done(run + " --out r");
  SlowEncoder twin(tiny, folder / "suite/small");
  EXPECT_NEAR(score(0, "similarity"), cosine(twin.embedding("the cat sat"), twin.embedding("the cat")), 1e-6);
}

TEST_F(Meaning, AnotherEncoderIsNeitherResumedNorCompared) {
  write_suite("[{scorer: similarity, model: small}, {scorer: bertscore, model: small, layer: 2}]");
  const std::string generating = "run --suite suite/s.yaml --model tiny --precision int8 --tp 2 --out ";
  done(generating + "r");
  EXPECT_EQ(to_json(summary("r").at("encoders").value()), R"([{"name":"suite/small","revision":null}])");
  done(run + " --out same");
  done("compare r same --out c");

  set_member(tiny.model.config, "layer_norm_eps", 0.1);
  tiny.write(folder / "suite/small");
  EXPECT_TRUE(refused(generating + "r", {"encoder_files"}));
  done(run + " --out other");
  EXPECT_TRUE(refused("compare r other --out d", {"encoders' files"}));
}

TEST_F(Meaning, MistakesAreFoundBeforeTheModelIsOpened) {
  const auto refused_with = [&](const std::string& entry, const Texts& parts) {
    write_suite("[" + entry + "]");
    return refused("run --suite suite/s.yaml --model ./absent", parts);
  };
  EXPECT_TRUE(refused_with("{scorer: bertscore, model: small}", {"s.yaml:6", "needs 'layer'"}));
  EXPECT_TRUE(refused_with("{scorer: bertscore, model: small, layer: 3}", {"s.yaml:6", "0 to 2"}));
  EXPECT_TRUE(refused_with("{scorer: similarity, model: tiny}", {"llama", "roberta"}));
  EXPECT_TRUE(refused_with("{scorer: similarity, layer: 1}", {"s.yaml:6", "layer"}));
}

TEST_F(Meaning, BertScoreOfWmt22IsThePeers) {
  SKIP_WITHOUT_SHARED();
  SKIP_WITHOUT_MODEL("distilbert/distilbert-base-uncased");
  const std::vector<Field> peer = json_lines(read_file(shared_path("reference/bertscore_wmt22.jsonl")));
  const auto lines_of = [](const std::string& name) {
    return split(read_file(shared_path("data/wmt22/generaltest2022.de-en." + name + ".en")), '\n');
  };
  Texts answers = lines_of("hyp.Online-A");
  answers.resize(peer.size());
  std::vector<Texts> targets;
  for (const std::string& line : lines_of("ref.A")) targets.push_back({line});
  write_suite("[bertscore]", answers, targets);
  done(run + " --out r");

  const std::vector<Field> items = json_lines(journal("r"));
  ASSERT_FALSE(peer.empty());
  for (size_t i = 0; i < peer.size(); ++i) {
    const Field ours = items.at(i).at("scores");
    EXPECT_NEAR(ours.at("bertscore").number(), peer[i].at("f1").number(), 1e-4) << i;
    for (const std::string measure : {"precision", "recall"})
      EXPECT_NEAR(ours.at("bertscore_" + measure).number(), peer[i].at(measure).number(), 1e-4) << i;
  }
}

}  // namespace
}  // namespace assay::testing
