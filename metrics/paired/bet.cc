#include "metrics/paired/bet.h"

#include <algorithm>
#include <cmath>

namespace assay {

void Bet::add(double sum, size_t items) {
  play(wealth_, seen_.emplace_back(Cluster{sum, items}), terms_.border);
  for (const Side side : {Side::above, Side::below}) {
    if (side_ == Side::undecided && has_won(wealth_, side)) side_ = side;
  }
}

void Bet::play(Wealth& wealth, const Cluster& cluster, double border) const {
  constexpr double kMostStaked = 0.5;  // of one's wealth, on one outcome
  // A small cluster is made up to the largest with items that lie on the border, and so favour neither side.
  const auto largest = static_cast<double>(terms_.largest_cluster);
  const double x =
      ((cluster.sum + border * (largest - static_cast<double>(cluster.items))) / largest + 1) / 2;
  const double m = (border + 1) / 2;

  const double lead = wealth.sum / wealth.count - m;
  const double stake = lead / (wealth.squares / wealth.count + lead * lead);
  wealth.log_above += std::log1p(std::clamp(stake, 0.0, kMostStaked / m) * (x - m));
  wealth.log_below += std::log1p(std::clamp(-stake, 0.0, kMostStaked / (1 - m)) * (m - x));

  wealth.count += 1;
  wealth.sum += x;
  wealth.squares += std::pow(x - wealth.sum / wealth.count, 2);
}

bool Bet::has_won(const Wealth& wealth, Side side) const {
  return side == Side::above ? wealth.log_above >= -std::log(terms_.alpha_above)
                             : wealth.log_below >= -std::log(terms_.alpha_below);
}

// By bisection, which tries the test's own border first so that the two agree.
double Bet::bound(Side side) const {
  double refuted = side == Side::above ? -1 : 1;
  double plausible = -refuted;
  double border = terms_.border;
  for (int step = 0; step < 20; ++step, border = (refuted + plausible) / 2) {
    Wealth wealth;
    const bool won = std::ranges::any_of(seen_, [&](const Cluster& cluster) {
      play(wealth, cluster, border);
      return has_won(wealth, side);
    });
    (won ? refuted : plausible) = border;
  }
  return refuted;
}

Interval Bet::bounds() const { return {bound(Side::above), bound(Side::below)}; }

}  // namespace assay
