#include "engine/fidelity/side_by_side.h"

#include "engine/quantize/sensitivity.h"

namespace assay {
namespace {

// Two models share the memory, and neither needs more than a window's worth.
EngineOptions for_one_window(EngineOptions options) {
  options.speculate.clear();
  options.cache_tokens = kWindowTokens;
  options.batch_tokens = std::min(options.batch_tokens.value_or(kWindowTokens), kWindowTokens);
  return options;
}

WindowedText windows_for(const ModelSetup& setup, const std::string& file, std::optional<size_t> limit) {
  return read_windows(file, setup.tokenizer(), setup.architecture().vocabulary, setup.window(), limit);
}

}  // namespace

SideBySide::Loaded::Loaded(const Side& side)
    : ranks(side.options.tensor_parallel), setup(side.model, for_one_window(side.options)) {}

Dense SideBySide::Loaded::logits_of(const Window& window) {
  if (!group) group = std::make_unique<RankGroup>(ranks, setup.starter(0));
  Dense logits(scored_part(window).count, setup.architecture().vocabulary);
  const size_t batch = setup.limits().batch_tokens;
  for (size_t first = 0, shown = 0; first < window.size(); first += batch) {
    const auto step =
        std::make_shared<const Step>(step_over(window, {first, std::min(batch, window.size() - first)}));
    group->submit(step);
    const Slice rows{shown, step->shown_rows.size()};
    for (size_t token = 0; const ShardResult& shard : group->collect()) {
      place_logits(shard.logits, rows, token, logits);
      token += shard.logits.size() / std::max<size_t>(1, rows.count);
    }
    shown += rows.count;
  }
  return logits;
}

SideBySide::SideBySide(const Side& reference, const Side& candidate, const std::string& text_file,
                       std::optional<size_t> limit)
    : reference_(reference),
      text_(windows_for(reference_.setup, text_file, limit)),
      candidate_(candidate),
      pool_(candidate_.setup.threads()),
      algebra_{cpu::choose_kernels(candidate.options.instruction_set), pool_} {
  if (candidate_.setup.architecture().vocabulary != reference_.setup.architecture().vocabulary ||
      windows_for(candidate_.setup, text_file, limit).windows != text_.windows) {
    throw bad_input({candidate.model}, "its tokens or its window are not those of " + reference.model,
                    "Measure fidelity between models that share a tokenizer, and compare others on suites.");
  }
}

std::vector<Divergence> SideBySide::compare(const Window& window) {
  const Dense expected = reference_.logits_of(window);
  return diverge(window, expected, candidate_.logits_of(window), algebra_);
}

std::vector<double> SideBySide::scan_candidate() {
  const ModelSource& source = candidate_.setup.source();
  return scan_layers(source, source.quantization().value(), text_.windows, algebra_);
}

}  // namespace assay
