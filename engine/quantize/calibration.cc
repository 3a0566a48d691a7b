#include "engine/quantize/calibration.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/digest.h"
#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "base/machine.h"
#include "engine/backend/not_finite.h"
#include "engine/quantize/activations.h"
#include "engine/quantize/awq.h"
#include "engine/quantize/gptq.h"
#include "engine/quantize/nearest.h"
#include "engine/quantize/sensitivity.h"
#include "engine/quantize/stored_codes.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

fs::path cache_entry(const Value& digests, const Recipe& recipe, const WindowedText& text,
                     const Algebra& algebra) {
  const Value key =
      Value::List{build_id(),          algebra.kernels.instruction_set, digests,         text.sha256,
                  text.windows.size(), name_of(recipe.code.value()),    flags_of(recipe)};
  return cache_folder() / "quantized" / sha256(to_json(key));
}

// Every layer sees the wide model's activations, so its codes hold whichever others stay wide, and a
// calibration that was killed need not find them again.
void calibrate_layers(const ModelSource& source, const Recipe& recipe, const std::vector<Window>& windows,
                      const fs::path& folder, const Algebra& algebra) {
  const Architecture& architecture = source.whole().architecture;
  std::vector<bool> done(architecture.layers, true);
  for (size_t layer = 0; layer < done.size(); ++layer) {
    for (size_t index = 0; index < kLayerMatrices.size(); ++index)
      done[layer] = done[layer] && holds_codes(codes_file(folder, layer, index));
  }
  if (std::ranges::count(done, false) == 0) return;

  log_info(fmt::format("Calibrating on {} tokens of {}; the result is kept in {}",
                       windows.size() * windows.front().size(), recipe.calibration, folder.string()));
  Streams streams = Walker(architecture, windows, algebra).embed(source.wide_weights());
  ProgressLine progress("Calibrating");
  for (size_t layer = 0; layer < done.size(); ++layer) {
    progress.update(static_cast<int64_t>(layer), std::ssize(done),
                    fmt::format("layer {} of {}", layer + 1, done.size()));
    const LayerSources& sources = source.wide_weights().layers[layer];
    LayerInputs inputs;
    Walker(architecture, windows, algebra)
        .advance(layer, sources, {&streams, 1}, done[layer] ? nullptr : &inputs);
    for (size_t index = 0; !done[layer] && index < kLayerMatrices.size(); ++index) {
      if (!std::ranges::all_of(inputs[index], [](float input) { return std::isfinite(input); }))
        throw not_finite({recipe.calibration});
      const MatrixSource& matrix = sources.*kLayerMatrices[index];
      store_codes(codes_file(folder, layer, index),
                  calibrate_matrix(matrix, view_of(inputs[index], matrix.inputs()), recipe, algebra));
    }
    source.release_pages();
  }
}

// The most sensitive first.
std::vector<size_t> rank_layers(const ModelSource& source, const Quantization& quantization,
                                const std::vector<Window>& windows, const fs::path& file,
                                const Algebra& algebra) {
  if (std::error_code absent; !exists(file, absent))
    write_file_atomically(file, to_json(Value::list_of(scan_layers(source, quantization, windows, algebra))));
  const std::vector<Field> losses = read_json_file(file).items();
  std::vector<size_t> layers(losses.size());
  std::iota(layers.begin(), layers.end(), 0);
  std::ranges::stable_sort(layers, std::greater(), [&](size_t layer) { return losses[layer].number(); });
  return layers;
}

}  // namespace

QuantizedMatrix calibrate_matrix(const MatrixSource& source, const TensorView& inputs, const Recipe& recipe,
                                 const Algebra& algebra) {
  const Scheme scheme = recipe.scheme();
  const size_t width = round_up(source.inputs(), scheme.unit());
  const auto inputs_after = [&](const Staging& staging) {
    return algebra.staged({{inputs}}, staging, width);
  };
  const auto weights_after = [&](const Staging& staging) {
    return algebra.staged(source, for_weights(staging), width);
  };

  Staging staging{.rotated = recipe.is_rotated()};
  if (recipe.quantizer == Quantizer::awq) {
    const Dense plain = inputs_after({});
    const Dense gram = algebra.gram(plain);
    staging.factors = awq_factors(source, scheme, plain, gram, algebra);
    QuantizedMatrix matrix = round_to_nearest(source, scheme, staging, algebra.pool);
    clip_groups(weights_after(staging), gram, algebra, matrix);
    return matrix;
  }
  if (recipe.smoothing)
    staging.factors = smoothing_factors(inputs_after({}), weights_after({}), *recipe.smoothing);
  if (recipe.scales != ScaleRule::dynamic)
    staging.static_scale = clipping_point(inputs_after(staging), recipe.scales) / largest_of(scheme.code);
  QuantizedMatrix matrix = round_to_nearest(source, scheme, staging, algebra.pool);
  if (recipe.quantizer == Quantizer::gptq)
    refine_by_gptq(weights_after(staging), algebra.gram(inputs_after(staging)), algebra, matrix);
  return matrix;
}

Quantization calibrate(const ModelSource& source, const Value& digests, const Recipe& recipe,
                       const WindowedText& text, const Algebra& algebra) {
  const fs::path folder = cache_entry(digests, recipe, text, algebra);
  make_folders(folder);
  // Another process may be at the same work.
  AppendFile lock(folder / "lock");
  lock.lock();

  Quantization quantization{recipe.scheme(), recipe.is_rotated(), recipe.wide_layers};
  if (recipe.is_calibrated()) {
    calibrate_layers(source, recipe, text.windows, folder, algebra);
    quantization.folder = fs::absolute(folder);
  }
  if (recipe.keep_wide == 0) return quantization;
  std::vector<size_t> worst =
      rank_layers(source, quantization, text.windows, folder / "layers.json", algebra);
  std::erase_if(worst, [&](size_t layer) { return std::ranges::count(recipe.wide_layers, layer) > 0; });
  worst.resize(std::min(worst.size(), recipe.keep_wide));
  log_info(fmt::format("The most sensitive layers stay wide: {}", fmt::join(worst, ", ")));
  quantization.wide_layers.insert(quantization.wide_layers.end(), worst.begin(), worst.end());
  return quantization;
}

}  // namespace assay
