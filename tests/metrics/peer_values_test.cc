// Held to what make_peer_values.py recorded of scikit-learn, SciPy and statsmodels.
#include <cmath>

#include "base/field.h"
#include "base/files.h"
#include "base/text.h"
#include "metrics/agreement.h"
#include "metrics/ranking.h"
#include "metrics/unpaired/two_samples.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

constexpr double kClose = 1e-9;

std::vector<Field> recorded(std::string_view kind) {
  std::vector<Field> cases;
  for (const std::string& line :
       split(strip(read_file(source_path("tests/metrics/peer_values.jsonl"))), '\n')) {
    if (const auto own = json_document(line, {}).find(kind)) cases.push_back(*own);
  }
  EXPECT_EQ(cases.size(), 12);
  return cases;
}

template <class Number = double>
std::vector<Number> listed(const Field& list) {
  std::vector<Number> values;
  for (const Field& value : list.items()) values.push_back(static_cast<Number>(value.number()));
  return values;
}

TEST(Ranking, AgreesWithScikitLearn) {
  for (const Field& own : recorded("ranking")) {
    const Ranking ranking{listed(own.at("retrieved")), listed(own.at("relevant"))};
    for (size_t i = 0; const size_t cutoff : {1, 3, 10}) {
      EXPECT_NEAR(recall_at(ranking, cutoff), listed(own.at("recall"))[i], kClose);
      EXPECT_NEAR(ndcg_at(ranking, cutoff), listed(own.at("ndcg"))[i], kClose);
      ++i;
    }
    EXPECT_NEAR(reciprocal_rank(ranking), own.at("mrr").number(), kClose);
  }
  EXPECT_EQ(ndcg_at({{}, {2}}, 5), 0);
  EXPECT_EQ(reciprocal_rank({{0, 0}, {2}}), 0);
}

TEST(Kappa, AgreesWithScikitLearnAndStatsmodels) {
  for (const Field& own : recorded("ratings")) {
    const size_t levels = own.at("levels").integer();
    std::vector<std::vector<size_t>> items(16);
    for (const Field& rater : own.at("raters").items()) {
      for (size_t item = 0; const size_t level : listed<size_t>(rater)) items[item++].push_back(level);
    }
    std::vector<RatingPair> pairs(items.size());
    for (size_t item = 0; item < items.size(); ++item) pairs[item] = {items[item][0], items[item][1]};
    for (int i = 0; const double kappa : listed(own.at("cohen")))
      EXPECT_NEAR(cohen_kappa(pairs, levels, static_cast<Weighting>(i++)), kappa, kClose);
    EXPECT_NEAR(fleiss_kappa(items, levels), own.at("fleiss").number(), kClose);
  }
}

TEST(Kappa, IsNotDefinedWhereOnlyOneLevelIsUsed) {
  const std::vector<RatingPair> pairs(20, {2, 2});
  EXPECT_TRUE(std::isnan(cohen_kappa(pairs, 5, Weighting::linear)));
  EXPECT_FALSE(kappa_interval(pairs, 5, Weighting::linear));
  EXPECT_TRUE(std::isnan(fleiss_kappa(std::vector<std::vector<size_t>>(3, {1, 1, 1}), 2)));
}

TEST(TwoSamples, AgreeWithSciPy) {
  for (const Field& own : recorded("samples")) {
    const std::vector<double> a = listed(own.at("a"));
    const std::vector<double> b = listed(own.at("b"));
    const std::vector<size_t> hits = listed<size_t>(own.at("hits"));
    EXPECT_NEAR(fisher_p_value({hits[0], a.size()}, {hits[1], b.size()}), own.at("fisher").number(), kClose);
    EXPECT_NEAR(rank_sum_p_value(a, b), own.at("rank_sum").number(), kClose);
    EXPECT_NEAR(smirnov_p_value(a, b), own.at("smirnov").number(), kClose);
    EXPECT_NEAR(bracketed_mean(a, 0.95).bounds.low, own.at("mean_low").number(), kClose);
  }
  const std::vector<double> same(40, 7);
  EXPECT_EQ(rank_sum_p_value(same, same), 1);
  EXPECT_EQ(smirnov_p_value(same, same), 1);
}

TEST(TwoSamples, AddTheirReachesInSquares) {
  const Interval bounds = difference_between({10, {5, 13}}, {20, {16, 32}}).bounds;
  EXPECT_DOUBLE_EQ(bounds.low, 10 - 5);
  EXPECT_DOUBLE_EQ(bounds.high, 10 + 13);
  const Interval ratio = ratio_between({10, {5, 20}}, {30, {30, 30}}).bounds;
  EXPECT_NEAR(ratio.low, 1.5, kClose);
  EXPECT_NEAR(ratio.high, 6, kClose);
}

}  // namespace
}  // namespace assay::testing
