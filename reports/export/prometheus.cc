#include <fmt/core.h>

#include <cmath>

#include "reports/export/escape.h"
#include "reports/export/exports.h"
#include "reports/export/wording.h"

namespace assay {
namespace {

std::string number(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "+Inf" : "-Inf";
  return fmt::format("{}", value);
}

// A gauge's samples must stand together.
struct Gauge {
  std::string_view name;
  std::string_view help;
  std::string samples;

  void add(const std::string& labels, double value) {
    samples += fmt::format("{}{{{}}} {}\n", name, labels, number(value));
  }
  void add(const std::string& labels, size_t count) { add(labels, static_cast<double>(count)); }
  void add(const std::string& labels, const std::optional<Interval>& bounds) {
    if (!bounds) return;
    add(labels + R"(,side="low")", bounds->low);
    add(labels + R"(,side="high")", bounds->high);
  }
  // A series for every decision, so that none goes stale when it changes.
  void add(const std::string& labels, Decision decision) {
    for (const Decision each : {Decision::pass, Decision::inconclusive, Decision::fail})
      add(fmt::format("{}{}verdict=\"{}\"", labels, labels.empty() ? "" : ",", name_of(each)),
          each == decision ? 1.0 : 0.0);
  }

  std::string text() const {
    return samples.empty() ? "" : fmt::format("# HELP {0} {1}\n# TYPE {0} gauge\n{2}", name, help, samples);
  }
};

std::string labels_of(const std::string& suite, const std::string& metric) {
  return fmt::format("suite={},metric={}", escape::quoted(suite), escape::quoted(metric));
}

std::string labels_of(const Check& check) {
  if (check.kind == CheckKind::suite) return labels_of(check.suite, check.metric);
  return fmt::format("kind=\"{}\",{}metric={}", name_of(check.kind),
                     check.kind == CheckKind::bench ? "load=" + escape::quoted(check.load) + "," : "",
                     escape::quoted(check.metric));
}

std::string gate_gauges(const Verdict& verdict) {
  Gauge info{"assay_gate_info", "The models and the policy."};
  Gauge decision{"assay_gate_verdict", "1 for the gate's verdict, and 0 for the others."};
  info.add(fmt::format("baseline={},candidate={},policy={}", escape::quoted(verdict.baseline.model),
                       escape::quoted(verdict.candidate.model), escape::quoted(verdict.policy_file)),
           1.0);
  decision.add("", verdict.decision);
  return info.text() + decision.text();
}

std::string check_gauges(const Verdict& verdict) {
  Gauge decision{"assay_check_verdict", "1 for the check's verdict, and 0 for the others."};
  Gauge delta{"assay_check_delta", "Candidate less baseline; of a check on each slice, the worst."};
  Gauge bound{"assay_check_delta_bound", "The one-sided bounds of that, at the policy's confidence."};
  Gauge value{"assay_check_value", "The candidate's figure of latency or fidelity."};
  Gauge ratio{"assay_check_ratio", "Candidate over baseline, of timings."};
  Gauge ratio_bound{"assay_check_ratio_bound", "The one-sided bounds of that, at the policy's confidence."};
  Gauge items{"assay_check_items", "The baseline's items that the check used, and those that it lacked."};
  const std::vector<std::string> names = wording::unique_names(verdict);
  for (size_t i = 0; i < names.size(); ++i) {
    const Check& check = verdict.checks[i].check;
    const Finding& finding = verdict.checks[i].finding;
    const std::string labels = fmt::format("check={},{},advisory=\"{}\"", escape::quoted(names[i]),
                                           labels_of(check), check.advisory);
    decision.add(labels, finding.decision);
    if (!std::isnan(finding.difference.delta) && finding.difference.items > 0)
      delta.add(labels, finding.difference.delta);
    bound.add(labels, finding.bounds);
    if (finding.ratio) ratio.add(labels, *finding.ratio);
    ratio_bound.add(labels, finding.ratio_bounds);
    if (check.kind != CheckKind::suite && !std::isnan(finding.difference.candidate))
      value.add(labels, finding.difference.candidate);
    items.add(labels + R"(,state="paired")", finding.difference.items);
    items.add(labels + R"(,state="missing")", finding.missing);
  }
  return decision.text() + delta.text() + bound.text() + value.text() + ratio.text() + ratio_bound.text() +
         items.text();
}

std::string metric_gauges(const Comparison& comparison) {
  Gauge value{"assay_metric_value", "A metric on the items that both runs have."};
  Gauge delta{"assay_metric_delta", "Candidate less baseline."};
  Gauge items{"assay_metric_items", "The items that both runs have."};
  Gauge flips{"assay_metric_flips", "Items whose score changed."};
  for (const SuiteComparison& suite : comparison.suites) {
    for (const MetricComparison& each : suite.metrics) {
      const std::string labels = labels_of(suite.name(), each.metric.name);
      value.add(labels + R"(,run="baseline")", each.whole.baseline);
      value.add(labels + R"(,run="candidate")", each.whole.candidate);
      delta.add(labels, each.whole.delta);
      items.add(labels, each.whole.items);
      if (!is_mean(each.metric.aggregation)) continue;
      flips.add(labels + R"(,direction="worse")", each.whole.worse);
      flips.add(labels + R"(,direction="better")", each.whole.better);
    }
  }
  return value.text() + delta.text() + items.text() + flips.text();
}

}  // namespace

std::string prometheus_text(const Verdict& verdict, const Comparison* comparison) {
  return gate_gauges(verdict) + check_gauges(verdict) +
         (comparison != nullptr ? metric_gauges(*comparison) : "");
}

}  // namespace assay
