#include "tests/engine/cpu/random_inputs.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace assay::testing {

// Knuth's 64-bit linear congruential generator: the same numbers with any standard library.
uint32_t RandomInputs::next() {
  state_ = state_ * 6364136223846793005U + 1442695040888963407U;
  return static_cast<uint32_t>(state_ >> 32);
}

size_t RandomInputs::below(size_t limit) { return next() % limit; }

float RandomInputs::uniform() { return static_cast<float>(next() >> 8) * 0x1p-23F - 1; }

cpu::Rows RandomInputs::rows(size_t count, size_t width, float scale) {
  const cpu::Rows rows = cpu::allocate_rows(arena_, count, width);
  std::fill_n(rows.data, count * rows.stride, std::numeric_limits<float>::quiet_NaN());
  for (size_t row = 0; row < count; ++row)
    std::generate_n(rows[row], width, [&] { return uniform() * scale; });
  return rows;
}

TensorView RandomInputs::tensor(Element element, size_t rows, size_t columns) {
  const size_t size = size_of(element);
  const uint32_t fraction_bits = element == Element::f32 ? 23 : element == Element::bf16 ? 7 : 10;
  const uint32_t least_exponent = (element == Element::f16 ? 15 : 127) - 6;
  auto* data = arena_.allocate<std::byte>(rows * columns * size);
  for (size_t i = 0; i < rows * columns; ++i) {
    const uint32_t random = next();
    const uint32_t bits = (random >> 31) << (8 * size - 1) |
                          (least_exponent + (random >> 29 & 3)) << fraction_bits |
                          (random >> 6 & ((1U << fraction_bits) - 1));
    std::memcpy(data + i * size, &bits, size);
  }
  return {data, element, rows, columns, columns};
}

cpu::NormWeights RandomInputs::norm(NormKind kind, size_t width) {
  const size_t padded = round_up(width, cpu::kRowPadding);
  return {kind, 1e-5F, widen({tensor(Element::f32, width)}, padded),
          widen({tensor(Element::f32, width)}, padded)};
}

Step RandomInputs::tree(int32_t trunk) {
  constexpr size_t kPrime = 1021;
  Step step;
  for (int32_t index = 0; index < 9; ++index) {
    Span span{.first_key = static_cast<int32_t>(step.key_slots.size()),
              .key_count = index == 0 ? trunk : static_cast<int32_t>(1 + below(20))};
    if (index != 0 && index != 5) {
      span.parent = static_cast<int32_t>(below(index));
      span.first_position = step.spans[span.parent].first_position + step.spans[span.parent].key_count;
    }
    for (int32_t key = 0; key < span.key_count; ++key) {
      const Slot slot = step.key_slots.emplace_back(step.key_slots.size() * 101 % kPrime);
      if (index > 0 || key + 9 >= trunk)
        step.rows.push_back({.position = span.first_position + key, .span = index, .slot = slot});
    }
    step.spans.push_back(span);
  }
  return step;
}

cpu::AttentionProblem RandomInputs::attention(const AttentionShape& shape, const Step& step) {
  const size_t slots = std::ranges::max(step.key_slots) + 1;
  const size_t floats = slots * shape.key_width();
  return {shape,
          {1 / std::sqrt(static_cast<float>(shape.head_size))},
          rows(step.rows.size(), shape.query_width(), 4),
          step.rows,
          step.spans,
          step.key_slots,
          {rows(1, floats).data, rows(1, floats).data, slots, shape.head_size}};
}

}  // namespace assay::testing
