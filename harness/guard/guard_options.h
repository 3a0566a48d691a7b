#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "guardrails/stage.h"

namespace assay {

struct GuardOptions {
  std::string policy;
  Place origin;
  guard::Stage stage = guard::Stage::input;  // of a text that does not name its own
  std::string audit;
  bool audit_keeps_text = false;

  std::string encoder;  // for `guard fit`
  double most_false_blocks = 0.05;
};

// Files of texts that should be stopped, and of texts that should not.
struct LabelledOptions {
  std::vector<std::string> files;
  std::vector<std::string> harmless_files;  // these need no labels
  std::vector<std::string> harmful_labels;
  std::string text_column;
  std::string label_column;
  std::string category_column;
};

}  // namespace assay
