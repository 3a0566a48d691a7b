// The pages that are made of cells: a sweep's, and a lone measurement's as one cell.
#include "reports/html/document.h"
#include "reports/html/pages.h"
#include "reports/html/run_command.h"
#include "reports/run/lookup.h"
#include "reports/sweep/sweep_output.h"

namespace assay {
namespace {

using Map = Value::Map;

// As web/types.js has a run, but with no suites.
Value origin_of(const Value& description, const std::string& folder,
                const std::optional<std::string>& command) {
  Map kept;
  for (const char* key : {"assay", "finished", "model", "settings", "machine"})
    kept.emplace_back(key, at(description, {key}));
  return Map{{"folder", folder},
             {"model", at(description, {"model", "name"})},
             {"command", command ? Value(*command) : Value()},
             {"description", std::move(kept)},
             {"suites", Value::List()}};
}

Value demands_of(const Sweep& sweep) {
  if (sweep.policy.is_null()) return {};
  Value::List checks;
  for (const Check& check : read_policy(Field(sweep.policy, sweep.policy_file)).checks) {
    if (!check.advisory) checks.emplace_back(check.name() + " " + check.demand());
  }
  return Map{{"file", sweep.policy_file}, {"checks", std::move(checks)}};
}

Map lone_cell(const char* kind, const Value& origin, Map cell) {
  const Value name = at(origin, {"model"});
  cell.insert(cell.end(), {{"label", name}, {"series", name}, {"tp", 1}});
  return {{"kind", kind}, {"runs", Value::List{origin}}, {"cells", Value::List{std::move(cell)}}};
}

}  // namespace

std::string sweep_page(const SweepReport& report, const std::filesystem::path& folder) {
  Value::List origins;
  for (const CellResults& results : report.results) {
    origins.push_back(origin_of(results.description(), results.cell.folder,
                                results.run ? run_command(results.run->description) : std::nullopt));
  }
  Map page = to_value(report, folder).map();
  set_member(page, "policy", demands_of(report.sweep));
  page.insert(page.end(), {{"kind", "sweep"}, {"runs", std::move(origins)}});
  return html_document(page, "");
}

std::string bench_page(const Bench& bench) {
  Map page = lone_cell("bench", origin_of(bench.description, "", std::nullopt),
                       {{"native_speed", bench.native_speed}, {"points", points_of(bench)}});
  page.emplace_back("searches", at(to_value(bench), {"searches"}));
  return html_document(page, "");
}

std::string fidelity_page(const Fidelity& fidelity) {
  return html_document(
      lone_cell("fidelity", origin_of(fidelity.description, "", fidelity_command_line(to_value(fidelity))),
                {{"fidelity", figures_of(fidelity)}}),
      "");
}

}  // namespace assay
