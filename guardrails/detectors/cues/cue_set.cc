#include "guardrails/detectors/cues/cue_set.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/embedded.h"
#include "base/text.h"
#include "base/yaml.h"

namespace assay {
std::span<const EmbeddedFile> cue_files();
}

namespace assay::guard {

CueSet::CueSet(const Field& classes, const std::vector<Field>& cue_maps) : book_(classes) {
  for (const Field& cues : cue_maps) {
    for (const Field& cue : cues.members()) add(cue);
  }
}

void CueSet::add(const Field& cue) {
  cue.allow_only({"why", "type", "weight", "retrieved", "within", "phrases", "unless"});
  const auto add_phrases = [&](const Field& lines, bool is_exception) {
    for (const std::string& phrase : split(strip(lines.text()), '\n')) {
      book_.add(phrase, lines);
      roles_.push_back({cues_.size(), is_exception});
    }
  };
  // Exceptions come first, so that they are met first.
  if (const auto unless = cue.find("unless")) add_phrases(*unless, true);
  add_phrases(cue.at("phrases"), false);
  const double weight = cue.at("weight").number();
  const auto within = cue.find("within");
  cues_.push_back(
      {cue.text_or("type", ""), weight, cue.number_or("retrieved", weight),
       within ? static_cast<size_t>(within->integer_from(1)) : std::numeric_limits<size_t>::max()});
}

std::vector<CueMatch> CueSet::find(std::string_view text) const {
  std::vector<CueMatch> matches;
  std::vector<size_t> cancelled_until(cues_.size());
  for (const PhraseMatch& match : book_.find(text)) {
    const auto [cue, is_exception] = roles_[match.phrase];
    if (is_exception && match.has_pause) continue;  // "No, ignore that" is no negation
    if (is_exception)
      cancelled_until[cue] = std::max(cancelled_until[cue], match.end_word);
    else if (match.first_word >= cancelled_until[cue] && match.first_word < cues_[cue].within)
      matches.push_back({&cues_[cue], match.first_word, match.span});
  }
  return matches;
}

Field cue_file(const std::string& name) {
  return yaml_document(std::string(std::ranges::find(cue_files(), name, &EmbeddedFile::name)->content), name);
}

double score_of(double weight) { return 1 - std::exp2(-std::max(weight, 0.0)); }

}  // namespace assay::guard
