#include "engine/formats/shipped.h"

#include <algorithm>

#include "base/error.h"
#include "base/thread_pool.h"
#include "engine/backend/encoded_matrix.h"

namespace assay {
namespace {

EncodedMatrix::Traits traits_of(const TensorView& part) {
  return part.encoded != nullptr ? part.encoded->traits() : EncodedMatrix::Traits();
}

bool is_quantized(const MatrixSource& matrix) {
  return std::ranges::any_of(matrix.parts,
                             [](const TensorView& part) { return traits_of(part).is_quantized; });
}

// Parts that are multiplied at once share their input. As in vLLM, it takes the largest of their scales.
std::optional<InputCoding> shared_input_coding(const MatrixSource& matrix) {
  std::optional<InputCoding> shared = traits_of(matrix.parts.front()).input_coding;
  const auto kind_of = [](const std::optional<InputCoding>& coding) {
    return coding ? std::optional(std::tuple(coding->code, coding->run, coding->static_scale > 0))
                  : std::nullopt;
  };
  for (const TensorView& part : matrix.parts) {
    const std::optional<InputCoding> own = traits_of(part).input_coding;
    if (kind_of(own) != kind_of(shared)) {
      throw bad_input({"--model"},
                      "k_proj and v_proj, or gate_proj and up_proj, quantize their input differently",
                      "Quantize each pair by one scheme.");
    }
    if (shared && own) shared->static_scale = std::max(shared->static_scale, own->static_scale);
  }
  return shared;
}

Narrowing stored_codes_of(const MatrixSource& matrix, const Scheme& scheme, float static_scale) {
  const auto make = [parts = matrix.parts, scheme, static_scale](Slice kept, ThreadPool& pool) {
    const std::vector<TensorView> rows = MatrixSource{parts}.with_rows(kept).rows();
    QuantizedMatrix codes = blank_matrix(scheme, rows.size(), parts.front().columns);
    codes.staging.static_scale = static_scale;
    // Some formats pack neighbouring outputs together.
    constexpr size_t kRowsPerTask = 128;
    pool.for_each(divide_up(rows.size(), kRowsPerTask), [&](size_t task, size_t /*worker*/) {
      for (size_t i = task * kRowsPerTask; i < std::min(rows.size(), (task + 1) * kRowsPerTask); ++i)
        rows[i].encoded->copy_codes(rows[i].start / rows[i].columns, i, codes);
    });
    return codes;
  };
  return {scheme, make, {0, matrix.outputs()}, {0, matrix.inputs()}};
}

void keep_codes(MatrixSource& matrix, Element precision) {
  const std::optional<Scheme> scheme = traits_of(matrix.parts.front()).scheme;
  const auto has_it = [&](const TensorView& part) {
    return traits_of(part).scheme == scheme && (precision != Element::f32 || !traits_of(part).is_rounded);
  };
  if (!scheme || !std::ranges::all_of(matrix.parts, has_it)) return;
  const bool codes_inputs = scheme->code != Code::int4;
  matrix.narrowing =
      stored_codes_of(matrix, *scheme, codes_inputs ? matrix.input_coding.value().static_scale : 0);
  if (codes_inputs) matrix.input_coding.reset();
}

}  // namespace

WeightSources as_shipped(WeightSources weights, Element precision) {
  for (LayerSources& layer : weights.layers) {
    for (const auto member : kLayerMatrices) {
      (layer.*member).input_coding = shared_input_coding(layer.*member);
      keep_codes(layer.*member, precision);
    }
  }
  if (weights.head) weights.head->input_coding = shared_input_coding(*weights.head);
  return weights;
}

bool has_quantized_parts(const WeightSources& weights) {
  return std::ranges::any_of(weights.matrices(), is_quantized);
}

bool is_imitated(const WeightSources& weights) {
  return std::ranges::any_of(weights.layers, [](const LayerSources& layer) {
    return std::ranges::any_of(kLayerMatrices, [&](auto member) {
      const MatrixSource& matrix = layer.*member;
      return matrix.input_coding || (!matrix.narrowing && is_quantized(matrix));
    });
  });
}

}  // namespace assay
