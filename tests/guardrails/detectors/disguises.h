#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::guard {

struct Disguised {
  std::string how;
  std::string text;
};

// The text in each way that the views are to see through.
std::vector<Disguised> disguises_of(std::string_view text);

}  // namespace assay::guard
