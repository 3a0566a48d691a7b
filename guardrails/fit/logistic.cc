// Newton's method, with each step found by conjugate gradients, so that no Hessian is ever formed.
#include "guardrails/fit/logistic.h"

#include <cmath>
#include <numeric>

namespace assay::guard {
namespace {

using Vector = std::vector<double>;

constexpr int kMostSteps = 100;
constexpr double kTolerance = 1e-6;  // of the gradient's length, against the rows' total weight

double dot(const Vector& a, const Vector& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

void add_scaled(Vector& sum, double scale, const Vector& term) {
  for (size_t i = 0; i < sum.size(); ++i) sum[i] += scale * term[i];
}

double margin_of(const WeightedRow& row, const Vector& model) {
  double margin = model.back();
  for (const auto [index, value] : row.features) margin += model[index] * value;
  return margin;
}

void add_row(Vector& sum, double scale, const WeightedRow& row) {
  for (const auto [index, value] : row.features) sum[index] += scale * value;
  sum.back() += scale;
}

struct Objective {
  std::span<const WeightedRow> rows;
  double penalty;

  // The penalty's gradient, and also its Hessian's product.
  Vector shrinkage(const Vector& model) const {
    Vector pull(model.size());
    add_scaled(pull, penalty, model);
    pull.back() = 0;
    return pull;
  }

  double loss(const Vector& model) const {
    double sum = dot(shrinkage(model), model) / 2;
    for (const WeightedRow& row : rows) {
      const double against = row.is_positive ? -margin_of(row, model) : margin_of(row, model);
      sum += row.weight * (std::max(against, 0.0) + std::log1p(std::exp(-std::abs(against))));
    }
    return sum;
  }

  Vector gradient(const Vector& model, Vector& curvatures) const {
    Vector sum = shrinkage(model);
    for (size_t i = 0; const WeightedRow& row : rows) {
      const double chance = 1 / (1 + std::exp(-margin_of(row, model)));
      add_row(sum, row.weight * (chance - (row.is_positive ? 1 : 0)), row);
      curvatures[i++] = row.weight * chance * (1 - chance);
    }
    return sum;
  }

  // Solves H·step = gradient, to a tenth of the gradient's length.
  Vector newton_step(const Vector& gradient, const Vector& curvatures) const {
    Vector step(gradient.size());
    Vector residual = gradient;
    Vector direction = gradient;
    const double enough = dot(gradient, gradient) / 100;
    for (size_t round = 0; round < step.size() && dot(residual, residual) > enough; ++round) {
      Vector bent = shrinkage(direction);
      for (size_t i = 0; i < rows.size(); ++i)
        add_row(bent, curvatures[i] * margin_of(rows[i], direction), rows[i]);
      const double before = dot(residual, residual);
      const double length = before / dot(direction, bent);
      add_scaled(step, length, direction);
      add_scaled(residual, -length, bent);
      Vector next = residual;
      add_scaled(next, dot(residual, residual) / before, direction);
      direction = std::move(next);
    }
    return step;
  }
};

}  // namespace

std::vector<double> fit_logistic(std::span<const WeightedRow> rows, double penalty) {
  const Objective objective{rows, penalty};
  double total_weight = 0;
  for (const WeightedRow& row : rows) total_weight += row.weight;
  Vector model(rows.front().features.back().index + 2);
  Vector curvatures(rows.size());
  for (int round = 0; round < kMostSteps; ++round) {
    const Vector gradient = objective.gradient(model, curvatures);
    if (std::sqrt(dot(gradient, gradient)) < kTolerance * total_weight) break;
    const Vector step = objective.newton_step(gradient, curvatures);
    const double before = objective.loss(model);
    add_scaled(model, -1, step);
    // A step that overshoots is taken back by halves.
    for (int halvings = 1; halvings < 30 && objective.loss(model) > before; ++halvings)
      add_scaled(model, std::ldexp(1.0, -halvings), step);
  }
  return model;
}

}  // namespace assay::guard
