#include "engine/cuda/quantized_products.h"

#include <bit>

namespace assay::cuda {
namespace {

// Larger batches go through in parts.
constexpr size_t kMostRowsAtOnce = 8192;
constexpr size_t kMostSums = size_t{1} << 26;

cudaDataType type_of_codes(Code code, bool has_fp8) {
  if (code == Code::int8) return CUDA_R_8I;
  return has_fp8 ? CUDA_R_8F_E4M3 : CUDA_R_16BF;
}

// Where in a band an output lies: four lanes of a panel have it, as the first or second of their two.
struct Place {
  int panel;
  int quad;
  int which;
};

template <class Action>
void for_each_output(const QuantizedMatrix& matrix, size_t band, const Action& action) {
  for (int i = 0; i < kBandOutputs && band * kBandOutputs + i < matrix.outputs; ++i)
    action(band * kBandOutputs + i, Place{i / kPanelOutputs, i % 8, i / 8 % 2});
}

void pack_codes(const QuantizedMatrix& matrix, size_t band, BandStep* steps) {
  for_each_output(matrix, band, [&](size_t output, Place place) {
    const uint8_t* codes = &matrix.codes[output * matrix.inputs];
    for (int first = 0; first < static_cast<int>(matrix.inputs); first += 4) {
      uint32_t word = 0;
      for (int i = 0; i < 4; ++i) word |= uint32_t{codes[first + i]} << bit_of(i, place.which);
      LaneCodes& lane =
          steps[first / kStepInputs].lanes[place.panel][4 * place.quad + first % kHalfInputs / 8];
      lane.words[first / kHalfInputs % 2][first / 4 % 2] |= word;
    }
  });
}

void pack_groups(const QuantizedMatrix& matrix, size_t band, BandGroup* groups) {
  for_each_output(matrix, band, [&](size_t output, Place place) {
    for (size_t group = 0; group < matrix.groups(); ++group) {
      const size_t index = output * matrix.groups() + group;
      const uint32_t scale = narrow(matrix.scales[index], Element::f16);
      groups[group].scales[place.panel][place.quad] |= scale << 16 * place.which;
      groups[group].zeros[place.panel][place.quad] |= matrix.zeros[index] << 8 * place.which;
    }
  });
}

}  // namespace

QuantizedForm::QuantizedForm(const MatrixSource& source, Element precision, size_t most_rows, bool has_fp8)
    : scheme(source.narrowing.value().scheme),
      staged_type(scheme.code == Code::int4 ? type_of(precision) : type_of_codes(scheme.code, has_fp8)),
      outputs(round_up(source.outputs(), scheme.code == Code::int4 ? kBandOutputs : kEightBitOutputs)),
      inputs(source.narrowing.value().padded_inputs()),
      rows_at_once(
          round_up(std::min({most_rows, kMostRowsAtOnce, std::bit_floor(divide_up(kMostSums, outputs))}),
                   kEightBitRows)) {}

size_t QuantizedForm::weight_bytes() const {
  if (scheme.code != Code::int4) return outputs * (inputs * bytes_of(staged_type) + 2 * sizeof(float));
  return outputs * (inputs / 2 + sizeof(float)) +
         outputs / kBandOutputs * (inputs / scheme.group) * sizeof(BandGroup);
}

QuantizedWeights QuantizedProducts::load(const MatrixSource& source, Element output, size_t most_rows) {
  const QuantizedMatrix matrix = source.narrowing.value().produce(uploader_.pool());
  const Staging& staging = matrix.staging;
  QuantizedWeights weights{{source, output, most_rows, has_fp8_}};
  if (!staging.factors.empty()) weights.factors = uploader_.send_vector(staging.factors, Element::f32);
  weights.staging = {static_cast<int>(staging.lead), static_cast<const float*>(weights.factors.data),
                     staging.rotated, staging.static_scale};
  weights.bias = uploader_.send_vector(widen(source.biases, weights.form.outputs), Element::f32);
  if (matrix.scheme.code == Code::int4) {
    send_int4(matrix, weights);
  } else {
    send_eight_bits(matrix, weights);
  }
  staged_.reserve(weights.form.staged_bytes(), stream_);
  row_scales_.reserve(weights.form.rows_at_once * sizeof(float), stream_);
  sums_.reserve(weights.form.sum_bytes(), stream_);
  return weights;
}

void QuantizedProducts::multiply(const DeviceRows& in, const QuantizedWeights& weights,
                                 const DeviceRows& out) {
  const auto at_once = static_cast<int>(weights.form.rows_at_once);
  for (int first = 0; first < in.count; first += at_once) {
    const int rows = std::min(at_once, in.count - first);
    if (weights.form.scheme.code == Code::int4) {
      multiply_int4(in.slice(first, rows), weights, out.slice(first, rows));
    } else {
      multiply_eight_bits(in.slice(first, rows), weights, out.slice(first, rows));
    }
  }
}

void QuantizedProducts::Scratch::reserve(size_t wanted, cudaStream_t stream) {
  if (wanted <= bytes) return;
  memory.reset();
  memory = allocate(wanted);
  bytes = wanted;
  zero(memory.get(), bytes, stream);
}

void QuantizedProducts::send_eight_bits(const QuantizedMatrix& matrix, QuantizedWeights& to) {
  const QuantizedForm& form = to.form;
  const size_t row_bytes = form.inputs * bytes_of(form.staged_type);
  to.codes = allocate(form.outputs * row_bytes);
  to.product = &products_.prepare(
      {to.codes.get(), form.staged_type, static_cast<int>(form.outputs), static_cast<int>(form.inputs)},
      Element::f32, false);
  uploader_.send_rows(form.outputs, row_bytes, to.codes.get(), [&](size_t output, std::byte* row) {
    if (output >= matrix.outputs) return;
    const std::span codes(&matrix.codes[output * matrix.inputs], matrix.inputs);
    if (form.staged_type == CUDA_R_16BF) {
      std::ranges::transform(codes, reinterpret_cast<uint16_t*>(row),
                             [](uint8_t code) { return narrow(decode_fp8(code), Element::bf16); });
    } else {
      std::ranges::copy(std::as_bytes(codes), row);
    }
  });
  std::vector<float> scales = matrix.scales;
  scales.resize(form.outputs);
  to.scales = uploader_.send_vector(scales, Element::f32).memory;
}

void QuantizedProducts::send_int4(const QuantizedMatrix& matrix, QuantizedWeights& to) {
  const size_t bands = to.form.outputs / kBandOutputs;
  const auto send = [&]<class T>(size_t count, void (*pack)(const QuantizedMatrix&, size_t, T*)) {
    DeviceBytes memory = allocate(bands * count * sizeof(T));
    uploader_.send_rows(bands, count * sizeof(T), memory.get(),
                        [&](size_t band, std::byte* row) { pack(matrix, band, reinterpret_cast<T*>(row)); });
    return memory;
  };
  to.codes = send(matrix.inputs / kStepInputs, pack_codes);
  to.scales = send(matrix.groups(), pack_groups);
}

void QuantizedProducts::multiply_eight_bits(const DeviceRows& in, const QuantizedWeights& weights,
                                            const DeviceRows& out) {
  const QuantizedForm& form = weights.form;
  const Operand staged{staged_.memory.get(), form.staged_type, in.count, static_cast<int>(form.inputs)};
  const Operand sums{sums_.memory.get(), form.staged_type == CUDA_R_8I ? CUDA_R_32I : CUDA_R_32F, in.count,
                     static_cast<int>(form.outputs)};
  auto* row_scales = reinterpret_cast<float*>(row_scales_.memory.get());
  code_rows(in, weights.staging, form.scheme.code, staged, row_scales, stream_);
  weights.product->multiply(staged.data, in.count, weights.codes.get(), nullptr, sums.data);
  scale_sums(sums,
             {row_scales, reinterpret_cast<const float*>(weights.scales.get()),
              static_cast<const float*>(weights.bias.data)},
             out, stream_);
}

void QuantizedProducts::multiply_int4(const DeviceRows& in, const QuantizedWeights& weights,
                                      const DeviceRows& out) {
  const auto inputs = static_cast<int>(weights.form.inputs);
  const DeviceRows staged{staged_.memory.get(), out.element, in.count, inputs, inputs};
  stage_rows(in, weights.staging, staged, stream_);
  cuda::multiply_int4(
      staged,
      {reinterpret_cast<const BandStep*>(weights.codes.get()),
       reinterpret_cast<const BandGroup*>(weights.scales.get()), static_cast<const float*>(weights.bias.data),
       inputs, static_cast<int>(weights.form.scheme.group)},
      out, stream_);
}

}  // namespace assay::cuda
