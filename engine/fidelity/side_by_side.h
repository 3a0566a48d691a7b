#pragma once

#include <memory>

#include "engine/builtin/model_setup.h"
#include "engine/fidelity/divergence.h"

namespace assay {

// Two models in one process, so that their logits need never be stored.
class SideBySide {
 public:
  struct Side {
    std::string model;
    EngineOptions options;
  };

  // Checks all that it can, and loads nothing yet.
  SideBySide(const Side& reference, const Side& candidate, const std::string& text_file,
             std::optional<size_t> limit);

  const ModelSetup& reference() const { return reference_.setup; }
  const ModelSetup& candidate() const { return candidate_.setup; }
  const WindowedText& text() const { return text_; }

  std::vector<Divergence> compare(const Window& window);
  // See `scan_layers`. The candidate must be quantized.
  std::vector<double> scan_candidate();

 private:
  struct Loaded {
    explicit Loaded(const Side& side);
    Dense logits_of(const Window& window);

    size_t ranks;
    ModelSetup setup;
    std::unique_ptr<RankGroup> group;
  };

  Loaded reference_;
  WindowedText text_;
  Loaded candidate_;
  ThreadPool pool_;
  Algebra algebra_;
};

}  // namespace assay
