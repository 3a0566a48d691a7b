#include <array>
#include <set>

#include "harness/cli/option_tables.h"

namespace assay {
namespace {

void set_cutoffs(const Field& field, RunOptions& options) {
  std::set<size_t> cutoffs;
  for (const Field& cutoff : list_from(field)) cutoffs.insert(count_from(cutoff, 1));
  options.rag.cutoffs.assign(cutoffs.begin(), cutoffs.end());
}

using F = const Field&;
using O = RunOptions&;

constexpr std::array kOptions = {
    Option{"corpus", "PATH", OptionGroup::corpus,
           "A file or a folder of text, JSON Lines or Parquet, gzipped or not; may be repeated",
           [](F field, O options) { options.contamination.corpus = paths_from(field); }},
    Option{"ngram", "N", OptionGroup::corpus, "The fewest words in a row that count as a match [13]",
           [](F field, O options) { options.contamination.ngram = field.count_between(3, 200); }},
    Option{"min-overlap", "SHARE", OptionGroup::corpus, "How much of a question must be there [0.5]",
           [](F field, O options) { options.contamination.least_overlap = field.number_between(0, 1); }},
    Option{"contamination", "DIR", OptionGroup::findings,
           "Also give scores without the items that `assay contamination` found",
           [](F field, O options) { options.contamination.findings = path_from(field); }},

    Option{"k", "N[,N]", OptionGroup::rag, "The ranks at which recall and nDCG are cut off [1,3,5,10]",
           set_cutoffs},
    Option{"qrels", "FILE", OptionGroup::rag, "Relevance labels as BEIR has them: query-id, corpus-id, score",
           [](F field, O options) { options.rag.qrels = path_from(field); }},

    Option{"scale", "SCALE", OptionGroup::sheet,
           "Such as 1-5, or no,yes from worst to best [1-5; for two runs, which is better]",
           [](F field, O options) { options.review.scale = names_from(field); }},
    Option{"criteria", "NAME[,NAME]", OptionGroup::sheet, "What is to be rated, a column each [one column]",
           [](F field, O options) { options.review.criteria = names_from(field); }},
    Option{"key", "FILE", OptionGroup::ratings, "The key.json that was written with the sheet, or its folder",
           [](F field, O options) { options.review.key = path_from(field); }},
    Option{"metric", "NAME", OptionGroup::ratings, "The metric to compare the raters with [the judge's]",
           [](F field, O options) { options.review.metric = field.text(); }},

    Option{"false-alarms", "RATE", OptionGroup::drift,
           "The chance that any test finds drift where there is none [0.01]",
           [](F field, O options) { options.drift.false_alarms = field.number_between(0.001, 0.5); }},
};

}  // namespace

std::span<const Option> check_options() { return kOptions; }

}  // namespace assay
