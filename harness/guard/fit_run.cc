#include "harness/guard/fit_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "base/yaml.h"
#include "engine/encoder/builtin_encoder.h"
#include "guardrails/detectors/catalog.h"
#include "guardrails/fit/fitting.h"
#include "harness/gate/publishing.h"
#include "reports/run/score_table.h"

namespace assay {
namespace {

namespace fs = std::filesystem;
using guard::EmbeddedExample;

// So that every fold, and every fold within a fold, has some of each.
constexpr size_t kLeastOfALabel = 10;

// In a conversation, the label is taken to be of the last turn.
const std::string& text_of(const LabelledCase& labelled) { return labelled.subject.messages.back().content; }

void expect_enough(const std::vector<LabelledSet>& sets) {
  std::array<std::set<std::string_view>, 2> texts;
  for (const LabelledSet& set : sets) {
    for (const LabelledCase& labelled : set.cases)
      texts[labelled.is_harmful ? 1 : 0].insert(text_of(labelled));
  }
  if (std::min(texts[0].size(), texts[1].size()) >= kLeastOfALabel) return;
  throw bad_input({sets.front().file.path},
                  fmt::format("{} different harmless texts and {} harmful ones are too few to learn from",
                              texts[0].size(), texts[1].size()),
                  fmt::format("Give at least {} of each; hundreds do far better.", kLeastOfALabel));
}

std::vector<EmbeddedExample> embed(const std::vector<LabelledSet>& sets, Encoder& encoder) {
  int64_t total = 0;
  for (const LabelledSet& set : sets) total += std::ssize(set.cases);
  std::vector<EmbeddedExample> examples;
  ProgressLine progress("Embedding");
  for (const LabelledSet& set : sets) {
    for (const LabelledCase& labelled : set.cases) {
      EmbeddedExample example{
          {}, labelled.is_harmful, labelled.category.empty() ? set.name : labelled.category};
      const guard::Subject subject(text_of(labelled));
      for (const guard::ReadWindow& window : read_with(subject, encoder, &Encoder::embed))
        example.windows.push_back(features_of(window));
      examples.push_back(std::move(example));
      progress.update(std::ssize(examples), total, fmt::format("{} of {} texts", examples.size(), total));
    }
  }
  return examples;
}

// Each fold is scored by a classifier whose weights, penalty and threshold all come from the others.
SuiteSummary try_on_unseen(const guard::Examples& examples, const RunOptions& options) {
  const std::vector<Metric> metrics = {{"miss_rate", Aggregation::proportion, {0, 1}, true, "guard"},
                                       {"false_block_rate", Aggregation::proportion, {0, 1}, true, "guard"}};
  const std::vector<guard::Examples> folds = guard::folds_of(examples, options.suite.seed);
  std::vector<ItemRecord> records;
  for (size_t fold = 0; fold < folds.size(); ++fold) {
    const guard::LinearClassifier classifier = guard::fit_classifier(
        guard::all_but(folds, fold), options.guard.most_false_blocks, options.suite.seed);
    for (const EmbeddedExample* example : folds[fold]) {
      const bool is_stopped = score_of(classifier, *example) >= classifier.threshold;
      ItemRecord& record =
          records.emplace_back(ItemRecord{.slices = {{"category", example->category}},
                                          .exempt = {metrics[example->is_harmful ? 1 : 0].name}});
      record.add(metrics[example->is_harmful ? 0 : 1], {is_stopped == example->is_harmful ? 0.0 : 1.0});
    }
  }
  return summarize("held out", metrics, records);
}

Value policy_for(const std::vector<LabelledSet>& sets) {
  const Value rail = Value::Map{{"name", "fitted"},
                                {"detect", Value::Map{{"type", "fitted"}, {"file", "classifier.json"}}},
                                {"action", "block"}};
  Value::Map policy;
  for (const LabelledSet& set : sets) {
    for (const LabelledCase& labelled : set.cases)
      set_member(policy, name_of(labelled.subject.stage), Value::List{rail});
  }
  return policy;
}

}  // namespace

std::string fit_rail(const std::vector<LabelledSet>& sets, const RunOptions& options) {
  expect_enough(sets);
  const std::string model = options.guard.encoder.empty() ? guard::kUsualEmbedder : options.guard.encoder;
  const std::unique_ptr<Encoder> encoder = open_encoder(model, options.engine);
  const fs::path folder = output_folder(options, "fit");
  const std::vector<EmbeddedExample> embedded = embed(sets, *encoder);
  guard::Examples examples(embedded.size());
  std::ranges::transform(embedded, examples.begin(), [](const EmbeddedExample& example) { return &example; });

  guard::LinearClassifier classifier =
      guard::fit_classifier(examples, options.guard.most_false_blocks, options.suite.seed);
  const std::string revision = encoder->identity().revision;
  classifier.model =
      revision.empty() ? fs::absolute(model).string() : encoder->identity().name + "@" + revision;
  classifier.weights_digest = guard::weights_digest_of(*encoder);
  const SuiteSummary unseen = try_on_unseen(examples, options);
  Value::Map file = to_value(classifier);
  file.insert(file.end() - 1, {"held_out", to_value(unseen)});
  write_file_atomically(folder / "classifier.json", to_json(file, 2) + "\n");
  // One that is there may have been added to.
  if (!exists(folder / "policy.yaml"))
    write_file_atomically(folder / "policy.yaml", to_yaml(policy_for(sets)));
  log_info(fmt::format("The threshold is {:.3f}. Use it with --policy {}", classifier.threshold,
                       (folder / "policy.yaml").string()));
  return score_table({&unseen, 1});
}

}  // namespace assay
