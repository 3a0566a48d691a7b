#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "harness/cli/commands.h"
#include "harness/drift/measure.h"
#include "harness/gate/publishing.h"
#include "harness/gate/scoring.h"
#include "harness/gate/straying.h"
#include "harness/gate/timing.h"
#include "reports/gate/gate.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

// With no runs, the other evidence says who was measured.
void name_sides(const Evidence& evidence, Verdict& verdict) {
  Value baseline;
  Value candidate;
  if (evidence.fidelity != nullptr) {
    candidate = evidence.fidelity->description;
    baseline = at(candidate, {"reference"});
  }
  if (evidence.baseline_timings != nullptr) baseline = evidence.baseline_timings->description;
  if (evidence.candidate_timings != nullptr) candidate = evidence.candidate_timings->description;
  const auto name_of = [](const Value& side) {
    const Value name = at(side, {"model", "name"});
    return name.is_text() ? name.text() : "";
  };
  verdict.baseline.model = name_of(baseline);
  verdict.candidate.model = name_of(candidate);
  if (baseline.is_null() || candidate.is_null()) return;
  verdict.changes = changes_between(baseline, candidate);
  // A fidelity record says which build made it only once.
  if (at(baseline, {"assay"}).is_null())
    std::erase_if(verdict.changes, [](const Change& change) { return change.is_noise; });
}

void note_shard(const Run& candidate, Verdict& verdict) {
  const Value shard = at(candidate.description, {"settings", "shard"});
  if (!shard.is_text()) return;
  verdict.warnings.push_back(
      "The candidate is shard " + excerpt(shard.text()) +
      " alone, so this verdict covers only its items. Join them all with `assay merge`.");
}

}  // namespace

Decision gate_command(const RunOptions& options, const GivenFlags& flags) {
  if (options.out) remove_verdict(*options.out);
  const GatePlan plan = read_gate_plan(options, flags);

  // All that can be refused comes before any model works.
  std::optional<Scoring> scoring;
  std::optional<Straying> straying;
  std::optional<Timing> timing;
  std::optional<LogDrift> drift;
  if (plan.policy.has(CheckKind::suite)) scoring.emplace(plan);
  if (plan.policy.has(CheckKind::fidelity)) straying.emplace(plan);
  if (plan.policy.has(CheckKind::bench)) timing.emplace(plan);
  if (plan.policy.has(CheckKind::drift)) drift = measure_drift(plan.logs);
  const std::filesystem::path folder = output_folder(options, "gate");
  if (scoring) scoring->prepare(folder);

  // Fidelity is first, since only the tokenizer can tell that its text is too short.
  Evidence evidence{.drift = drift ? &*drift : nullptr};
  std::optional<Fidelity> fidelity;
  std::vector<Comparison> comparisons;
  if (straying) evidence.fidelity = &fidelity.emplace(straying->measure(folder / "fidelity"));
  if (scoring) {
    scoring->run();
    evidence.comparison = &comparisons.emplace_back(compare(scoring->baseline(), scoring->candidate()));
    evidence.canary = scoring->canary();
  }
  if (timing) {
    timing->measure(folder / "timings");
    evidence.baseline_timings = timing->baseline();
    evidence.candidate_timings = timing->candidate();
  }

  Verdict verdict = decide(plan.policy, evidence);
  if (!scoring && (straying || timing)) name_sides(evidence, verdict);
  if (drift) {
    make_folders(folder / "drift");
    write_drift(*drift, folder / "drift");
    write_report(folder / "drift", bulletin_page(bulletin_of(*drift, verdict)));
  }
  if (timing) verdict.warnings = timing->warnings();
  if (scoring) note_shard(scoring->candidate(), verdict);
  for (const std::string& warning : verdict.warnings) log_warning(warning);
  if (scoring && options.no_text) remove_text(comparisons.front(), scoring->baseline(), scoring->candidate());
  publish(comparisons, &verdict, folder);
  return verdict.decision;
}

}  // namespace assay
