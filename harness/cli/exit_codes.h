#pragma once

#include <exception>

#include "base/error.h"

namespace assay {

constexpr int kDone = 0;
constexpr int kGateFailed = 1;
constexpr int kBadInput = 2;
constexpr int kGateInconclusive = 3;
constexpr int kRunBroke = 4;

inline int exit_code_of(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  return error != nullptr && error->fault() == Fault::input ? kBadInput : kRunBroke;
}

}  // namespace assay
