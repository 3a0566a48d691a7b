// Detectors of a text's form, whatever it says.
#include "base/json.h"
#include "base/text.h"
#include "guardrails/detectors/catalog.h"
#include "guardrails/detectors/json_schema.h"
#include "guardrails/detectors/words.h"

namespace assay::guard {

Detector length_detector(const Field& options, const ModelOpener& /*models*/) {
  allow_options(options, {"min", "max", "unit"});
  if (!options.find("min") && !options.find("max"))
    throw options.error("a length has no limit", "Give it a `max`, a `min`, or both.");
  const size_t least = options.find("min") ? options.at("min").integer_from(0) : 0;
  const size_t most =
      options.find("max") ? options.at("max").integer_from(static_cast<int>(least)) : SIZE_MAX;
  const bool in_words =
      options.find("unit") && options.at("unit").keyword_among({"characters", "words"}) == 1;
  const auto find = [=](const Subject& subject) -> std::vector<Finding> {
    const std::string_view text = subject.text();
    const std::vector<Word> words = in_words ? words_of(text) : std::vector<Word>();
    const size_t length = in_words ? words.size() : count_code_points(text);
    if (length < least) return {{"TOO_SHORT", subject.whole()}};
    if (length <= most) return {};
    size_t excess = in_words ? words[most].span.begin : 0;
    for (size_t i = 0; !in_words && i < most; ++i) next_code_point(text, excess);
    return {{"TOO_LONG", {excess, text.size()}}};
  };
  return {.find = find, .is_holistic = true};
}

Detector json_detector(const Field& options, const ModelOpener& /*models*/) {
  allow_options(options, {"schema", "fenced"});
  Field schema = options.find("schema").value_or(field_at(options.place(), true));
  if (schema.value().is_text()) schema = read_json_file(path_beside(schema));
  const auto find = [check = compile_schema(schema), may_be_fenced = options.boolean_or("fenced", false)](
                        const Subject& subject) -> std::vector<Finding> {
    const Finding malformed{"NOT_JSON", subject.whole()};
    // The parser takes a zero byte for the end.
    if (subject.text().find('\0') != std::string_view::npos) return {malformed};
    try {
      const std::string_view text = may_be_fenced ? strip(subject.text()) : subject.text();
      // In Markdown, only a fence on a line of its own closes a block.
      const bool is_block = may_be_fenced && text.ends_with("\n```");
      const std::string broken = check(parse_json(is_block ? without_fence(text) : text, {}));
      if (broken.empty()) return {};
      return {{"SCHEMA:" + broken, subject.whole()}};
    } catch (const Error&) {
      return {malformed};
    }
  };
  return {.find = find, .is_holistic = true, .identity = schema.value()};
}

}  // namespace assay::guard
