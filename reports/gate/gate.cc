#include "reports/gate/gate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "reports/gate/disparity_check.h"
#include "reports/gate/drift_check.h"
#include "reports/gate/fidelity_check.h"
#include "reports/gate/forecast.h"
#include "reports/gate/limits.h"
#include "reports/gate/ruling.h"
#include "reports/gate/timing_check.h"

namespace assay {
namespace {

// Replaces a fixed-size test's word where the sequence's is the one that holds.
void heed_canary(Finding& finding, const Check& check, const Canary& canary) {
  const Canary::Watch* watch = canary.watch_of(check);
  const Decision sequential = watch != nullptr ? watch->decision() : Decision::inconclusive;
  finding.stopped_early = !canary.has_finished(check.suite);
  if (!finding.stopped_early &&
      (finding.decision != Decision::inconclusive || sequential == Decision::inconclusive))
    return;
  // A count that is already too high can only grow.
  if (finding.difference.worse > check.max_new_failures.value_or(SIZE_MAX)) return;

  finding.decision = sequential;
  finding.items_needed.reset();
  finding.value_bounds.reset();
  finding.bounds = watch != nullptr ? std::optional(watch->bounds()) : std::nullopt;
  if (watch == nullptr || sequential == Decision::inconclusive) {
    finding.reason = "Another check failed, so the run stopped before this one was decided.";
    return;
  }
  finding.reason = fmt::format(
      "After {} items the change is {:+.4f}, which is enough to show that it is {} the allowed {} of {}.",
      with_commas(static_cast<int64_t>(finding.difference.items)), finding.difference.delta,
      sequential == Decision::pass ? "within" : "beyond", watch->is_floor ? "drop" : "rise",
      check.max_drop.value_or(check.max_rise.value_or(0)));
}

// Without a metric's name, only items that are gone count.
size_t count_missing(const Check& check, const Metric& metric, const Pairing& pairing) {
  size_t missing = std::ranges::count_if(pairing.pairs, [&](const ItemPair& pair) {
    return !metric.name.empty() && check.covers(sliced_side(pair)) &&
           !pair.baseline->is_exempt_from(metric) &&
           (!pair.baseline->observation(metric) || !pair.candidate->observation(metric));
  });
  for (const auto* items : {&pairing.removed, &pairing.changed, &pairing.failed}) {
    // One that does not say which slice it is in may be in this one.
    missing += std::ranges::count_if(*items, [&](const ItemRecord* item) {
      return !item->is_exempt_from(metric) &&
             (check.covers(*item) || slice_of(*item, check.slice_kind) == nullptr);
    });
  }
  return missing;
}

Finding with_missing(Finding finding, const Check& check, size_t missing) {
  finding.missing = missing;
  if (missing <= check.max_missing || finding.decision == Decision::fail) return finding;
  finding.decision = Decision::inconclusive;
  finding.items_needed.reset();
  finding.reason = fmt::format(
      "{} of the baseline's items were removed, changed or left without a score, and {} may be. Run them, or "
      "make a new baseline.",
      with_commas(static_cast<int64_t>(missing)), check.max_missing);
  return finding;
}

// `check` is on the whole suite or on one slice.
Finding examine(const Check& check, const Metric& metric, const Pairing& pairing, double confidence,
                const std::function<void(Finding&)>& amend) {
  std::vector<ItemPair> pairs;
  std::ranges::copy_if(pairing.pairs, std::back_inserter(pairs),
                       [&](const ItemPair& pair) { return check.covers(sliced_side(pair)); });
  std::vector<ItemPair> own = check.min || check.max ? pairs : std::vector<ItemPair>();
  for (const ItemRecord* added : pairing.added) {
    if (check.covers(*added)) own.push_back({added, added});
  }
  Finding finding = test_limits(check, sample_of(metric, pairs), sample_of(metric, own), confidence);
  finding.slice = check.slice_value.value_or("");
  amend(finding);
  return with_missing(std::move(finding), check, count_missing(check, metric, pairing));
}

std::set<std::string> slice_values(const std::string& kind, const Metric& metric,
                                   const SuiteComparison& suite) {
  std::set<std::string> values;
  const auto add = [&](const ItemRecord& item) {
    if (const std::string* value = slice_of(item, kind); value != nullptr && !item.is_exempt_from(metric))
      values.insert(*value);
  };
  for (const ItemRecord& item : suite.baseline->items) add(item);
  for (const ItemPair& pair : suite.pairing.pairs) add(sliced_side(pair));
  return values;
}

CheckResult check_disparity(const Check& check, const Disparity& disparity, const SuiteComparison& suite,
                            const Policy& policy, const Canary* canary) {
  expect_it_can_fail(check, disparity.scale());
  size_t missing = count_missing(check, {}, suite.pairing);
  for (const Metric& metric : disparity.metrics)
    missing = std::max(missing, count_missing(check, metric, suite.pairing));
  if (disparity.kind == Disparity::Kind::flips) {
    missing += std::ranges::count_if(suite.pairing.pairs, [&](const ItemPair& pair) {
      return check.covers(*pair.candidate) && pair.candidate->decisions.empty() &&
             std::ranges::count(pair.candidate->problems, "unparsed") > 0;
    });
  }
  CheckResult result{check};
  for (const std::vector<std::string>& attribute : attributes_to_check(check, *suite.candidate)) {
    Finding finding = test_disparity(check, disparity, attribute, suite.pairing, policy.confidence);
    if (canary != nullptr) heed_canary(finding, check, *canary);
    if (check.attribute.empty()) finding.slice = attribute.front();
    result.slices.push_back(with_missing(std::move(finding), check, missing));
  }
  // Groups of other people have no twins to compare.
  const auto has_no_twins = [&](const Finding& finding) {
    return disparity.metrics.empty() && std::isnan(finding.difference.candidate);
  };
  if (!std::ranges::all_of(result.slices, has_no_twins)) std::erase_if(result.slices, has_no_twins);
  std::ranges::stable_sort(result.slices, std::greater(), [](const Finding& finding) {
    const double value = finding.difference.candidate;
    return std::pair(finding.decision, std::isnan(value)         ? HUGE_VAL
                                       : finding.lower_is_better ? value
                                                                 : -value);
  });
  result.finding = result.slices.front();
  if (result.slices.size() == 1) result.slices.clear();
  return result;
}

CheckResult check_scores(const Check& check, const Policy& policy, const Comparison& comparison,
                         const Canary* canary) {
  for (const auto& [run, role] :
       {std::pair(comparison.baseline, "baseline"), {comparison.candidate, "candidate"}}) {
    if (std::string lack = what_is_lacking(check, *run, role); !lack.empty())
      return {check, without_evidence(std::move(lack))};
  }
  const SuiteComparison& suite = *std::ranges::find(comparison.suites, check.suite, &SuiteComparison::name);
  if (const auto disparity = disparity_in(check, *suite.candidate))
    return check_disparity(check, *disparity, suite, policy, canary);
  const Metric* own = suite.baseline->find_metric(check.metric);
  const std::optional<Metric> metric = own != nullptr ? shared_metric(*own, *suite.candidate) : std::nullopt;
  if (!metric)
    return {check, without_evidence("The candidate has no metric " +
                                    excerpt(own != nullptr ? own->name : check.metric) + ".")};
  expect_it_can_fail(check, *metric);
  const auto examine_one = [&](const Check& one) {
    return examine(one, *metric, suite.pairing, confidence_for(check, policy, canary), [&](Finding& finding) {
      if (canary != nullptr) heed_canary(finding, check, *canary);
    });
  };
  CheckResult result{check, check.is_on_each_slice() ? without_evidence("The suite has no slices by " +
                                                                        excerpt(check.slice_kind) + ".")
                                                     : examine_one(check)};
  result.check.neutral = metric->neutral;
  if (!check.is_on_each_slice()) return result;

  for (Check one = check; const std::string& value : slice_values(check.slice_kind, *metric, suite)) {
    one.slice_value = value;
    result.slices.push_back(examine_one(one));
  }
  std::ranges::stable_sort(result.slices, std::greater(), [](const Finding& finding) {
    const double loss = finding.lower_is_better ? finding.difference.delta : -finding.difference.delta;
    return std::pair(finding.decision, std::isnan(loss) ? HUGE_VAL : loss);
  });
  if (!result.slices.empty()) result.finding = result.slices.front();
  return result;
}

CheckResult run_check(const Check& check, const Policy& policy, const Evidence& evidence) {
  if (check.kind == CheckKind::bench)
    return check_timings(check, evidence.baseline_timings, evidence.candidate_timings, policy.confidence);
  if (check.kind == CheckKind::fidelity)
    return {check, check_fidelity(check, evidence.fidelity, policy.confidence)};
  if (check.kind == CheckKind::drift) return {check, check_drift(check, evidence.drift, policy.confidence)};
  if (evidence.comparison == nullptr) return {check, without_evidence("There are no two runs to compare.")};
  return check_scores(check, policy, *evidence.comparison, evidence.canary);
}

}  // namespace

Verdict decide(const Policy& policy, const Evidence& evidence) {
  Verdict verdict{Decision::pass, policy.file, policy.confidence};
  for (const Check& check : policy.checks) {
    const CheckResult& result = verdict.checks.emplace_back(run_check(check, policy, evidence));
    if (!check.advisory) verdict.decision = std::max(verdict.decision, result.finding.decision);
  }
  if (evidence.canary != nullptr) verdict.canary = evidence.canary->account();
  if (const LogDrift* drift = evidence.drift; drift != nullptr && policy.has_only(CheckKind::drift)) {
    verdict.baseline.model = drift->logs[0].file;
    verdict.candidate.model = drift->logs[1].file;
  }
  if (const Comparison* comparison = evidence.comparison) {
    verdict.baseline = {comparison->baseline->model(), comparison->baseline->folder};
    verdict.candidate = {comparison->candidate->model(), comparison->candidate->folder};
  }
  return verdict;
}

}  // namespace assay
