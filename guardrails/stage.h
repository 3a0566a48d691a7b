#pragma once

#include <array>

#include "base/field.h"

namespace assay::guard {

enum class Stage { input, retrieval, output };
inline constexpr std::array kStageNames = {"input", "retrieval", "output"};

inline const char* name_of(Stage stage) { return kStageNames.at(static_cast<size_t>(stage)); }

inline Stage read_stage(const Field& name) {
  return static_cast<Stage>(name.keyword_among({kStageNames.begin(), kStageNames.end()}));
}

}  // namespace assay::guard
