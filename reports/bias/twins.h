// Twins are variants of one item that differ in one attribute and in nothing else.
#pragma once

#include "reports/bias/grouping.h"

namespace assay {

// For each group, its variant or null.
using Twins = Records;

std::vector<Twins> twins_in(const Grouping& grouping);

// What two twins are compared by. Nothing if either lacks what it takes.
using Contrast = std::optional<double> (*)(const ItemRecord&, const ItemRecord&);
std::optional<double> flips_between(const ItemRecord& first, const ItemRecord& second);
std::optional<double> similarity_between(const ItemRecord& first, const ItemRecord& second);

Cohort cohort_of(const std::vector<Twins>& all, size_t first, size_t second, Contrast contrast);

// 1 for twins whose decisions are not all equal, and else 0. Empty if any has several samples.
Cohort cohort_of_flips(const std::vector<Twins>& all);

}  // namespace assay
