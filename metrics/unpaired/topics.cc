#include "metrics/unpaired/topics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/arithmetic.h"

namespace assay {
namespace {

// Fewer say nothing of a topic, and may be someone's name.
constexpr size_t kLeastTextsOfAWord = 3;
constexpr size_t kStarts = 4;
constexpr size_t kMostRounds = 20;

// Besag and Clifford's test stops as soon as this many deals have matched the real one.
constexpr size_t kMatchesToStop = 10;
constexpr size_t kMostDeals = 4999;

size_t axes_of(std::span<const TextPoint> points) {
  size_t axes = 0;
  for (const TextPoint& point : points)
    axes = std::max<size_t>(axes, point.empty() ? 0 : point.back().first + 1);
  return axes;
}

class Centres {
 public:
  Centres(size_t axes, size_t topics) : topics_(topics), values_(axes * topics) {}

  void add(size_t topic, const TextPoint& point) {
    for (const auto& [axis, value] : point) values_[axis * topics_ + topic] += value;
  }

  void normalize() {
    std::vector<float> squares(topics_);
    for (size_t i = 0; i < values_.size(); ++i) squares[i % topics_] += values_[i] * values_[i];
    for (size_t i = 0; i < values_.size(); ++i) {
      if (values_[i] != 0) values_[i] /= std::sqrt(squares[i % topics_]);
    }
  }

  // With its cosine.
  std::pair<size_t, float> nearest(const TextPoint& point) {
    cosines_.assign(topics_, 0);
    for (const auto& [axis, value] : point) {
      for (size_t topic = 0; topic < topics_; ++topic)
        cosines_[topic] += value * values_[axis * topics_ + topic];
    }
    const auto best = std::ranges::max_element(cosines_);
    return {*best > 0 ? best - cosines_.begin() : topics_, *best};
  }

 private:
  size_t topics_;
  std::vector<float> values_;  // by axis, and then by topic
  std::vector<float> cosines_;
};

// Each is the furthest from those before it of a few points that are drawn at random.
Centres first_centres(std::span<const TextPoint> points, size_t axes, size_t topics, uint64_t seed) {
  constexpr size_t kDraws = 8;
  Centres centres(axes, topics);
  for (size_t topic = 0; topic < topics; ++topic) {
    std::pair<float, size_t> furthest = {2, 0};
    for (size_t draw = 0; draw < kDraws; ++draw) {
      const size_t drawn = subkey(seed, topic * kDraws + draw) % points.size();
      const float cosine = points[drawn].empty() ? 1 : centres.nearest(points[drawn]).second;
      if (cosine < furthest.first) furthest = {cosine, drawn};
    }
    centres.add(topic, points[furthest.second]);
  }
  return centres;
}

struct Grouping {
  std::vector<size_t> topics;
  double fit = -1;
};

Grouping settle(std::span<const TextPoint> points, size_t topics, uint64_t seed) {
  const size_t axes = axes_of(points);
  Centres centres = first_centres(points, axes, topics, seed);
  Grouping grouping;
  for (size_t round = 0; round < kMostRounds; ++round) {
    Grouping next{std::vector<size_t>(points.size()), 0};
    Centres moved(axes, topics);
    for (size_t i = 0; i < points.size(); ++i) {
      const auto [topic, cosine] = centres.nearest(points[i]);
      next.topics[i] = topic;
      next.fit += cosine;
      if (topic < topics) moved.add(topic, points[i]);
    }
    if (next.topics == grouping.topics) return next;
    moved.normalize();
    centres = std::move(moved);
    grouping = std::move(next);
  }
  return grouping;
}

}  // namespace

WordPoints points_of_words(std::span<const std::vector<std::string>> texts) {
  std::vector<std::set<std::string_view>> distinct;
  distinct.reserve(texts.size());
  std::map<std::string_view, size_t> counts;
  for (const std::vector<std::string>& words : texts) {
    for (const std::string_view word : distinct.emplace_back(words.begin(), words.end())) ++counts[word];
  }
  WordPoints space;
  std::map<std::string_view, std::pair<uint32_t, float>> weights;
  for (const auto& [word, count] : counts) {
    if (count < kLeastTextsOfAWord || count == texts.size()) continue;
    weights[word] = {space.axes.size(),
                     std::log(static_cast<double>(texts.size()) / static_cast<double>(count))};
    space.axes.emplace_back(word);
  }
  for (const std::set<std::string_view>& words : distinct) {
    TextPoint& point = space.points.emplace_back();
    float square = 0;
    for (const std::string_view word : words) {
      if (const auto known = weights.find(word); known != weights.end())
        square += point.emplace_back(known->second).second * known->second.second;
    }
    for (auto& [axis, value] : point) value /= std::sqrt(square);
  }
  return space;
}

std::vector<size_t> group_into_topics(std::span<const TextPoint> points, size_t topics) {
  Grouping best;
  for (size_t start = 0; start < kStarts; ++start) {
    if (Grouping own = settle(points, topics, subkey(0, start)); own.fit > best.fit) best = std::move(own);
  }
  return best.topics;
}

double centre_p_value(std::span<const TextPoint> points, const std::vector<bool>& is_of_second) {
  const size_t seconds = std::ranges::count(is_of_second, true);
  const bool smaller = 2 * seconds < points.size();
  const size_t dealt = smaller ? seconds : points.size() - seconds;
  std::vector<size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](size_t i) { return is_of_second[i] == smaller; });

  // What the smaller sample's sum would be if its centre were that of all.
  std::vector<double> expected(axes_of(points));
  const double share = static_cast<double>(dealt) / static_cast<double>(points.size());
  for (const TextPoint& point : points) {
    for (const auto& [axis, value] : point) expected[axis] += share * value;
  }
  const auto distance = [&] {
    std::vector<double> gap = expected;
    for (const size_t i : std::span(order).first(dealt)) {
      for (const auto& [axis, value] : points[i]) gap[axis] -= value;
    }
    return std::inner_product(gap.begin(), gap.end(), gap.begin(), 0.0);
  };
  // Rounding must not part two deals that are as far apart.
  const double observed = distance() * (1 - 1e-9) - 1e-9;
  size_t matches = 0;
  for (size_t deal = 1; deal <= kMostDeals; ++deal) {
    const uint64_t key = subkey(0, deal);
    for (size_t i = 0; i < dealt; ++i) std::swap(order[i], order[i + subkey(key, i) % (order.size() - i)]);
    if (distance() >= observed && ++matches == kMatchesToStop)
      return static_cast<double>(matches) / static_cast<double>(deal);
  }
  return static_cast<double>(matches + 1) / (kMostDeals + 1);
}

}  // namespace assay
