#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/field.h"
#include "engine/api/encoder.h"
#include "engine/api/message.h"
#include "guardrails/detectors/views.h"

namespace assay {
class LanguageModel;
}

namespace assay::guard {

struct Finding {
  std::string type;
  TextSpan span;  // of the original
  double score = 1;
};

// What surrounds a text.
struct Setting {
  std::string_view context;  // retrieved for it
  std::span<const Message> earlier;
};

inline bool is_system(std::string_view role) { return role == "system" || role == "developer"; }
inline bool is_tool(std::string_view role) { return role == "tool" || role == "function"; }

// One text, for any number of detectors on one thread. It makes each kind of view once.
class Subject {
 public:
  explicit Subject(std::string_view text, Setting setting = {}) : text_(text), setting_(setting) {}

  std::string_view text() const { return text_; }
  TextSpan whole() const { return {0, text_.size()}; }
  const Setting& setting() const { return setting_; }
  const std::vector<View>& views(Folding folding = Folding::latin) const;

  // Runs `scan` on each view's text, and puts what it finds in the original's terms.
  std::vector<Finding> scan(const std::function<std::vector<Finding>(std::string_view)>& scan,
                            Folding folding = Folding::latin) const;

 private:
  std::string_view text_;
  Setting setting_;
  mutable std::array<std::vector<View>, 2> views_;
};

// Text in, findings out. Any number of threads may share one.
struct Detector {
  // In any order, perhaps overlapping or repeated, and with scores from 0 to 1. Those under the threshold
  // come too, for a rail with a lower one. It throws if it cannot tell.
  std::function<std::vector<Finding>(const Subject&)> find;
  double threshold = 0.5;

  // Only one with a reach can check a stream. It promises that a finding depends on no more than this many
  // visible characters on either side of where it begins, and the rest of the words that those end in. One
  // that is longer is reported to the end of the text while its own end is not in sight.
  std::optional<size_t> reach;
  // It judges a text as a whole, for its role in a conversation, and does not look for things in it.
  bool is_holistic = false;
  // All that it depends on besides its options and the build: its models and files.
  Value identity;
};

// Whoever runs a policy opens its models, each once. The field is the model's name.
struct ModelOpener {
  template <class Model>
  static std::shared_ptr<Model> refuse(const Field& asker) {
    throw asker.error("this rail needs a model, and nothing here opens one",
                      "Give load_policy a ModelOpener.");
  }

  std::function<std::shared_ptr<Encoder>(const Field& name)> encoder = refuse<Encoder>;
  // Given the detector's options, which may name no model.
  std::function<std::shared_ptr<LanguageModel>(const Field& options)> judge = refuse<LanguageModel>;
};

}  // namespace assay::guard
