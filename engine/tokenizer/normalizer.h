#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "engine/tokenizer/traced_text.h"

namespace assay::tokenizer {

// The file's `normalizer`: rewrites text before it is cut up.
class Normalizer {
 public:
  explicit Normalizer(const Field& file);

  bool is_idle() const { return steps_.empty(); }

  std::string apply(std::string_view text) const;
  TracedText apply(TracedText traced) const;

 private:
  void read(const Field& step);
  void read_bert(const Field& step);

  Place place_;
  std::vector<std::function<TracedText(const TracedText&)>> steps_;
};

}  // namespace assay::tokenizer
