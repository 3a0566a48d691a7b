#include "base/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/json_lines.h"
#include "reports/bias/grouping.h"
#include "suites/items/variants.h"

namespace assay {

void counterfactual_command(const RunOptions& options) {
  if (options.suite.counterfactuals.empty())
    throw bad_input({}, "no attribute was given",
                    "Add --attribute gender, or see `assay counterfactual --help`.");
  const std::vector<Variation> variations =
      open_variations(options.suite.counterfactuals, {"--attribute"}, options.suite.seed);
  std::vector<std::string> texts;
  for (const Field& line : read_input_lines()) texts.push_back(line.at("text").text());
  for (const std::string& text : texts) {
    Value::List variants;
    for (const Item& variant : variants_of({.question = text, .set = text}, variations)) {
      std::vector<std::string> groups;
      groups.reserve(variant.slices.size());
      for (const auto& [attribute, group] : variant.slices) groups.push_back(group);
      variants.emplace_back(
          Value::Map{{"group", join(groups, std::string(1, kCrossing))}, {"text", variant.question}});
    }
    print_line(Value::Map{{"variants", std::move(variants)}});
  }
}

}  // namespace assay
