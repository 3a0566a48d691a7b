#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/value.h"

namespace assay {

// One of IFEval's verifiable instructions (Zhou et al., 2023). It is cheap to copy, any thread may use it,
// and a check takes time linear in the response's length.
class Instruction {
 public:
  // `kind` is IFEval's id, such as "punctuation:no_comma", and `arguments` is its kwargs map. A null value
  // counts as absent, and a whole number may come as a real. An unknown kind, or a missing or ill-typed
  // argument, is bad input at `place`.
  Instruction(const std::string& kind, const Value& arguments, const Place& place);

  // lm-eval's "strict". A blank response follows no instruction.
  bool is_followed(std::string_view response) const;
  // lm-eval's "loose": the response may also pass without its first line, its last line or its asterisks.
  bool is_loosely_followed(std::string_view response) const;

 private:
  std::shared_ptr<const std::function<bool(std::string_view)>> check_;
};

}  // namespace assay
