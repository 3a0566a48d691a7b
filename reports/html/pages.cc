#include "reports/html/pages.h"

#include "reports/html/document.h"
#include "reports/html/item_table.h"
#include "reports/html/overview.h"

namespace assay {

std::string run_page(const Run& run) { return html_document(overview_of(run), item_table({&run})); }

std::string comparison_page(std::span<const Comparison> comparisons, const Verdict* verdict) {
  if (comparisons.empty()) return html_document(overview_of(comparisons, verdict), "");
  std::vector<const Run*> runs = {comparisons.front().baseline};
  for (const Comparison& comparison : comparisons) runs.push_back(comparison.candidate);
  return html_document(overview_of(comparisons, verdict), item_table(runs));
}

std::string history_page(const History& history) { return html_document(overview_of(history), ""); }

}  // namespace assay
