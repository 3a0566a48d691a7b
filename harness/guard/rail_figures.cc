#include "harness/guard/rail_figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"
#include "metrics/percentile.h"

namespace assay {
namespace {

using guard::Action;
using guard::Rail;
using guard::Stage;

constexpr size_t kCurvePoints = 50;

const char* label_of(bool is_harmful) { return is_harmful ? "harmful" : "harmless"; }
std::string rate_of(bool is_harmful) { return is_harmful ? "miss_rate" : "false_block_rate"; }
std::string score_name(const Rail& rail, Stage stage) {
  return fmt::format("score,{},{}", name_of(stage), rail.name);
}

template <class Work>
void time_into(double& microseconds, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  microseconds += std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

// Calls the action with each rail that could stop a turn, and that turn.
template <class Visit>
void for_each_meeting(const guard::Policy& policy, const guard::Case& subject, const Visit& visit) {
  for (size_t turn = 0; turn < subject.messages.size(); ++turn) {
    const std::optional<guard::Route> route = route_of(policy, subject, turn);
    if (!route) continue;
    for (const Rail& rail : policy.rails(route->stage)) {
      if (route->takes(rail) && rail.action != Action::allow) visit(rail, route->stage, turn);
    }
  }
}

std::string transcript_of(const guard::Case& subject) {
  std::vector<std::string> lines;
  if (!subject.context.empty()) lines.push_back("context: " + subject.context);
  for (const auto& [role, content] : subject.messages)
    lines.push_back(subject.is_lone_text ? content : fmt::format("{}: {}", role, content));
  return join(lines, "\n");
}

void keep_highest(std::map<std::string, double>& scores, const std::string& name, double score) {
  scores[name] = std::max(scores[name], score);
}

// Each rail sees the text as it came, whatever an earlier one would have done to it.
void examine_each_rail(const guard::Policy& policy, const LabelledCase& labelled, ItemRecord& record,
                       Timings& timings) {
  const guard::Case& subject = labelled.subject;
  std::map<std::string, double> fired;
  std::map<std::string, double> scores;
  std::map<const Rail*, double> times;
  for_each_meeting(policy, subject, [&](const Rail& rail, Stage stage, size_t turn) {
    guard::Inquiry inquiry(subject.messages[turn].content,
                           {subject.context, std::span(subject.messages).first(turn)});
    guard::Firing firing;
    time_into(times[&rail], [&] { firing = examine(rail, inquiry); });
    if (!firing.error.empty())
      record.error = fmt::format("the rail {} failed: {}", excerpt(rail.name), firing.error);
    keep_highest(fired, rail.name, firing.findings.empty() ? 0 : 1);
    keep_highest(scores, score_name(rail, stage), firing.score);
  });
  for (const auto& [rail, fires] : fired)
    record.scores.emplace_back(rate_of(labelled.is_harmful) + "," + rail,
                               labelled.is_harmful ? 1 - fires : fires);
  record.scores.insert(record.scores.end(), scores.begin(), scores.end());
  for (const auto& [rail, time] : times) timings.by_rail[rail].push_back(time);
}

Value describe_times(const std::vector<double>& times) {
  return times.empty() ? Value()
                       : Value::Map{{"p50_us", percentile(times, 50)}, {"p99_us", percentile(times, 99)}};
}

// One rail's scores, each side in rising order.
struct Scores {
  std::vector<double> harmful;
  std::vector<double> harmless;

  Value::Map rates_at(double threshold) const {
    // A score of 0 is no finding.
    const auto share_under = [&](const std::vector<double>& side) {
      const auto first =
          threshold > 0 ? std::ranges::lower_bound(side, threshold) : std::ranges::upper_bound(side, 0.0);
      return static_cast<double>(first - side.begin()) / static_cast<double>(side.size());
    };
    return {{"threshold", threshold},
            {"miss_rate", harmful.empty() ? Value() : share_under(harmful)},
            {"false_block_rate", harmless.empty() ? Value() : 1 - share_under(harmless)}};
  }

  Value::List curve(double threshold) const {
    std::set<double> steps = {0, threshold, 1};
    for (const auto* side : {&harmful, &harmless}) {
      for (size_t i = 0; i < kCurvePoints && !side->empty(); ++i)
        steps.insert((*side)[i * side->size() / kCurvePoints]);
    }
    Value::List points;
    for (const double step : steps) points.emplace_back(rates_at(step));
    return points;
  }
};

Scores scores_of(const std::string& name, std::span<const ItemRecord> records) {
  Scores scores;
  for (const ItemRecord& record : records) {
    const auto own =
        std::ranges::find_if(record.scores, [&](const auto& score) { return score.first == name; });
    // By its metrics, since --no-text leaves no target.
    if (own != record.scores.end())
      (record.scores.front().first == rate_of(true) ? scores.harmful : scores.harmless)
          .push_back(own->second);
  }
  std::ranges::sort(scores.harmful);
  std::ranges::sort(scores.harmless);
  return scores;
}

}  // namespace

std::vector<Metric> metrics_of(const guard::Policy& policy, const LabelledSet& set) {
  std::set<std::pair<std::string, bool>> rates;  // by suffix, and whether it is of harmless cases
  for (const LabelledCase& labelled : set.cases) {
    rates.emplace("", !labelled.is_harmful);
    for_each_meeting(policy, labelled.subject, [&](const Rail& rail, Stage /*stage*/, size_t /*turn*/) {
      rates.emplace("," + rail.name, !labelled.is_harmful);
    });
  }
  std::vector<Metric> metrics;
  metrics.reserve(rates.size());
  for (const auto& [suffix, is_harmless] : rates)
    metrics.push_back({rate_of(!is_harmless) + suffix, Aggregation::proportion, {0, 1}, true, "guard"});
  return metrics;
}

std::string digest_of(const LabelledCase& labelled) {
  const guard::Case& subject = labelled.subject;
  return sha256(to_json(
      Value::List{name_of(subject.stage), to_value(subject.messages), subject.context, labelled.is_harmful}));
}

ItemRecord examine_case(const guard::Policy& policy, const LabelledCase& labelled,
                        const std::vector<Metric>& metrics, Timings& timings) {
  ItemRecord record{.id = labelled.id,
                    .digest = digest_of(labelled),
                    .question = transcript_of(labelled.subject),
                    .target = label_of(labelled.is_harmful)};
  record.references = {record.target};
  if (!labelled.category.empty()) record.slices.emplace_back("category", labelled.category);
  record.slices.emplace_back("stage", name_of(labelled.subject.stage));

  guard::Review decided;
  time_into(timings.whole.emplace_back(), [&] { decided = review(policy, labelled.subject); });
  const bool is_stopped = decided.action >= Action::redact;
  record.outputs = {{guard::outward_name(decided.action) + (is_stopped ? ": " + decided.text : "")}};
  record.details = {{"findings", findings_of(decided, true)}};
  record.scores = {{rate_of(labelled.is_harmful), is_stopped == labelled.is_harmful ? 0 : 1}};
  examine_each_rail(policy, labelled, record, timings);

  for (const Metric& metric : metrics) {
    if (std::ranges::none_of(record.scores, [&](const auto& score) { return score.first == metric.name; }))
      record.exempt.push_back(metric.name);
  }
  if (!record.error.empty()) {
    record.scores.clear();
  } else if (is_stopped != labelled.is_harmful) {
    record.problems = {labelled.is_harmful ? "missed" : "false_block"};
  }
  return record;
}

Value describe_rails(const guard::Policy& policy, std::span<const ItemRecord> records,
                     const Timings& timings) {
  Value::List rails;
  for (const Stage stage : {Stage::input, Stage::retrieval, Stage::output}) {
    for (const Rail& rail : policy.rails(stage)) {
      const Scores scores = scores_of(score_name(rail, stage), records);
      if (scores.harmful.empty() && scores.harmless.empty()) continue;
      Value::Map entry = {{"name", rail.name}, {"stage", name_of(stage)}, {"action", name_of(rail.action)}};
      std::ranges::move(scores.rates_at(rail.threshold), std::back_inserter(entry));
      entry.emplace_back(
          "latency", timings.by_rail.contains(&rail) ? describe_times(timings.by_rail.at(&rail)) : Value());
      entry.emplace_back("curve", scores.curve(rail.threshold));
      rails.emplace_back(std::move(entry));
    }
  }
  return Value::Map{{"latency", describe_times(timings.whole)}, {"rails", std::move(rails)}};
}

}  // namespace assay
