#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// chrF2 (Popović, 2015) with sacreBLEU's defaults: 1- to 6-grams of code points, case kept, whitespace
// dropped.
namespace assay {

// One segment's 18 counts against its best reference, which add up over a corpus: for each order, the
// output's n-grams, the reference's, and the matches.
std::vector<double> chrf_counts(std::string_view output, std::span<const std::string> references);

// From 0 to 100.
double chrf_of(std::span<const double> counts);

}  // namespace assay
