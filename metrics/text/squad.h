#pragma once

#include <span>
#include <string>
#include <string_view>

namespace assay {

// From 0 to 1.
struct SquadScore {
  double exact_match = 0;
  double f1 = 0;
};

// Compares words as SQuAD does (Rajpurkar et al., 2016): in lower case, without ASCII punctuation or
// articles. Each measure takes its best reference. A text that is left empty matches only another such.
SquadScore squad_score(std::string_view output, std::span<const std::string> references);

}  // namespace assay
