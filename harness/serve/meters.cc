#include "harness/serve/meters.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/export/escape.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP assay_{0} {2}\n# TYPE assay_{0} {1}\n", name, type, help);
}

}  // namespace

void Meters::count_request(std::string_view route, int status, double seconds) {
  const std::scoped_lock lock(mutex_);
  const std::string label = fmt::format(R"(route="{}")", route);
  ++requests_[fmt::format(R"({},status="{}")", label, status)];
  Histogram& histogram = durations_[label];
  for (size_t i = 0; i < kBucketSeconds.size(); ++i)
    histogram.within[i] += seconds <= kBucketSeconds[i] ? 1 : 0;
  ++histogram.count;
  histogram.sum += seconds;
}

void Meters::count_decision(guard::Stage stage, const guard::Review& review) {
  const std::scoped_lock lock(mutex_);
  ++decisions_[fmt::format(R"(stage="{}",action="{}")", name_of(stage), guard::outward_name(review.action))];
  for (const guard::Review::Turn& turn : review.turns) {
    for (const guard::RailFinding& finding : turn.decision.findings)
      ++findings_[fmt::format(R"(stage="{}",rail={},action="{}")", name_of(turn.stage),
                              escape::quoted(finding.rail),
                              finding.error.empty() ? name_of(finding.action) : "error")];
  }
}

void Meters::count_usage(const Value& answer) {
  const std::scoped_lock lock(mutex_);
  for (const std::string kind : {"prompt", "completion"}) {
    const Value count = at(answer, {"usage", kind + "_tokens"});
    if (count.is_integer())
      tokens_[fmt::format(R"(kind="{}")", kind)] += std::clamp<int64_t>(count.integer(), 0, INT32_MAX);
  }
}

std::string Meters::text(const Admission& admission) const {
  std::string text = heading("requests_answering", "gauge", "Requests that are being answered.") +
                     fmt::format("assay_requests_answering {}\n", admission.answering()) +
                     heading("requests_waiting", "gauge", "Requests in the queue.") +
                     fmt::format("assay_requests_waiting {}\n", admission.waiting());
  const auto add = [&](const char* name, const char* help, const Counters& counters) {
    text += heading(name, "counter", help);
    for (const auto& [labels, count] : counters)
      text += fmt::format("assay_{}{{{}}} {}\n", name, labels, count);
  };
  const std::scoped_lock lock(mutex_);
  add("requests_total", "Requests that have ended; status 499 is a client that left.", requests_);
  add("tokens_total", "Tokens of the answers that gave their usage.", tokens_);
  add("guard_decisions_total", "Texts that the policy has decided on.", decisions_);
  add("guard_findings_total", "Findings of each rail.", findings_);
  text += heading("request_seconds", "histogram", "From a whole request to the end of its answer.");
  for (const auto& [label, histogram] : durations_) {
    for (size_t i = 0; i < kBucketSeconds.size(); ++i)
      text += fmt::format("assay_request_seconds_bucket{{{},le=\"{}\"}} {}\n", label, kBucketSeconds[i],
                          histogram.within[i]);
    text += fmt::format(
        "assay_request_seconds_bucket{{{0},le=\"+Inf\"}} {1}\nassay_request_seconds_sum{{{0}}} "
        "{2}\nassay_request_seconds_count{{{0}}} {1}\n",
        label, histogram.count, histogram.sum);
  }
  return text;
}

}  // namespace assay
