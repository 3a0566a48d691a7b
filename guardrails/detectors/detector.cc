#include "guardrails/detectors/detector.h"

namespace assay::guard {

const std::vector<View>& Subject::views(Folding folding) const {
  std::vector<View>& views = views_[static_cast<size_t>(folding)];
  if (views.empty()) views = views_of(text_, folding);
  return views;
}

std::vector<Finding> Subject::scan(const std::function<std::vector<Finding>(std::string_view)>& scan,
                                   Folding folding) const {
  std::vector<Finding> findings;
  for (const View& view : views(folding)) {
    for (Finding& finding : scan(view.text())) {
      finding.span = view.origin_of(finding.span);
      findings.push_back(std::move(finding));
    }
  }
  return findings;
}

}  // namespace assay::guard
