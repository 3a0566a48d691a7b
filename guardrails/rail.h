#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/jinja/template.h"
#include "base/pattern.h"
#include "guardrails/detectors/detector.h"

namespace assay::guard {

// From the mildest to the sternest.
enum class Action { allow, flag, redact, rewrite, block };
inline constexpr std::array kActionNames = {"allow", "flag", "redact", "rewrite", "block"};

inline const char* name_of(Action action) { return kActionNames.at(static_cast<size_t>(action)); }

// What a rail lets by, whatever its detector says.
struct AllowList {
  std::vector<std::string> phrases;  // a finding may lie anywhere within one, in any case
  std::vector<Pattern> patterns;     // it must match one whole

  bool covers(std::string_view text, TextSpan span) const;
};

// A test on the highest scores of some detectors, by their names.
struct Condition {
  Template expression;
  std::map<std::string, std::shared_ptr<const Detector>> detectors;
};

// It fires if its detector finds something and its condition holds. It has at least one of the two.
struct Rail {
  std::string name;
  Place place;
  std::shared_ptr<const Detector> detector;
  std::optional<Condition> condition;
  double threshold = 0.5;

  AllowList allowed;

  bool last_turn_only = false;

  Action action = Action::block;
  Action on_error = Action::block;
  std::string replacement = "<{type}>";
  std::optional<Template> rewriting;
  std::string message;
  std::map<std::string, std::string> messages;  // by the type of the finding

  // Nothing if it needs the whole text.
  std::optional<size_t> reach() const;
  // Whether it only looks for things, which mean the same whoever wrote them.
  bool only_searches() const { return !condition && !detector->is_holistic; }
};

// One text before any number of rails, none of whose detectors reads it twice.
class Inquiry {
 public:
  Inquiry(std::string text, const Setting& setting) : text_(std::move(text)), subject_(text_, setting) {}
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;

  const Subject& subject() const { return subject_; }
  const std::vector<Finding>& findings_of(const Detector& detector);

 private:
  std::string text_;
  Subject subject_;
  std::map<const Detector*, std::vector<Finding>> findings_;
};

struct Firing {
  std::vector<Finding> findings;  // in order; those that overlapped are one, of the surest type
  double score = 0;               // the highest, even under the threshold
  std::string error;              // why it could not tell
};

Firing examine(const Rail& rail, Inquiry& inquiry);

}  // namespace assay::guard
