#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/field.h"

namespace assay::tokenizer {

// The file's `normalizer`: rewrites text before it is cut up.
class Normalizer {
 public:
  explicit Normalizer(const Field& file);

  std::string apply(std::string_view text) const;

 private:
  void read(const Field& step);

  std::vector<std::function<std::string(std::string_view)>> steps_;
};

}  // namespace assay::tokenizer
