#include "reports/sweep/sweep_output.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/json.h"
#include "base/text.h"
#include "reports/export/escape.h"
#include "reports/load/figures.h"
#include "reports/run/lookup.h"
#include "reports/run/summary.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

using Map = Value::Map;

Map without(const Value& map, std::initializer_list<std::string_view> keys) {
  Map rest = map.map();
  std::erase_if(rest, [&](const auto& member) { return std::ranges::count(keys, member.first) > 0; });
  return rest;
}

void append(Map& map, const Map& more) { map.insert(map.end(), more.begin(), more.end()); }

// By "suite metric".
Map scores_of(const CellResults& results) {
  Map scores;
  if (!results.run) return scores;
  for (const SuiteRun& suite : results.run->suites) {
    for (const Metric& metric : suite.metrics) {
      scores.emplace_back(suite.name + " " + metric.name,
                          Map{{"value", at(suite.entry, {"metrics", metric.name, "value"})},
                              {"ci95", at(suite.entry, {"metrics", metric.name, "ci95"})},
                              {"lower_is_better", metric.lower_is_better}});
    }
  }
  return scores;
}

// Those that are one value each.
Map headline_figures(const CellResults& results, const Assessment& assessment) {
  return {
      {"label", results.label},
      {"hardware", results.hardware()},
      {"verdict", assessment.decision ? Value(name_of(*assessment.decision)) : Value()},
      {"native_speed", results.cell.state == CellState::done ? Value(results.has_native_speed()) : Value()},
      {"bits_per_weight", at(results.description(), {"settings", "bits_per_weight"})},
      {"peak_memory_bytes", to_value(results.peak_memory_bytes())},
      {"output_tokens_per_s", to_value(assessment.output_tokens_per_s)},
      {"acceptance_rate", to_value(results.acceptance_rate())},
      {"device_ms_per_token", to_value(assessment.device_ms_per_token)},
      {"cost_per_million_output_tokens", to_value(assessment.cost_per_million_output_tokens)}};
}

Map details_of(const CellResults& results, const Assessment& assessment) {
  Value::List objections;
  for (const auto& [subject, decision, reason] : assessment.objections)
    objections.emplace_back(Map{{"subject", subject}, {"verdict", name_of(decision)}, {"reason", reason}});
  return {{"series", results.series},
          {"objections", std::move(objections)},
          {"scores", scores_of(results)},
          {"fidelity", results.fidelity ? figures_of(*results.fidelity) : Value()},
          {"points", results.bench ? points_of(*results.bench) : Value::List()}};
}

Value describe(const Recommendation& advice, const std::vector<Cell>& cells) {
  const auto name = [&](std::optional<size_t> cell) { return cell ? Value(cells[*cell].name) : Value(); };
  Value::List passed_over(advice.passed_over.size());
  std::ranges::transform(advice.passed_over, passed_over.begin(), name);
  return Map{{"cell", name(advice.chosen)},
             {"sentence", advice.sentence},
             {"baseline", name(advice.baseline)},
             {"by", advice.goes_by_price ? "cost_per_million_output_tokens" : "device_ms_per_token"},
             {"load", advice.cost_load.empty() ? Value() : Value(advice.cost_load)},
             {"passed_over", std::move(passed_over)},
             {"cautions", Value::list_of(advice.cautions)}};
}

Map row_of(const SweepReport& report, size_t index) {
  const CellResults& results = report.results[index];
  const Cell& cell = results.cell;
  Map row = {{"cell", cell.name},
             {"model", cell.model},
             {"precision", cell.precision},
             {"device", cell.device},
             {"tp", cell.tp},
             {"state", name_of(cell.state)},
             {"reason", cell.reason},
             {"recommended", report.recommendation.chosen == index}};
  append(row, without(headline_figures(results, report.recommendation.cells[index]), {"label"}));
  for (const auto& [name, score] : scores_of(results)) row.emplace_back(name, at(score, {"value"}));
  for (size_t i = 0; results.fidelity && i < kFidelityMetricNames.size(); ++i)
    row.emplace_back(kFidelityMetricNames[i], figure_of(*results.fidelity, static_cast<FidelityMetric>(i)));
  return row;
}

// Its figures are marked, since some have the names of the cell's own.
Map with_point(Map row, const LoadPoint& point) {
  append(row, {{"load", point.load.name},
               {"load.prompt_tokens", point.load.prompt_tokens},
               {"load.output_tokens", point.load.output_tokens},
               {"load.concurrency", point.load.concurrency},
               {"load.rate", to_value(point.load.rate)}});
  for (const LoadFigure& figure : load_figures()) {
    if (const auto value = figure.of(point)) row.emplace_back("load." + figure.name, *value);
  }
  return row;
}

// Of all the maps, in the order that they first come in.
std::vector<std::string> keys_of(const std::vector<Map>& rows) {
  std::vector<std::string> keys;
  for (const Map& row : rows) {
    for (const auto& [key, value] : row) {
      if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
  }
  return keys;
}

using Spelling = std::string (*)(const Value&);

std::vector<TableLine> lines_of(const std::vector<Map>& rows, Spelling spell) {
  const std::vector<std::string> keys = keys_of(rows);
  std::vector<TableLine> lines(1);
  for (const std::string& key : keys) lines.front().push_back(spell(key));
  for (const Value row : rows) {
    TableLine& line = lines.emplace_back();
    for (const std::string& key : keys) line.push_back(spell(at(row, {key})));
  }
  return lines;
}

// A terminal has room for each suite's first score alone.
Map line_of(const SweepReport& report, size_t index) {
  const CellResults& results = report.results[index];
  const Assessment& assessment = report.recommendation.cells[index];
  Map line = {
      {"cell", results.label},
      {"result", assessment.decision ? Value(name_of(*assessment.decision)) : name_of(results.cell.state)}};
  const auto add = [&](std::string name, std::optional<double> value, int decimals, const char* mark = "") {
    if (value) line.emplace_back(std::move(name), fmt::format("{}{:.{}f}", mark, *value, decimals));
  };
  for (const SuiteRun& suite : results.run ? std::span(results.run->suites) : std::span<const SuiteRun>()) {
    if (suite.metrics.empty()) continue;
    const std::string& metric = suite.metrics.front().name;
    if (const Value score = at(suite.entry, {"metrics", metric, "value"}); score.is_number())
      add(suite.name + " " + metric, score.number(), 4);
  }
  if (results.fidelity) add("kl_mean", figure_of(*results.fidelity, FidelityMetric::kl_mean), 4);
  const char* mark = results.has_native_speed() ? "" : "*";
  add("tokens/s", assessment.output_tokens_per_s, 1, mark);
  add("drafts accepted", results.acceptance_rate(), 3);
  if (report.recommendation.goes_by_price) {
    add("cost/M tokens", assessment.cost_per_million_output_tokens, 4, mark);
  } else {
    add("device ms/token", assessment.device_ms_per_token, 3, mark);
  }
  if (const auto bytes = results.peak_memory_bytes()) add("peak GB", *bytes / 1e9, 2);
  return line;
}

// Each reason once, after the cells that it is for.
std::vector<std::string> reasons_of(const std::vector<CellResults>& all) {
  std::map<std::string, std::vector<std::string>> labels;
  for (const CellResults& results : all) {
    const Cell& cell = results.cell;
    if (!cell.reason.empty()) labels[name_of(cell.state) + ": " + cell.reason].push_back(results.label);
  }
  std::vector<std::string> lines;
  for (const auto& [reason, cells] : labels)
    lines.insert(lines.end(), {"", join(cells, "; "), "  " + reason});
  return lines;
}

}  // namespace

SweepReport::SweepReport(Sweep of)
    : sweep(std::move(of)), results(read_results(sweep)), recommendation(recommend(sweep, results)) {}

Value points_of(const Bench& bench) {
  const Value whole = at(to_value(bench), {"points"});
  Value::List points;
  for (const Value& point : whole.list()) points.emplace_back(without(point, {"timings"}));
  return points;
}

Value figures_of(const Fidelity& fidelity) {
  return without(to_value(fidelity),
                 {"format", "assay", "finished", "model", "settings", "machine", "windows"});
}

Value to_value(const SweepReport& report, const std::filesystem::path& folder) {
  Map file = to_value(report.sweep, folder);
  Value::List cells = at(file, {"cells"}).list();
  for (size_t i = 0; i < cells.size(); ++i) {
    Map cell = cells[i].map();
    append(cell, headline_figures(report.results[i], report.recommendation.cells[i]));
    append(cell, details_of(report.results[i], report.recommendation.cells[i]));
    cells[i] = std::move(cell);
  }
  set_member(file, "cells", std::move(cells));
  file.emplace(file.begin() + 1, "recommendation", describe(report.recommendation, report.sweep.cells));
  return file;
}

std::string sweep_csv(const SweepReport& report) {
  std::vector<Map> rows;
  for (size_t i = 0; i < report.results.size(); ++i) {
    const Map row = row_of(report, i);
    const std::optional<Bench>& bench = report.results[i].bench;
    if (!bench || bench->points.empty()) {
      rows.push_back(row);
      continue;
    }
    for (const LoadPoint& point : bench->points) rows.push_back(with_point(row, point));
  }
  const Spelling spell = [](const Value& value) {
    return value.is_text() ? escape::csv(value.text()) : value.is_null() ? "" : to_json(value);
  };
  std::string text;
  for (const TableLine& line : lines_of(rows, spell)) text += join(line, ",") + "\r\n";
  return text;
}

std::string sweep_text(const SweepReport& report) {
  const Recommendation& advice = report.recommendation;
  std::vector<Map> rows(report.results.size());
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = line_of(report, i);
  std::vector<std::string> notes = reasons_of(report.results);
  if (!std::ranges::all_of(report.results, &CellResults::has_native_speed))
    notes.insert(notes.begin(), "* The device only imitates this precision, so the speed is not native.");
  notes.insert(notes.end(), {"", advice.sentence});
  for (const size_t cell : advice.passed_over) {
    const Objection& first = advice.cells[cell].objections.front();
    notes.push_back(fmt::format("  Not {}: {}: {}", report.results[cell].label, first.subject, first.reason));
  }
  notes.insert(notes.end(), advice.cautions.begin(), advice.cautions.end());

  const Spelling spell = [](const Value& value) {
    return value.is_null() ? "-" : escape::printable(value.text());
  };
  std::string text = align(lines_of(rows, spell), 2);
  for (const std::string& note : notes) text += escape::printable(note) + "\n";
  return text;
}

}  // namespace assay
