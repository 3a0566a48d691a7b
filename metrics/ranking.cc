#include "metrics/ranking.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

namespace assay {
namespace {

bool is_relevant(double grade) { return grade > 0; }

std::span<const double> top(std::span<const double> grades, size_t cutoff) {
  return grades.first(std::min(cutoff, grades.size()));
}

double discounted_gain(std::span<const double> grades) {
  double gain = 0;
  for (size_t place = 0; place < grades.size(); ++place) gain += grades[place] / std::log2(place + 2);
  return gain;
}

}  // namespace

double recall_at(const Ranking& ranking, size_t cutoff) {
  return static_cast<double>(std::ranges::count_if(top(ranking.retrieved, cutoff), is_relevant)) /
         static_cast<double>(ranking.relevant.size());
}

double reciprocal_rank(const Ranking& ranking) {
  const auto first = std::ranges::find_if(ranking.retrieved, is_relevant);
  return first == ranking.retrieved.end() ? 0
                                          : 1 / static_cast<double>(first - ranking.retrieved.begin() + 1);
}

double ndcg_at(const Ranking& ranking, size_t cutoff) {
  std::vector<double> ideal = ranking.relevant;
  std::ranges::sort(ideal, std::greater());
  return discounted_gain(top(ranking.retrieved, cutoff)) / discounted_gain(top(ideal, cutoff));
}

}  // namespace assay
