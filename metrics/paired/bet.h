#pragma once

#include <cstddef>
#include <vector>

#include "metrics/metric.h"

namespace assay {

// An anytime-valid test of a mean difference, by betting (Waudby-Smith and Ramdas, 2024). Two gamblers stake
// that the mean is above and below `border`. Neither can expect to gain if wrong, so by Ville's inequality
// reaches 1/α with a chance of at most α, however often one looks.
class Bet {
 public:
  enum class Side { undecided, above, below };

  struct Terms {
    double border = 0;  // like every difference, between -1 and 1
    double alpha_above = 0;
    double alpha_below = 0;
    size_t largest_cluster = 1;
  };

  explicit Bet(const Terms& terms) : terms_(terms) {}

  // The summed differences of the next cluster, or item. They must come in a random order that is fixed
  // beforehand.
  void add(double sum, size_t items);

  // The first to have won.
  Side side() const { return side_; }
  // The hull of the borders at which neither has ever won.
  Interval bounds() const;

 private:
  struct Cluster {
    double sum;
    size_t items;
  };

  struct Wealth {
    double log_above = 0;
    double log_below = 0;
    // Of what has been seen, scaled to lie between 0 and 1, and one made-up value in the middle.
    double count = 1;
    double sum = 0.5;
    double squares = 0.25;
  };

  void play(Wealth& wealth, const Cluster& cluster, double border) const;
  bool has_won(const Wealth& wealth, Side side) const;
  double bound(Side side) const;

  Terms terms_;
  std::vector<Cluster> seen_;
  Wealth wealth_;
  Side side_ = Side::undecided;
};

}  // namespace assay
