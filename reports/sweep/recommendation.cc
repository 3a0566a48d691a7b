#include "reports/sweep/recommendation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "reports/gate/gate.h"
#include "reports/load/figures.h"

namespace assay {
namespace {

using Results = std::span<const CellResults>;

// Timings of one cell differ by about this much from one measurement to the next.
constexpr double kNearTie = 1.05;

std::optional<size_t> find_baseline(const Sweep& sweep) {
  const auto found = std::ranges::find_if(sweep.cells, [&](const Cell& cell) {
    return cell.state == CellState::done && (sweep.baseline.empty() || cell.name == sweep.baseline);
  });
  return found == sweep.cells.end() ? std::nullopt : std::optional<size_t>(found - sweep.cells.begin());
}

std::optional<double> usable_throughput(const LoadPoint& point) {
  if (std::ranges::any_of(point.timings, &RequestTiming::failed)) return std::nullopt;
  if (point.load.slo.has_limits() && !meets_slo(point)) return std::nullopt;
  return figure_of(point, "output_tokens_per_s");
}

// Costs compare only under one load. This is the one, of that name if there is one, that any cell served
// fastest.
const Load* load_for_costs(Results results, const std::string& name) {
  const LoadPoint* best = nullptr;
  for (const CellResults& each : results) {
    if (!each.bench) continue;
    for (const LoadPoint& point : each.bench->points) {
      if (!name.empty() && point.load.name != name) continue;
      if (best == nullptr || usable_throughput(point) > usable_throughput(*best)) best = &point;
    }
  }
  return best != nullptr ? &best->load : nullptr;
}

Assessment cost_of(const CellResults& results, const Load* load) {
  if (!results.bench || load == nullptr) return {};
  const auto shape = [](const Load& of) {
    return std::tie(of.name, of.prompt_tokens, of.output_tokens, of.prompts, of.shared_prefix);
  };
  std::optional<double> best;
  for (const LoadPoint& point : results.bench->points) {
    if (shape(point.load) == shape(*load)) best = std::max(best, usable_throughput(point));
  }
  if (!best || *best <= 0) return {};
  Assessment assessment{best, 1000 * static_cast<double>(results.cell.devices) / *best};
  if (const auto price = results.cell.price_per_hour)
    assessment.cost_per_million_output_tokens = *price / 3600 / *best * 1e6;
  return assessment;
}

// The baseline is no worse than itself, though no sample could prove it. Limits on its own values still hold.
Policy absolute_part(Policy policy) {
  for (Check& check : policy.checks) {
    check.max_drop = check.max_rise = check.max_ratio = check.min_ratio = std::nullopt;
    check.max_new_failures.reset();
  }
  std::erase_if(policy.checks, [](const Check& check) { return !check.min && !check.max; });
  return policy;
}

template <class T>
const T* address_of(const std::optional<T>& part) {
  return part ? &*part : nullptr;
}

std::vector<Objection> objections_to(const CellResults& candidate, const CellResults& baseline,
                                     const Policy& policy) {
  std::optional<Comparison> comparison;
  try {
    if (baseline.run && candidate.run) comparison = compare(*baseline.run, *candidate.run);
  } catch (const Error& error) {
    // Merged sweeps may have asked in different ways.
    return {{"scores", Decision::inconclusive, "They cannot be compared: " + error.problem() + "."}};
  }
  const Verdict verdict = decide(&candidate == &baseline ? absolute_part(policy) : policy,
                                 {.comparison = address_of(comparison),
                                  .fidelity = address_of(candidate.fidelity),
                                  .baseline_timings = address_of(baseline.bench),
                                  .candidate_timings = address_of(candidate.bench)});
  std::vector<Objection> objections;
  for (const CheckResult& result : verdict.checks) {
    if (!result.check.advisory && result.finding.decision != Decision::pass)
      objections.push_back({result.check.name(), result.finding.decision, result.finding.reason});
  }
  std::ranges::stable_sort(objections, std::greater(), &Objection::decision);
  return objections;
}

void judge(Assessment& assessment, const CellResults& candidate, const CellResults& baseline,
           const Policy& policy) {
  std::vector<Objection>& objections = assessment.objections;
  objections = objections_to(candidate, baseline, policy);
  assessment.decision = objections.empty() ? Decision::pass : objections.front().decision;
  if (!candidate.has_native_speed()) {
    objections.push_back(
        {"speed", Decision::inconclusive,
         "This device only imitates the precision, so its timings say nothing of its cost."});
  } else if (!assessment.output_tokens_per_s) {
    objections.push_back({"speed", Decision::inconclusive,
                          "It has no cost: it did not serve the load for costs, or not without errors and "
                          "within the SLO."});
  }
}

// Infinite if it is not known.
double cost_in(const Recommendation& advice, size_t cell) {
  const Assessment& assessment = advice.cells[cell];
  return (advice.goes_by_price ? assessment.cost_per_million_output_tokens : assessment.device_ms_per_token)
      .value_or(HUGE_VAL);
}

std::vector<size_t> judged_by_cost(const Recommendation& advice) {
  std::vector<size_t> order;
  for (size_t i = 0; i < advice.cells.size(); ++i) {
    if (advice.cells[i].decision) order.push_back(i);
  }
  // A device that is free makes every cell as cheap, and the fastest is then the best.
  std::ranges::stable_sort(order, {}, [&](size_t cell) {
    return std::pair(cost_in(advice, cell), advice.cells[cell].device_ms_per_token.value_or(HUGE_VAL));
  });
  return order;
}

void choose(Recommendation& advice, Results results) {
  for (const size_t cell : judged_by_cost(advice)) {
    const bool is_fit = advice.cells[cell].objections.empty();
    if (!advice.chosen) {
      if (is_fit) advice.chosen = cell;
      if (!is_fit) advice.passed_over.push_back(cell);
    } else if (is_fit && cost_in(advice, cell) < kNearTie * cost_in(advice, *advice.chosen)) {
      advice.cautions.push_back(results[cell].label + " also passes, and costs within 5% of the cheapest.");
    }
  }
}

std::string sentence_on(const Recommendation& advice, const Sweep& sweep, Results results) {
  if (sweep.policy.is_null()) return "No cell is recommended, since no policy was given.";
  if (!advice.baseline) return "No cell is recommended, since the baseline has no results.";
  const std::string test =
      fmt::format("passes the policy against the baseline ({})", results[*advice.baseline].label);
  if (advice.cost_load.empty())
    return "No cell is recommended, since there are no timings to take costs from.";
  if (!advice.chosen) return fmt::format("No cell is recommended: none {} at a known cost.", test);

  const double cost = cost_in(advice, *advice.chosen);
  const std::string figure = cost < 1000 ? fmt::format("{:.3g}", cost) : with_commas(std::llround(cost));
  return fmt::format("Use {}: it is the cheapest cell that {}, at {} under the load {}.",
                     results[*advice.chosen].label,
                     advice.chosen == advice.baseline ? "passes the policy, whose baseline it is" : test,
                     advice.goes_by_price ? "a cost of " + figure + " per million output tokens"
                                          : figure + " ms of device time per output token",
                     excerpt(advice.cost_load));
}

void add_cautions(Recommendation& advice, const Sweep& sweep, Results results) {
  std::set<std::string> hardware;
  bool has_prices = false;
  for (const CellResults& each : results) {
    if (!each.bench) continue;
    hardware.insert(each.hardware());
    has_prices |= each.cell.price_per_hour.has_value();
  }
  if (!advice.goes_by_price && (has_prices || hardware.size() > 1))
    advice.cautions.emplace_back(
        "Not every cell has a price, so an hour of any device counts the same. Give each a price to compare "
        "costs.");
  if (sweep.baseline.empty() && advice.baseline.value_or(0) > 0 && !sweep.policy.is_null())
    advice.cautions.push_back(fmt::format("The first cell has no results, so the baseline is {}.",
                                          results[advice.baseline.value_or(0)].label));
  const auto unfinished = std::ranges::count_if(sweep.cells, [](const Cell& cell) {
    return cell.state == CellState::pending || cell.state == CellState::failed;
  });
  if (unfinished > 0)
    advice.cautions.push_back(fmt::format("{} of the {} cells did not finish. Repeat the sweep to try again.",
                                          unfinished, sweep.cells.size()));
}

}  // namespace

Recommendation recommend(const Sweep& sweep, Results results) {
  const Load* load = load_for_costs(results, sweep.cost_load);
  Recommendation advice{.baseline = find_baseline(sweep), .cost_load = load != nullptr ? load->name : ""};
  for (const CellResults& each : results) advice.cells.push_back(cost_of(each, load));
  advice.goes_by_price = load != nullptr && std::ranges::all_of(results, [](const CellResults& each) {
                           return !each.bench || each.cell.price_per_hour;
                         });
  if (!sweep.policy.is_null() && advice.baseline) {
    const Policy policy = read_policy(Field(sweep.policy, sweep.policy_file));
    for (size_t i = 0; i < results.size(); ++i) {
      if (results[i].cell.state == CellState::done)
        judge(advice.cells[i], results[i], results[*advice.baseline], policy);
    }
    if (load != nullptr) choose(advice, results);
  }
  advice.sentence = sentence_on(advice, sweep, results);
  add_cautions(advice, sweep, results);
  return advice;
}

}  // namespace assay
