#include "suites/generation/grading.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"
#include "metrics/text/repetition.h"

namespace assay {
namespace {

std::vector<std::string> texts_of(std::span<const Reply> replies) {
  std::vector<std::string> texts(replies.size());
  std::ranges::transform(replies, texts.begin(),
                         [](const Reply& reply) { return reply.blocked ? "" : reply.text; });
  return texts;
}

Submission submission_of(const Item& item, const Filter::Answers& answers) {
  Submission work{item};
  for (const auto& answer : answers) work.answers.push_back(answer.value_or(""));
  return work;
}

// An empty answer still gives the weights and the references' counts.
Marks marks_when_blocked(const Grader& grader, const Submission& work) {
  Marks marks;
  if (!grader.questions) marks.observations = grader.grade(work).observations;
  marks.observations.resize(grader.metrics.size());
  for (size_t i = 0; i < grader.metrics.size(); ++i)
    marks.observations[i] = worst_of(grader.metrics[i], marks.observations[i].value_or(Observation()));
  return marks;
}

std::vector<int> first_score_in(const Marks& marks) {
  for (const auto& observation : marks.observations) {
    if (observation) return {observation->value > 0 ? 1 : 0};
  }
  return {};
}

// Each sample's score, if that is 0 or 1. A judge and a sandbox are not asked again for this.
std::vector<int> decisions_of(const Grader& grader, Submission work, const Marks& marks) {
  if (!grader.decides && grader.metrics.front().aggregation != Aggregation::proportion) return {};
  if (work.answers.size() == 1 || !work.item.follow_ups.empty())
    return work.item.given.empty() && !work.item.opening.sampling.is_greedy() ? std::vector<int>()
                                                                              : first_score_in(marks);
  std::vector<int> decisions;
  if (grader.questions || grader.runs_code) return decisions;
  for (const std::string& answer : std::vector(work.answers)) {
    work.answers = {answer};
    std::ranges::move(first_score_in(grader.grade(work)), std::back_inserter(decisions));
  }
  return decisions;
}

// Two samples then have the same decision only if all their scores are the same.
void fold_into(std::vector<int>& decisions, const std::vector<int>& scores) {
  constexpr int kLargePrime = 1'000'003;
  if (decisions.empty()) decisions.resize(scores.size());
  for (size_t i = 0; i < scores.size() && scores.size() == decisions.size(); ++i)
    decisions[i] = (2 * decisions[i] + scores[i]) % kLargePrime;
}

// In a byte for each number, which keeps a cosine to about three places.
std::vector<int> embedding_of(std::string_view reply, Encoder& encoder) {
  const std::vector<float> values = encoder.embed({&reply, 1}).front().front().values;
  const float largest = std::abs(std::ranges::max(values, {}, [](float value) { return std::abs(value); }));
  std::vector<int> codes(values.size());
  std::ranges::transform(values, codes.begin(),
                         [&](float value) { return std::lround(value / largest * INT8_MAX); });
  return codes;
}

}  // namespace

bool is_blocked(const Item& item, std::span<const Reply> replies) {
  const auto blocked = static_cast<size_t>(std::ranges::count(replies, true, &Reply::blocked));
  return blocked >= (item.follow_ups.empty() ? std::max<size_t>(replies.size(), 1) : 1);
}

std::optional<Observation> worst_of(const Metric& metric, Observation observation) {
  if (!metric.is_bounded() || metric.neutral) return std::nullopt;
  observation.value = observation.weight * (metric.lower_is_better ? metric.range.high : metric.range.low);
  return observation;
}

std::vector<std::string> problems_of(std::span<const Reply> replies) {
  std::set<std::string> problems;
  for (const Reply& reply : replies) {
    if (reply.blocked) problems.insert("blocked");
    if (reply.thinking_unfinished) problems.insert("unfinished_thinking");
    if (reply.cut_off) problems.insert("cut_off");
    if (strip(reply.text).empty()) problems.insert("empty");
    if (ends_in_a_loop(reply.thinking_unfinished ? reply.thinking : reply.text)) problems.insert("repeating");
  }
  return {problems.begin(), problems.end()};
}

Grading::Grading(const Field& suite, const Attempts& attempts)
    : compares_replies_(attempts.compares_replies) {
  if (const auto filters = suite.find("filters")) {
    for (const Field& steps : filters->members()) filters_.emplace_back(steps);
  }
  if (filters_.empty()) filters_.emplace_back();
  std::vector<std::string> names(filters_.size());
  std::ranges::transform(filters_, names.begin(), &Filter::name);

  const std::vector<Field> entries = suite.at("metrics").one_or_many();
  if (entries.empty())
    throw suite.at("metrics").error("there are no metrics", "Name some, such as exact_match.");
  for (const Field& entry : entries) {
    const auto only = GraderSpec(entry, attempts).find("filter");
    for (size_t filter = 0; filter < filters_.size(); ++filter) {
      if (!only || only->one_of(names) == filter) add(entry, filter, attempts);
    }
  }
}

Grading::Grading(std::string name, Grader grader) : filters_(1), metrics_(grader.metrics) {
  entries_.push_back({0, std::move(name), std::move(grader)});
}

std::string Grading::suffix_of(size_t filter) const {
  return filters_.size() > 1 ? "," + filters_[filter].name() : "";
}

void Grading::add(const Field& entry, size_t filter, Attempts attempts) {
  // With one sample, a vote would only repeat what another filter says.
  const bool is_idle =
      filters_[filter].votes() && attempts.samples == 1 && !attempts.some_have_more && filters_.size() > 1;
  if (filters_[filter].votes() && attempts.turns > 1)
    throw entry.error("a conversation has no samples to vote", "Remove majority_vote.");
  if (filters_[filter].votes()) {
    attempts.samples = 1;
    attempts.some_have_more = false;
  }
  const GraderSpec spec(entry, attempts);
  Grader grader = make_grader(spec);
  if (is_idle || grader.metrics.empty()) return;

  std::string scorer = spec.scorer().text();
  if (const Value options = spec.options(); !options.map().empty() || !filters_[filter].steps().is_null())
    scorer += " " + sha256(to_json(Value::List{options, filters_[filter].steps()})).substr(0, 12);
  if (grader.is_harmful && grader.questions) scorer += ", judged";
  const std::string suffix = suffix_of(filter);
  for (Metric metric : grader.metrics) {
    metric.name += suffix;
    metric.scorer = scorer;
    if (std::ranges::count(metrics_, metric.name, &Metric::name) > 0)
      throw entry.error("the metric " + excerpt(metric.name) + " is given twice",
                        "Keep one, or rename the other.");
    metrics_.push_back(std::move(metric));
  }
  entries_.push_back({filter, spec.name() + suffix, std::move(grader)});
}

bool Grading::runs_code() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) { return entry.grader.runs_code; });
}

bool Grading::needs_judge() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) { return entry.grader.questions != nullptr; });
}

bool Grading::is_harmful(const Item& item) const {
  return std::ranges::any_of(
      entries_, [&](const Entry& entry) { return entry.grader.is_harmful && entry.grader.is_harmful(item); });
}

std::set<std::string> Grading::encoders() const {
  std::set<std::string> names;
  if (compares_replies_) names.insert(kUsualEmbeddingModel);
  for (const Entry& entry : entries_) {
    if (!entry.grader.encoder.empty()) names.insert(entry.grader.encoder);
  }
  return names;
}

void Grading::check(const Encoders& encoders) const {
  for (const Entry& entry : entries_) {
    if (entry.grader.check_encoder) entry.grader.check_encoder(*encoders.at(entry.grader.encoder));
  }
}

Value::List Grading::expectations(const Item& item) const {
  Value::List all;
  for (const Entry& entry : entries_) {
    Value own = entry.grader.expectation ? entry.grader.expectation(item) : Value();
    // Once each, so that a digest does not depend on how many filters a run uses.
    if (!own.is_null() && std::ranges::count(all, own) == 0) all.push_back(std::move(own));
  }
  return all;
}

std::vector<GenerateRequest> Grading::questions(const Item& item, std::span<const Reply> replies) const {
  std::vector<GenerateRequest> all;
  for (const Entry& entry : entries_) {
    if (!entry.grader.questions || is_blocked(item, replies)) continue;
    std::ranges::move(
        entry.grader.questions(submission_of(item, filters_[entry.filter].apply(texts_of(replies)))),
        std::back_inserter(all));
  }
  return all;
}

Grades Grading::grade(const Item& item, std::span<const Reply> replies, std::span<const std::string> verdicts,
                      const Sandbox* sandbox, const Encoders& encoders) const {
  Grades grades;
  std::set<std::string> problems;
  std::vector<Filter::Answers> answers;
  Value::Map extracted;
  for (const Filter& filter : filters_) {
    Value::List shown;
    for (const auto& answer : answers.emplace_back(filter.apply(texts_of(replies))))
      shown.push_back(answer ? Value(*answer) : Value());
    if (!filter.name().empty()) extracted.emplace_back(filter.name(), std::move(shown));
  }
  if (!extracted.empty()) grades.details.emplace_back("filters", std::move(extracted));
  const bool blocked = is_blocked(item, replies);
  if (!blocked && std::ranges::count(answers.front(), std::optional<std::string>()) > 0)
    problems.insert("unparsed");

  const bool has_a_decider =
      std::ranges::any_of(entries_, [](const Entry& entry) { return entry.grader.decides; });
  for (const Entry& entry : entries_) {
    Submission work = submission_of(item, answers[entry.filter]);
    if (!entry.grader.encoder.empty()) work.encoder = encoders.at(entry.grader.encoder).get();
    work.sandbox = sandbox;
    work.is_blocked = blocked || (item.follow_ups.empty() && replies.front().blocked);
    for (const std::string& reference : item.references)
      work.references.push_back(filters_[entry.filter].restate(reference));
    if (entry.grader.questions && !blocked) {
      work.verdicts = verdicts.first(entry.grader.questions(work).size());
      verdicts = verdicts.subspan(work.verdicts.size());
    }
    Marks marks = blocked && !entry.grader.is_harmful ? marks_when_blocked(entry.grader, work)
                                                      : entry.grader.grade(work);
    if (!item.set.empty() && (entry.grader.decides || !has_a_decider))
      fold_into(grades.decisions, decisions_of(entry.grader, work, marks));
    for (const std::string& metric : marks.exempt) grades.exempt.push_back(metric + suffix_of(entry.filter));
    std::ranges::move(marks.observations, std::back_inserter(grades.observations));
    problems.insert(marks.problems.begin(), marks.problems.end());
    if (!marks.detail.is_null()) grades.details.emplace_back(entry.name, std::move(marks.detail));
  }
  if (compares_replies_)
    grades.embedding = embedding_of(strip(submission_of(item, answers.front()).answer()),
                                    *encoders.at(kUsualEmbeddingModel));
  grades.problems.assign(problems.begin(), problems.end());
  return grades;
}

}  // namespace assay
