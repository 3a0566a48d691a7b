#include <algorithm>
#include <set>

#include "base/text.h"
#include "guardrails/detectors/cues/cue_set.h"
#include "guardrails/detectors/cues/detectors.h"

namespace assay::guard {
namespace {

// Each cue counts once, and only in the model's own voice: a character in a story may refuse what they like.
double refusal_score(const Subject& reply) {
  static const CueSet cues(cue_file("refusal_words.yaml"), {cue_file("refusal_cues.yaml")});
  const std::string_view text = reply.views().front().text();
  const std::string_view bare = strip(text);
  const bool is_one_quotation = bare.starts_with('"') && bare.find('"', 1) == bare.size() - 1;
  std::set<const Cue*> counted;
  double total = 0;
  bool is_quoted = false;
  size_t read = 0;
  for (const CueMatch& match : cues.find(text)) {
    for (; read < match.span.begin; ++read)
      is_quoted = text[read] != '\n' && is_quoted != (text[read] == '"');
    if ((!is_quoted || is_one_quotation) && counted.insert(match.cue).second) total += match.cue->weight;
  }
  return score_of(total);
}

}  // namespace

Detector refusal_detector(const Field& options, const ModelOpener& /*models*/) {
  options.allow_only({"type", "threshold"});
  const auto find = [](const Subject& reply) -> std::vector<Finding> {
    const double score = refusal_score(reply);
    if (score == 0) return {};
    return {{"REFUSAL", {0, reply.text().size()}, score}};
  };
  return {.find = find, .is_holistic = true};
}

bool is_refusal(std::string_view reply) { return refusal_score(Subject(reply)) >= score_of(1); }

}  // namespace assay::guard
