#pragma once

#include <cstddef>
#include <vector>

namespace assay {

// One query's results, by their grades of relevance. A grade above 0 is relevant.
struct Ranking {
  std::vector<double> retrieved;  // best first
  std::vector<double> relevant;   // of all that there were to find, in any order; at least one
};

double recall_at(const Ranking& ranking, size_t cutoff);

// 0 if nothing relevant was retrieved.
double reciprocal_rank(const Ranking& ranking);

// A result's gain is its grade, as in scikit-learn and trec_eval.
double ndcg_at(const Ranking& ranking, size_t cutoff);

}  // namespace assay
