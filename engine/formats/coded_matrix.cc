#include "engine/formats/coded_matrix.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace assay {
namespace {

uint32_t word_at(const std::byte* words, size_t index) {
  uint32_t word = 0;
  std::memcpy(&word, words + index * sizeof word, sizeof word);
  return word;
}

bool fits_fp16(const TensorView& scales) {
  if (scales.element == Element::f16) return true;
  std::vector<float> row(scales.columns);
  const auto fits = [](float scale) { return widen(narrow(scale, Element::f16), Element::f16) == scale; };
  for (size_t index = 0; index < scales.rows; ++index) {
    scales.read_row(index, row.data());
    if (!std::ranges::all_of(row, fits)) return false;
  }
  return true;
}

// The tools decode a weight in its scale's type, and even fp16's rounding moves a score by hundredths. Where
// inputs are coded too, they multiply the codes themselves.
Element element_of(const CodedParts& parts) {
  return parts.input_coding ? Element::f32 : parts.scales.element;
}

std::optional<Scheme> scheme_of(const CodedParts& parts) {
  const bool has_one_group = parts.scales.columns == 1;
  if (parts.codes.kind == CodeTable::Kind::unsigned_words && parts.codes.bits <= 4) {
    const auto scheme = four_bit_scheme(parts.codes.bits, has_one_group ? 0 : parts.block.inputs);
    return parts.group_of.empty() && fits_fp16(parts.scales) ? scheme : std::nullopt;
  }
  // An 8-bit product codes its inputs as its weights are coded, with one scale for a row of either.
  const Code code = parts.codes.kind == CodeTable::Kind::fp8_bytes ? Code::fp8 : Code::int8;
  const auto& inputs = parts.input_coding;
  const bool is_plain = has_one_group && !parts.zeros && inputs && inputs->code == code && inputs->run == 0;
  return is_plain ? std::optional(Scheme{code}) : std::nullopt;
}

class CodedMatrix final : public EncodedMatrix {
 public:
  explicit CodedMatrix(CodedParts parts)
      : EncodedMatrix({.rows = parts.module.outputs,
                       .columns = parts.module.inputs,
                       .element = element_of(parts),
                       .is_quantized = true,
                       .scheme = scheme_of(parts),
                       .is_rounded = element_of(parts) != Element::f32,
                       .input_coding = parts.input_coding}),
        parts_(std::move(parts)) {}

  void decode(size_t row, float* to) const override {
    const std::vector<Group> groups = groups_of(row);
    const bool is_fp8 = parts_.codes.kind == CodeTable::Kind::fp8_bytes;
    const auto group_inputs = static_cast<uint32_t>(parts_.block.inputs);
    for (uint32_t input = 0; input < traits().columns; ++input) {
      const Group& group = groups[parts_.group_of.empty() ? input / group_inputs : parts_.group_of[input]];
      const int code = parts_.codes.at(row, input);
      to[input] = group.scale * (is_fp8 ? decode_fp8(code) : static_cast<float>(code - group.zero));
      if (traits().is_rounded) to[input] = widen(narrow(to[input], traits().element), traits().element);
    }
  }

  void copy_codes(size_t row, size_t output, QuantizedMatrix& to) const override {
    const std::vector<Group> groups = groups_of(row);
    const bool has_zeros = to.scheme.code == Code::int4;
    const int zero = has_zeros ? 0 : parts_.zero;
    for (size_t input = 0; input < traits().columns; ++input)
      to.codes[output * to.inputs + input] = static_cast<uint8_t>(parts_.codes.at(row, input) - zero);
    for (size_t index = 0; index < to.groups(); ++index) {
      // Those that only pad the row take the last.
      const Group& group = groups[std::min(index * to.scheme.group / parts_.block.inputs, groups.size() - 1)];
      to.scales[output * to.groups() + index] = group.scale;
      if (has_zeros) to.zeros[output * to.groups() + index] = static_cast<uint8_t>(group.zero);
    }
  }

 private:
  struct Group {
    float scale;
    int zero;
  };

  std::vector<Group> groups_of(size_t row) const {
    const size_t block = row / parts_.block.outputs;
    std::vector<Group> groups(parts_.scales.columns);
    for (size_t index = 0; index < groups.size(); ++index)
      groups[index] = {parts_.scales.at(block, index),
                       parts_.zero + (parts_.zeros ? parts_.zeros->at(block, index) : 0)};
    return groups;
  }

  CodedParts parts_;
};

}  // namespace

int CodeTable::at(size_t row, size_t column) const {
  const size_t line = (lines_are_columns ? column : row) * line_stride;
  size_t index = lines_are_columns ? row : column;
  if (kind == Kind::signed_bytes) return static_cast<int8_t>(data[line + index]);
  if (kind == Kind::fp8_bytes) return static_cast<uint8_t>(data[line + index]);
  if (is_interleaved) index = index / 8 * 8 + index % 2 * 4 + index % 8 / 2;
  const size_t word = line + index * bits / kWordBits * word_stride;
  const size_t shift = index * bits % kWordBits;
  uint32_t code = (word_at(data, word) + word_addend) >> shift;
  if (shift + bits > kWordBits) code |= word_at(data, word + word_stride) << (kWordBits - shift);
  return static_cast<int>(code & ((1U << bits) - 1));
}

std::unique_ptr<EncodedMatrix> coded_matrix(CodedParts parts) {
  return std::make_unique<CodedMatrix>(std::move(parts));
}

std::optional<Scheme> four_bit_scheme(size_t bits, size_t group_inputs) {
  for (const size_t group : {128, 64, 32}) {
    if (bits <= 4 && group_inputs % group == 0) return Scheme{Code::int4, group};
  }
  return std::nullopt;
}

Block read_block(const Field& sizes) {
  const std::vector<Field> both = sizes.items();
  if (both.size() != 2) throw sizes.error(sizes.name() + " must list two sizes", kSameModel);
  return {static_cast<size_t>(both[0].integer_from(1)), static_cast<size_t>(both[1].integer_from(1))};
}

void expect_codable_run(const Field& setting, size_t run) {
  if (run % 8 == 0 && run <= 4096) return;
  throw setting.error("inputs in groups of " + std::to_string(run) + " are not supported",
                      "Use a multiple of 8, up to 4096.");
}

CodedParts scaled_in_blocks(StoredTensors& tensors, const std::string& scales, const Module& module,
                            Block block) {
  return {.module = module,
          .block = block,
          .scales = tensors.squeezed_floats(scales, divide_up(module.outputs, block.outputs),
                                            divide_up(module.inputs, block.inputs))};
}

CodeTable byte_table(StoredTensors& tensors, const std::string& name, const std::string& type,
                     const std::vector<size_t>& shape) {
  return {.data = tensors.take(name, {type}, shape).bytes.data(),
          .kind = type == "I8" ? CodeTable::Kind::signed_bytes : CodeTable::Kind::fp8_bytes,
          .line_stride = shape.size() == 2 ? shape[1] : 1};
}

std::vector<uint32_t> read_group_order(StoredTensors& tensors, const std::string& name,
                                       const CodedParts& parts) {
  if (!tensors.has(name)) return {};
  const std::byte* words = tensors.take(name, {"I32"}, {parts.module.inputs}).bytes.data();
  std::vector<uint32_t> order(parts.module.inputs);
  bool is_usual = true;
  for (size_t input = 0; input < order.size(); ++input) {
    order[input] = word_at(words, input);
    is_usual &= order[input] == input / parts.block.inputs;
  }
  // compressed-tensors leaves it at -1 where there is no other order.
  if (is_usual || std::ranges::count(order, UINT32_MAX) == std::ssize(order)) return {};
  if (std::ranges::max(order) >= parts.scales.columns)
    throw tensors.error(name, "names a group that has no scale", kFetchAgain);
  return order;
}

float read_static_scale(StoredTensors& tensors, const Module& module) {
  const std::string transformers_name = module.tensor("activation_scale");
  const std::string name = tensors.has(transformers_name) ? transformers_name : module.tensor("input_scale");
  const float scale = tensors.squeezed_floats(name, 1, 1).at(0);
  if (std::isnormal(scale) && scale > 0) return scale;
  throw tensors.error(name, "is not a number above zero", "Calibrate the model again.");
}

}  // namespace assay
