#include "engine/cpu/slow_twins.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace assay::cpu::slow {
namespace {

std::vector<Slot> slots_seen_by(const StepRow& row, const AttentionProblem& problem) {
  std::vector<Slot> slots;
  for (int32_t index = row.span; index != Span::kNoParent; index = problem.spans[index].parent) {
    const Span& span = problem.spans[index];
    for (int32_t key = 0; key < span.key_count; ++key) {
      const int32_t distance = row.position - (span.first_position + key);
      if ((problem.causal && distance < 0) || std::abs(distance) >= problem.rule.window) continue;
      slots.push_back(problem.key_slots[span.first_key + key]);
    }
  }
  return slots;
}

Doubles read_entry(const KvLayer& cache, float* entry) {
  if (!cache.code) return {entry, entry + cache.head_size};
  Doubles numbers;
  for (const uint8_t code : std::span(KvLayer::codes_of(entry), cache.head_size)) {
    const float level =
        cache.code == Code::fp8 ? decode_fp8(code) : static_cast<float>(static_cast<int8_t>(code));
    numbers.push_back(level * entry[0]);
  }
  return numbers;
}

}  // namespace

std::vector<float> stage(const Staging& staging, std::span<const float> row, size_t width) {
  std::vector<float> staged(width);
  std::ranges::copy(row, &staged[staging.lead]);
  for (size_t i = 0; i < staging.factors.size(); ++i) staged[i] *= staging.factors[i];
  if (!staging.rotated) return staged;
  for (size_t distance = 1; distance < kRotationRun; distance *= 2) {
    const std::vector<float> before = staged;
    for (size_t i = 0; i < width; ++i)
      staged[i] = before[i ^ distance] + ((i & distance) == 0 ? before[i] : -before[i]);
  }
  for (float& number : staged) number /= 8;
  return staged;
}

void round_to_codes(Code code, std::span<float> numbers, float static_scale) {
  const float limit = largest_of(code);
  float scale = static_scale;
  if (scale == 0) {
    for (const float number : numbers) scale = std::max(scale, std::abs(number) / limit);
  }
  for (float& number : numbers) {
    const float steps = number == 0 ? 0 : std::clamp(number * (1 / scale), -limit, limit);
    number = (code == Code::int8 ? std::nearbyint(steps) : decode_fp8(encode_fp8(steps))) * scale;
  }
}

Doubles multiply(std::span<const float> row, const QuantizedMatrix& matrix,
                 const std::vector<TensorView>& biases) {
  std::vector<float> staged = stage(matrix.staging, row, matrix.inputs);
  if (matrix.scheme.code != Code::int4)
    round_to_codes(matrix.scheme.code, staged, matrix.staging.static_scale);
  const std::vector<float> bias = widen(biases, matrix.outputs);
  Doubles out(bias.begin(), bias.end());
  for (size_t n = 0; n < matrix.outputs; ++n) {
    for (size_t k = 0; k < matrix.inputs; ++k) out[n] += double{staged[k]} * matrix.weight(n, k);
  }
  return out;
}

Doubles multiply(std::span<const float> row, const MatrixSource& matrix) {
  Doubles out;
  for (size_t part = 0; part < matrix.parts.size(); ++part) {
    for (size_t n = 0; n < matrix.parts[part].rows; ++n) {
      double sum = matrix.biases.empty() ? 0 : matrix.biases[part].at(n);
      for (size_t k = 0; k < row.size(); ++k)
        sum += static_cast<double>(row[k]) * matrix.parts[part].at(n, k);
      out.push_back(sum);
    }
  }
  return out;
}

Doubles attend(const AttentionProblem& problem, size_t row) {
  const auto [heads, kv_heads, size, group, skipped] = problem.shape;
  const AttentionRule& rule = problem.rule;
  const std::vector<Slot> slots = slots_seen_by(problem.rows[row], problem);
  Doubles out(heads * size);
  for (size_t head = 0; head < heads; ++head) {
    const size_t kv_head = (head + skipped) / group;
    const float* query = problem.queries[row] + head * size;
    Doubles scores(slots.size());
    for (size_t key = 0; key < slots.size(); ++key) {
      const Doubles stored = read_entry(problem.cache, problem.cache.key(kv_head, slots[key]));
      scores[key] = rule.scale * std::inner_product(stored.begin(), stored.end(), query, 0.0);
      if (rule.cap > 0) scores[key] = rule.cap * std::tanh(scores[key] / rule.cap);
    }
    scores = log_softmax(scores);
    for (size_t key = 0; key < slots.size(); ++key) {
      const Doubles value = read_entry(problem.cache, problem.cache.value(kv_head, slots[key]));
      for (size_t d = 0; d < size; ++d) out[head * size + d] += std::exp(scores[key]) * value[d];
    }
  }
  return out;
}

Doubles normalize(std::span<const float> row, const NormWeights& norm) {
  const auto width = static_cast<double>(row.size());
  const double mean = norm.kind == NormKind::layer ? std::accumulate(row.begin(), row.end(), 0.0) / width : 0;
  double variance = 0;
  for (const double x : row) variance += (x - mean) * (x - mean) / width;
  Doubles out(row.size());
  for (size_t i = 0; i < row.size(); ++i) {
    out[i] = (row[i] - mean) / std::sqrt(variance + norm.epsilon) * norm.scale[i] + norm.bias[i];
  }
  return out;
}

Doubles activate(Activation activation, std::span<const float> gate, std::span<const float> up) {
  Doubles out(gate.size());
  for (size_t i = 0; i < gate.size(); ++i) {
    const double x = gate[i];
    const double cubic = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
    switch (activation) {
      case Activation::silu: out[i] = x / (1 + std::exp(-x)); break;
      case Activation::gelu_tanh: out[i] = x / 2 * (1 + std::tanh(cubic)); break;
      case Activation::gelu_erf: out[i] = x / 2 * (1 + std::erf(x / std::numbers::sqrt2)); break;
    }
    if (!up.empty()) out[i] *= up[i];
  }
  return out;
}

Doubles rotate(std::span<const float> turn, std::span<const float> head) {
  const size_t half = head.size() / 2;
  Doubles out(head.size());
  for (size_t i = 0; i < half; ++i) {
    const double cosine = turn[i];
    const double sine = turn[half + i];
    out[i] = head[i] * cosine - head[half + i] * sine;
    out[half + i] = head[half + i] * cosine + head[i] * sine;
  }
  return out;
}

Doubles log_softmax(const Doubles& logits) {
  const double largest = *std::max_element(logits.begin(), logits.end());
  double total = 0;
  for (const double logit : logits) total += std::exp(logit - largest);
  Doubles out = logits;
  for (double& logit : out) logit -= largest + std::log(total);
  return out;
}

Doubles chances(const Draw& draw, std::span<const float> logits) {
  Doubles chances(logits.size());
  for (size_t i = 0; i < logits.size(); ++i)
    chances[i] = std::exp((logits[i] - std::ranges::max(logits)) / double{draw.temperature});
  // Keeps a token if what is likelier falls short of the limit, and makes the rest add up to 1.
  const auto keep = [&](double limit, bool by_chance) {
    const Doubles before = chances;
    double total = 0;
    for (double& chance : chances) {
      double likelier = 0;
      for (const double other : before) likelier += other <= chance ? 0 : by_chance ? other : 1;
      if (likelier >= limit) chance = 0;
      total += chance;
    }
    for (double& chance : chances) chance /= total;
  };
  keep(draw.top_k > 0 ? draw.top_k : HUGE_VAL, false);
  if (draw.top_p < 1) keep(draw.top_p, true);
  return chances;
}

}  // namespace assay::cpu::slow
