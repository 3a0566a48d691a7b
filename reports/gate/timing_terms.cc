#include "reports/gate/timing_terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/json.h"
#include "base/text.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

// A block starts on an idle server, so it must be long enough to load it: a few requests from each caller.
constexpr size_t kRoundsInBlock = 4;

std::string text_at(const Value& description, KeyPath path) {
  const Value value = at(description, path);
  return value.is_text() ? value.text() : to_json(value);
}

// Of a server, only the machine that sent the requests is known.
std::string hardware_of(const Value& description) {
  const bool is_on_gpu = text_at(description, {"settings", "device"}).starts_with("cuda");
  // There `isa` holds the GPU's type.
  return fmt::format(
      "{}{} cores of {}", is_on_gpu ? text_at(description, {"settings", "isa"}) + " beside " : "",
      text_at(description, {"machine", "cores"}), text_at(description, {"machine", "processor"}));
}

}  // namespace

size_t blocks_of(const Load& load) {
  const size_t rounds = load.rate ? load.requests : load.requests / std::max<size_t>(load.concurrency, 1);
  // At a fixed rate a queue builds up slowly, so its blocks are kept long.
  if (!load.rate && rounds >= 8 * kRoundsInBlock) return 8;
  if (rounds >= 4) return 4;
  return rounds >= 2 ? 2 : 1;
}

bool is_same_traffic(const Load& one, const Load& other) {
  const auto traffic = [](const Load& load) {
    return std::tie(load.prompt_tokens, load.output_tokens, load.concurrency, load.rate, load.arrivals,
                    load.slo, load.prompt_column, load.verbatim, load.shared_prefix);
  };
  // The same file has another path from another folder.
  const auto file = [](const Load& load) { return std::filesystem::path(load.prompts).filename(); };
  return traffic(one) == traffic(other) && file(one) == file(other);
}

std::string why_hardware_differs(const Value& baseline, const Value& candidate) {
  if (hardware_of(baseline) == hardware_of(candidate)) return "";
  return fmt::format(
      "The timings are from different hardware: the baseline's from {}, and the candidate's from {}.",
      excerpt(hardware_of(baseline)), excerpt(hardware_of(candidate)));
}

}  // namespace assay
