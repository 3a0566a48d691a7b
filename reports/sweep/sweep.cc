#include "reports/sweep/sweep.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/field.h"
#include "reports/run/summary.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

Cell read_cell(const Field& entry, const fs::path& folder) {
  Cell cell{.name = entry.at("name").text(),
            .folder = fs::proximate(folder / entry.at("folder").text()),
            .model = entry.at("model").text(),
            .precision = entry.at("precision").text(),
            .device = entry.at("device").text(),
            .tp = entry.at("tp").count_between(1, INT32_MAX),
            .devices = entry.at("devices").count_between(1, INT32_MAX),
            .state = static_cast<CellState>(
                entry.at("state").one_of({kCellStateNames.begin(), kCellStateNames.end()})),
            .reason = entry.text_or("reason", "")};
  if (const auto price = entry.find("price_per_hour")) cell.price_per_hour = price->number();
  return cell;
}

Sweep read_sweep(const fs::path& folder) {
  if (!holds_a_sweep(folder))
    throw bad_input({folder}, "this is no sweep's folder", "Name the --out of `assay sweep`.");
  const Field root = read_json_file(folder / "sweep.json");
  expect_known_format(root);
  Sweep sweep{.baseline = root.text_or("named_baseline", ""),
              .cost_load = root.text_or("named_cost_load", ""),
              .policy_file = root.text_or("policy_file", "")};
  if (const auto policy = root.find("policy")) sweep.policy = policy->value();
  for (const Field& file : root.at("files").items()) sweep.files.push_back(file.text());
  for (const Field& entry : root.at("cells").items()) sweep.cells.push_back(read_cell(entry, folder));
  if (sweep.cells.empty()) throw root.at("cells").error("there are no cells", "Repeat the sweep.");
  return sweep;
}

// Returns the name that it has there. A cell that is there already, by way of an earlier merge, is left out.
std::string add_cell(Sweep& merged, Cell cell) {
  if (const auto same = std::ranges::find(merged.cells, cell.folder, &Cell::folder);
      same != merged.cells.end())
    return same->name;
  const std::string own = cell.name;
  for (int twin = 2; std::ranges::count(merged.cells, cell.name, &Cell::name) > 0; ++twin)
    cell.name = fmt::format("{}~{}", own, twin);
  return merged.cells.emplace_back(std::move(cell)).name;
}

}  // namespace

bool holds_a_sweep(const fs::path& folder) {
  std::error_code absent;
  return fs::exists(folder / "sweep.json", absent);
}

Sweep read_sweeps(const std::vector<std::string>& folders) {
  Sweep merged;
  for (const std::string& folder : folders) {
    const Sweep part = read_sweep(folder);
    for (const Cell& cell : part.cells) {
      const std::string name = add_cell(merged, cell);
      if (merged.baseline.empty() && cell.name == part.baseline) merged.baseline = name;
    }
    for (const std::string& file : part.files) {
      if (std::ranges::count(merged.files, file) == 0) merged.files.push_back(file);
    }
    if (merged.cost_load.empty()) merged.cost_load = part.cost_load;
    if (!merged.policy.is_null()) continue;
    merged.policy = part.policy;
    merged.policy_file = part.policy_file;
  }
  return merged;
}

Value::Map to_value(const Sweep& sweep, const fs::path& folder) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Value() : Value(text); };
  Value::List cells;
  for (const Cell& cell : sweep.cells) {
    cells.emplace_back(Value::Map{{"name", cell.name},
                                  {"folder", fs::proximate(cell.folder, folder).string()},
                                  {"model", cell.model},
                                  {"precision", cell.precision},
                                  {"device", cell.device},
                                  {"tp", cell.tp},
                                  {"devices", cell.devices},
                                  {"price_per_hour", to_value(cell.price_per_hour)},
                                  {"state", name_of(cell.state)},
                                  {"reason", or_null(cell.reason)}});
  }
  return {{"format", kRunFormat},
          {"files", Value::list_of(sweep.files)},
          {"named_baseline", or_null(sweep.baseline)},
          {"named_cost_load", or_null(sweep.cost_load)},
          {"policy_file", or_null(sweep.policy_file)},
          {"policy", sweep.policy},
          {"cells", std::move(cells)}};
}

}  // namespace assay
