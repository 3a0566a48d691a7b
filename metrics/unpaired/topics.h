// Texts as points, which are grouped into topics and compared between two samples. All of it is the same on
// every run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace assay {

// A vector of unit length, by its axes that are not 0. It may have none.
using TextPoint = std::vector<std::pair<uint32_t, float>>;

struct WordPoints {
  std::vector<std::string> axes;
  std::vector<TextPoint> points;
};

// Each text's words, weighed by their rarity. A word that few texts have is no axis.
WordPoints points_of_words(std::span<const std::vector<std::string>> texts);

// Each point's topic, by spherical k-means. One that is near none gets the number `topics`.
std::vector<size_t> group_into_topics(std::span<const TextPoint> points, size_t topics);

// The chance that the centres of two samples would lie this far apart if the points were dealt out anew.
double centre_p_value(std::span<const TextPoint> points, const std::vector<bool>& is_of_second);

}  // namespace assay
