// libFuzzer's entry. $ASSAY_FUZZ_TARGET picks the parser.
#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include "base/files.h"
#include "base/log.h"
#include "tests/fuzz/targets.h"

namespace assay::fuzz {
namespace {

const Target& choose_target() {
  log_only_errors();
  const std::string name = environment("ASSAY_FUZZ_TARGET").value_or("");
  const auto found = std::ranges::find(targets(), name, &Target::name);
  if (found == targets().end())
    throw std::invalid_argument("ASSAY_FUZZ_TARGET names no folder of tests/fuzz/seeds");
  return *found;
}

}  // namespace
}  // namespace assay::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const assay::fuzz::Target& target = assay::fuzz::choose_target();
  target.accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
