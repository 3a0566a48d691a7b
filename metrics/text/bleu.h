#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// BLEU (Papineni et al., 2002) with sacreBLEU's defaults: case kept, the closest reference length, and
// exponential smoothing.
namespace assay {

enum class BleuTokens { standard_13a, international };

// One segment's ten counts, which add up over a corpus: the output's length, the reference's, the matches of
// 1- to 4-grams, and the output's number of each.
std::vector<double> bleu_counts(std::string_view output, std::span<const std::string> references,
                                BleuTokens tokens = BleuTokens::standard_13a);

// From 0 to 100. As in `corpus_bleu`, outputs too short to have a 4-gram score 0.
double bleu_of(std::span<const double> counts);

}  // namespace assay
