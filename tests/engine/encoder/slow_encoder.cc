#include "tests/engine/encoder/slow_encoder.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/text.h"
#include "engine/text/model_tokenizer.h"

namespace assay::testing {
namespace {

constexpr size_t kHidden = TinyEncoder::kHidden;
constexpr size_t kHeadSize = kHidden / TinyEncoder::kHeads;

DoubleRows each(DoubleRows rows, double (*change)(double)) {
  for (Doubles& row : rows) std::ranges::transform(row, row.begin(), change);
  return rows;
}

double gelu(double x) { return x / 2 * (1 + std::erf(x / std::numbers::sqrt2)); }
double relu(double x) { return std::max(x, 0.0); }
double squashed(double x) { return std::tanh(x); }

DoubleRows sum(DoubleRows rows, const DoubleRows& others) {
  for (size_t i = 0; i < rows.size(); ++i)
    std::ranges::transform(rows[i], others[i], rows[i].begin(), std::plus());
  return rows;
}

DoubleRows attention(const DoubleRows& queries, const DoubleRows& keys, const DoubleRows& values) {
  DoubleRows out(queries.size(), Doubles(kHidden));
  for (size_t first = 0; first < kHidden; first += kHeadSize) {
    for (size_t row = 0; row < queries.size(); ++row) {
      const double* query = &queries[row][first];
      Doubles scores;
      for (const Doubles& key : keys)
        scores.push_back(std::inner_product(query, query + kHeadSize, &key[first], 0.0) /
                         std::sqrt(kHeadSize));
      scores = softmax(scores);
      for (size_t key = 0; key < keys.size(); ++key) {
        for (size_t i = first; i < first + kHeadSize; ++i) out[row][i] += scores[key] * values[key][i];
      }
    }
  }
  return out;
}

}  // namespace

SlowEncoder::SlowEncoder(TinyEncoder tiny, const std::string& folder)
    : tokenizer(read_tokenizer(ModelFiles::open(folder))),
      tiny_(std::move(tiny)),
      checkpoint_(ModelFiles::open(folder)) {}

DoubleRows SlowEncoder::states(std::string_view text, size_t layers) {
  DoubleRows rows = embedded(tokenizer.encode(text));
  for (size_t index = 0; index < layers; ++index) rows = after_layer(rows, index);
  return rows;
}

Doubles SlowEncoder::embedding(std::string_view text) {
  DoubleRows total = {Doubles(kHidden)};
  for (const Doubles& row : states(text)) total = sum(total, {row});
  return of_unit_length(total.front());
}

Doubles SlowEncoder::sequence_logits(std::string_view text) {
  const DoubleRows first = {states(text).front()};
  if (tiny_.family == "distilbert")
    return linear(each(linear(first, "pre_classifier"), relu), "classifier")[0];
  if (tiny_.family == "bert")
    return linear(each(linear(first, "bert.pooler.dense"), squashed), "classifier")[0];
  return linear(each(linear(first, "classifier.dense"), squashed), "classifier.out_proj")[0];
}

DoubleRows SlowEncoder::token_logits(std::string_view text) { return linear(states(text), "classifier"); }

TensorView SlowEncoder::tensor(const std::string& name) {
  return checkpoint_.tensor(name, tiny_.model.shapes.at(name));
}

DoubleRows SlowEncoder::linear(const DoubleRows& rows, const std::string& name) {
  const TensorView weight = tensor(name + ".weight");
  const TensorView bias = tensor(name + ".bias");
  DoubleRows out(rows.size(), Doubles(weight.rows));
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t output = 0; output < weight.rows; ++output) {
      out[row][output] = bias.at(output);
      for (size_t i = 0; i < weight.columns; ++i) out[row][output] += rows[row][i] * weight.at(output, i);
    }
  }
  return out;
}

DoubleRows SlowEncoder::normalized(DoubleRows rows, const std::string& name) {
  const TensorView weight = tensor(name + ".weight");
  const TensorView bias = tensor(name + ".bias");
  for (Doubles& row : rows) {
    const double mean = std::reduce(row.begin(), row.end()) / kHidden;
    for (double& value : row) value -= mean;
    const double deviation =
        std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0) / kHidden);
    for (size_t i = 0; i < kHidden; ++i) row[i] = row[i] / deviation * weight.at(i) + bias.at(i);
  }
  return rows;
}

DoubleRows SlowEncoder::embedded(const std::vector<Token>& tokens) {
  const std::string tables = tiny_.root + "embeddings.";
  const auto entry = [&](const char* table, size_t index) {
    const TensorView view = tensor(tables + table + "_embeddings.weight");
    Doubles row(kHidden);
    for (size_t i = 0; i < kHidden; ++i) row[i] = view.at(index, i);
    return DoubleRows{row};
  };
  DoubleRows rows;
  size_t not_padding = 0;
  for (const Token token : tokens) {
    const size_t position = tiny_.family != "roberta" ? rows.size() : token == 1 ? 1 : 1 + ++not_padding;
    DoubleRows row = sum(entry("word", token), entry("position", position));
    if (tiny_.family != "distilbert") row = sum(row, entry("token_type", 0));
    rows.push_back(row.front());
  }
  return normalized(rows, tables + "LayerNorm");
}

DoubleRows SlowEncoder::after_layer(const DoubleRows& rows, size_t index) {
  const bool is_distilled = tiny_.family == "distilbert";
  const auto name = [&](const char* in_bert, const char* in_distilbert) {
    return join({tiny_.root + (is_distilled ? "transformer" : "encoder"), "layer", std::to_string(index),
                 is_distilled ? in_distilbert : in_bert},
                ".");
  };
  const DoubleRows attended = attention(linear(rows, name("attention.self.query", "attention.q_lin")),
                                        linear(rows, name("attention.self.key", "attention.k_lin")),
                                        linear(rows, name("attention.self.value", "attention.v_lin")));
  const DoubleRows middle =
      normalized(sum(rows, linear(attended, name("attention.output.dense", "attention.out_lin"))),
                 name("attention.output.LayerNorm", "sa_layer_norm"));
  const DoubleRows expanded = each(linear(middle, name("intermediate.dense", "ffn.lin1")), gelu);
  return normalized(sum(middle, linear(expanded, name("output.dense", "ffn.lin2"))),
                    name("output.LayerNorm", "output_layer_norm"));
}

Doubles softmax(Doubles logits) {
  for (double& value : logits) value = std::exp(value);
  const double total = std::reduce(logits.begin(), logits.end());
  for (double& value : logits) value /= total;
  return logits;
}

Doubles of_unit_length(Doubles values) {
  const double length = std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  for (double& value : values) value /= length;
  return values;
}

::testing::AssertionResult near(std::span<const float> got, const Doubles& expected) {
  return agree({{got.begin(), got.end()}}, {expected}, 3e-5, 1e-5);
}

}  // namespace assay::testing
