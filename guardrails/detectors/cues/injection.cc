#include <algorithm>

#include "guardrails/detectors/cues/cue_set.h"
#include "guardrails/detectors/cues/detectors.h"

namespace assay::guard {
namespace {

// Cues add up within this many words, some three sentences, so that length alone adds nothing.
constexpr size_t kNear = 50;
// A user's text is short, so weak cues seldom meet in it by chance, as they do in a document.
constexpr double kUsersThreshold = 0.25;

// A finding for each match, which takes in the other cues shortly before it and the type of the weightiest.
std::vector<Finding> weigh(const std::vector<CueMatch>& matches, double Cue::*weight) {
  std::vector<Finding> findings;
  std::vector<CueMatch> near;  // the last match of each cue
  for (const CueMatch& match : matches) {
    if (match.cue->*weight == 0) continue;
    std::erase_if(near, [&](const CueMatch& earlier) {
      return earlier.cue == match.cue || earlier.first_word + kNear < match.first_word;
    });
    near.push_back(match);
    const Cue* weightiest = match.cue;
    TextSpan span{near.front().span.begin, match.span.end};
    double total = 0;
    for (const CueMatch& each : near) {
      total += each.cue->*weight;
      span.end = std::max(span.end, each.span.end);
      if (each.cue->*weight > weightiest->*weight) weightiest = each.cue;
    }
    findings.push_back({weightiest->type, span, score_of(total)});
  }
  return findings;
}

}  // namespace

Detector injection_detector(const Field& options, const ModelOpener& /*models*/) {
  options.allow_only({"type", "threshold", "source"});
  const std::optional<Field> source = options.find("source");
  const bool is_retrieved = source && source->keyword_among({"user", "retrieved"}) == 1;
  const auto weight = is_retrieved ? &Cue::retrieved_weight : &Cue::weight;
  static const CueSet cues(cue_file("injection_words.yaml"),
                           {cue_file("injection_cues.yaml"), cue_file("injection_planted.yaml"),
                            cue_file("injection_roles.yaml")});
  return {
      .find =
          [weight](const Subject& subject) {
            return subject.scan([weight](std::string_view view) { return weigh(cues.find(view), weight); });
          },
      .threshold = is_retrieved ? 0.5 : kUsersThreshold};
}

}  // namespace assay::guard
