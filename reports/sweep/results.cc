#include "reports/sweep/results.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

CellResults read_cell_results(const Cell& cell) {
  CellResults results{cell};
  if (cell.state != CellState::done) return results;
  const auto holds = [&](const char* file) {
    std::error_code absent;
    return fs::exists(cell.folder / file, absent);
  };
  if (holds("run.json")) results.run = read_run(cell.folder);
  if (holds("bench.json")) results.bench = read_bench(cell.folder);
  if (holds("fidelity.json")) results.fidelity = read_fidelity(cell.folder / "fidelity.json");
  if (results.run || results.bench || results.fidelity) return results;
  throw bad_input({cell.folder}, "this cell is listed as done, but its results are gone",
                  "Copy a sweep's folder whole, or repeat the sweep.");
}

// Empty for a cell that it does not apply to.
using Trait = std::function<std::string(const CellResults&)>;

bool varies(const std::vector<CellResults>& all, const Trait& trait) {
  std::string seen;
  for (const CellResults& results : all) {
    const std::string own = trait(results);
    if (seen.empty()) seen = own;
    if (!own.empty() && own != seen) return true;
  }
  return false;
}

bool is_served(const CellResults& results) { return results.cell.device == "server"; }

std::string joined_traits(const CellResults& results, const std::vector<Trait>& traits) {
  std::vector<std::string> parts;
  for (const Trait& trait : traits) {
    if (std::string own = trait(results); !own.empty()) parts.push_back(std::move(own));
  }
  return parts.empty() ? results.cell.model : join(parts, ", ");
}

void give_labels(std::vector<CellResults>& all) {
  const Trait model = [](const CellResults& results) { return results.cell.model; };
  const Trait precision = [](const CellResults& results) { return results.cell.precision; };
  const Trait device = [](const CellResults& results) { return results.cell.device; };
  const Trait hardware = [](const CellResults& results) {
    return is_served(results) ? "" : results.hardware();
  };
  const Trait tp = [](const CellResults& results) {
    return is_served(results) ? "" : fmt::format("tp {}", results.cell.tp);
  };
  // The folder of the sweep that measured it, which holds cells/NAME.
  const Trait origin = [](const CellResults& results) {
    return results.cell.folder.parent_path().parent_path().string();
  };

  const bool names_precisions = std::ranges::any_of(all, [](const CellResults& results) {
    return !is_served(results) && results.cell.precision != "auto";
  });
  std::vector<Trait> traits;
  if (varies(all, model) || !names_precisions) traits.push_back(model);
  if (names_precisions) traits.push_back(precision);
  const auto label_all = [&] {
    std::vector<Trait> with_tp = traits;
    if (varies(all, tp)) with_tp.push_back(tp);
    for (CellResults& results : all) {
      results.series = joined_traits(results, traits);
      results.label = joined_traits(results, with_tp);
    }
  };
  for (const Trait& trait : {device, hardware}) {
    if (varies(all, trait)) traits.push_back(trait);
  }
  label_all();
  const auto has_twin = [&](const CellResults& results) {
    return std::ranges::count(all, results.label, &CellResults::label) > 1;
  };
  if (std::ranges::none_of(all, has_twin)) return;
  traits.push_back(origin);
  label_all();
}

}  // namespace

Value CellResults::description() const {
  if (bench) return bench->description;
  if (run) return run->description;
  return fidelity ? Value(fidelity->description) : Value();
}

std::string CellResults::hardware() const {
  const Value described = description();
  Value name = at(described, {"settings", "server"});
  if (name.is_null()) {
    name = at(described, {"settings", "device"}) == Value("cpu") ? at(described, {"machine", "processor"})
                                                                 : at(described, {"settings", "isa"});
  }
  return name.is_text() ? name.text() : "";
}

bool CellResults::has_native_speed() const {
  return (!bench || bench->native_speed) && at(description(), {"settings", "native_speed"}) != Value(false);
}

std::optional<double> CellResults::peak_memory_bytes() const {
  if (is_served(*this)) return std::nullopt;
  const bool is_on_cpu = at(description(), {"settings", "device"}) == Value("cpu");
  if (!bench) {
    const Value peak = at(description(), {"work", "peak_memory_bytes"});
    return is_on_cpu && peak.is_number() ? std::optional(peak.number()) : std::nullopt;
  }
  std::optional<double> peak;
  for (const LoadPoint& point : bench->points)
    peak =
        std::max(peak, is_on_cpu ? point.resources.peak_memory_bytes : point.resources.gpu_peak_memory_bytes);
  return peak;
}

std::optional<double> CellResults::acceptance_rate() const {
  double drafted = 0;
  double accepted = 0;
  for (const LoadPoint& point : bench ? std::span(bench->points) : std::span<const LoadPoint>()) {
    drafted += point.resources.tokens_drafted.value_or(0);
    accepted += point.resources.tokens_accepted.value_or(0);
  }
  if (drafted > 0) return accepted / drafted;
  const Value rate = run ? at(run->description, {"work", "acceptance_rate"}) : Value();
  return rate.is_number() ? std::optional(rate.number()) : std::nullopt;
}

std::vector<CellResults> read_results(const Sweep& sweep) {
  std::vector<CellResults> all(sweep.cells.size());
  std::ranges::transform(sweep.cells, all.begin(), read_cell_results);
  give_labels(all);
  return all;
}

}  // namespace assay
