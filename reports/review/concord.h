// How far the raters of a sheet agree with one another, and with a judge.
#pragma once

#include <array>

#include "reports/html/bulletin.h"
#include "reports/review/ratings.h"

namespace assay {

// Of two, on the rows that both rated.
struct PairConcord {
  std::string first;
  std::string second;
  size_t rows = 0;
  double same = 0;                               // the share with one level
  std::array<double, 3> kappas;                  // in the order of `Weighting`
  std::array<std::optional<Interval>, 3> ci95s;  // likewise
};

struct CriterionConcord {
  std::string criterion;
  std::vector<PairConcord> among_raters;
  size_t rows_rated_twice = 0;
  std::optional<double> fleiss_kappa;  // of three raters or more
  std::string judge;                   // the name of its metric, if there is one
  std::vector<PairConcord> with_judge;
};

struct Concord {
  const SheetKey& key;
  std::span<const Rater> raters;
  std::vector<CriterionConcord> criteria;
};

// `metric` stands for the judge. If it is empty, the runs' own judged metric does, if they have one.
Concord concord_of(const SheetKey& key, std::span<const Rater> raters, std::span<const Run> runs,
                   const std::string& metric);

// agreement.json.
Value to_value(const Concord& concord);
Bulletin bulletin_of(const Concord& concord);

}  // namespace assay
