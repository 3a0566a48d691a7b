#pragma once

#include <span>
#include <string_view>

namespace assay::fuzz {

// A parser, and what is done with its result. `seeds/NAME` has inputs that it accepts.
struct Target {
  const char* name;
  void (*parse)(std::string_view input);

  // Whether the input was accepted. To refuse it as bad input is right; any other exception is a finding.
  bool accepts(std::string_view input) const;
};

std::span<const Target> targets();

}  // namespace assay::fuzz
