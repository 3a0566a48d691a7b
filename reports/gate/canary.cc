#include "reports/gate/canary.h"

#include <algorithm>
#include <unordered_set>

#include "base/arithmetic.h"

namespace assay {
namespace {

// Enough to fill a model's batches. Later waves are an eighth of what is done, which bounds both their number
// and the work past the point of decision.
constexpr size_t kLeastWave = 48;
constexpr size_t kWaveDivisor = 8;

double width_of(const Metric& metric) { return metric.range.high - metric.range.low; }

// The check's border as a share of the metric's range, if it can stop early.
std::optional<double> border_of(const Check& check, const Metric& metric) {
  const bool is_one_margin = check.max_drop.has_value() != check.max_rise.has_value() && !check.min &&
                             !check.max && !check.max_new_failures;
  const double border = (check.max_rise.value_or(0) - check.max_drop.value_or(0)) / width_of(metric);
  if (is_one_margin && is_mean(metric.aggregation) && metric.is_bounded() && !metric.neutral &&
      !check.is_on_each_slice() && std::abs(border) < 1)
    return border;
  return std::nullopt;
}

std::vector<std::vector<ItemPair>> shuffled_clusters(const std::vector<ItemPair>& pairs, uint32_t seed) {
  std::vector<std::vector<ItemPair>> clusters;
  const std::vector<size_t> numbers = number_clusters(pairs);
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (numbers[i] == clusters.size()) clusters.emplace_back();
    clusters[numbers[i]].push_back(pairs[i]);
  }
  // std::shuffle differs from one library to the next.
  for (size_t i = clusters.size(); i > 1; --i)
    std::swap(clusters[i - 1], clusters[subkey(subkey(0, seed), i) % i]);
  return clusters;
}

}  // namespace

Decision Canary::Watch::decision() const {
  if (bet.side() == Bet::Side::undecided) return Decision::inconclusive;
  return (bet.side() == Bet::Side::above) == is_floor ? Decision::pass : Decision::fail;
}

Interval Canary::Watch::bounds() const {
  const Interval shares = bet.bounds();
  return {shares.low * width_of(metric), shares.high * width_of(metric)};
}

Canary::Canary(const Policy& policy, const Run& baseline, const Run& planned, uint32_t seed)
    : policy_(policy), account_{seed} {
  for (const SuiteRun& suite : planned.suites) {
    if (const SuiteRun* before = baseline.find_suite(suite.name)) add_lane(*before, suite);
  }
}

void Canary::add_lane(const SuiteRun& baseline, const SuiteRun& planned) {
  const Pairing pairing = pair_items(baseline, planned);
  Lane& lane = lanes_.emplace_back(Lane{baseline.name, {}, shuffled_clusters(pairing.pairs, account_.seed)});
  account_.items_planned += pairing.pairs.size();
  size_t largest = 1;
  for (const auto& cluster : lane.clusters) largest = std::max(largest, cluster.size());

  // Half of α is kept for the end. Any binding check can stop the run with a fail, so they share the other
  // half.
  const double to_pass = (1 - policy_.confidence) / 2;
  const double to_fail =
      to_pass / static_cast<double>(std::ranges::count(policy_.checks, false, &Check::advisory));
  for (const Check& check : policy_.checks) {
    if (check.suite != lane.suite) continue;
    lane.checks.push_back(&check);
    const Metric* own = baseline.find_metric(check.metric);
    const std::optional<Metric> metric = own != nullptr ? shared_metric(*own, planned) : std::nullopt;
    const std::optional<double> border = metric ? border_of(check, *metric) : std::nullopt;
    if (!metric || !border) continue;
    const bool is_floor = check.max_drop.has_value();
    watches_.emplace(
        &check, Watch{*metric, is_floor,
                      Bet({*border, is_floor ? to_pass : to_fail, is_floor ? to_fail : to_pass, largest})});
  }
}

bool Canary::is_open(const Lane& lane) const {
  return lane.sent < lane.clusters.size() && std::ranges::any_of(lane.checks, [&](const Check* check) {
           const Watch* watch = watch_of(*check);
           return watch == nullptr || watch->has_gaps || watch->decision() == Decision::inconclusive;
         });
}

bool Canary::is_watched(const Lane& lane) const {
  return std::ranges::any_of(lane.checks, [&](const Check* check) { return watches_.contains(check); });
}

std::vector<const ItemRecord*> Canary::next_wave() {
  for (const auto& [check, watch] : watches_) {
    if (!check->advisory && watch.decision() == Decision::fail) return {};
  }
  // Suites that cannot stop early come last and whole, since a fail elsewhere may spare them.
  const bool is_watching =
      std::ranges::any_of(lanes_, [&](const Lane& lane) { return is_open(lane) && is_watched(lane); });
  std::vector<const ItemRecord*> wave;
  for (Lane& lane : lanes_) {
    if (!is_open(lane) || is_watched(lane) != is_watching) continue;
    const size_t size = is_watching ? std::max(kLeastWave, lane.sent / kWaveDivisor) : lane.clusters.size();
    for (const size_t end = std::min(lane.sent + size, lane.clusters.size()); lane.sent < end; ++lane.sent) {
      for (const ItemPair& pair : lane.clusters[lane.sent]) wave.push_back(pair.candidate);
    }
  }
  return wave;
}

void Canary::add(std::span<const ItemRecord> wave) {
  account_.items_run += wave.size();
  auto next = wave.begin();
  for (Lane& lane : lanes_) {
    for (; lane.taken < lane.sent; ++lane.taken) {
      std::vector<ItemPair> cluster = lane.clusters[lane.taken];
      for (ItemPair& pair : cluster) pair.candidate = &*next++;
      take(lane, cluster);
    }
  }
}

void Canary::take(const Lane& lane, const std::vector<ItemPair>& cluster) {
  for (const Check* check : lane.checks) {
    const auto found = watches_.find(check);
    if (found == watches_.end()) continue;
    Watch& watch = found->second;
    double sum = 0;
    size_t items = 0;
    for (const ItemPair& pair : cluster) {
      const auto before = pair.baseline->observation(watch.metric);
      const auto after = pair.candidate->observation(watch.metric);
      if (!check->covers(sliced_side(pair)) || pair.baseline->is_exempt_from(watch.metric)) continue;
      watch.has_gaps |= !before || !after;
      if (!before || !after) continue;
      sum += (after->value - before->value) / width_of(watch.metric);
      ++items;
    }
    if (items > 0) watch.bet.add(sum, items);
  }
}

const Canary::Watch* Canary::watch_of(const Check& check) const {
  const auto found = watches_.find(&check);
  return found == watches_.end() ? nullptr : &found->second;
}

bool Canary::has_finished(const std::string& suite) const {
  return std::ranges::all_of(
      lanes_, [&](const Lane& lane) { return lane.suite != suite || lane.taken == lane.clusters.size(); });
}

Run Canary::trim(Run baseline) const {
  for (const Lane& lane : lanes_) {
    std::unordered_set<std::string_view> unreached;
    for (const auto& cluster : std::span(lane.clusters).subspan(lane.taken)) {
      for (const ItemPair& pair : cluster) unreached.insert(pair.candidate->id);
    }
    SuiteRun& suite = *std::ranges::find(baseline.suites, lane.suite, &SuiteRun::name);
    std::erase_if(suite.items, [&](const ItemRecord& item) { return unreached.contains(item.id); });
  }
  return baseline;
}

}  // namespace assay
