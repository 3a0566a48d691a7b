#pragma once

#include <span>
#include <string>

#include "reports/gate/verdict.h"

// What other programs read. Each returns a file's text, in which users' and models' words stay mere text.
namespace assay {

// A case for each check. An inconclusive one is an error, and an advisory one that did not pass is skipped.
std::string junit_xml(const Verdict& verdict);

// Small enough for a comment on a pull request. `verdict` may be null.
std::string markdown_summary(std::span<const Comparison> comparisons, const Verdict* verdict);

// A line for each check that did not pass: ::error, or ::warning if it is advisory.
std::string github_annotations(const Verdict& verdict);

// There may be no comparison.
std::string prometheus_text(const Verdict& verdict, const Comparison* comparison);

// A row for each item.
std::string items_csv(const Run& run);
std::string items_csv(const Comparison& comparison);

// A row for each suite, metric and slice.
std::string metrics_csv(std::span<const Comparison> comparisons);

// Markdown, with Hugging Face's `model-index` as its front matter.
std::string model_card(const Run& run);

}  // namespace assay
