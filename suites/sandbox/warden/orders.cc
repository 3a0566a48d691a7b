#include "suites/sandbox/warden/orders.h"

#include <algorithm>

namespace assay {
namespace {

using Words = std::vector<std::string>;

// The one list of the fields, for both directions.
void each_field(auto& orders, auto visit) {
  visit("isolation=", orders.isolation);
  visit("cpu_seconds=", orders.limits.cpu_seconds);
  visit("wall_seconds=", orders.limits.wall_seconds);
  visit("memory_bytes=", orders.limits.memory_bytes);
  visit("output_bytes=", orders.limits.output_bytes);
  visit("files=", orders.limits.files);
  visit("file_bytes=", orders.limits.file_bytes);
  visit("threads=", orders.limits.threads);
  visit("scratch_parent=", orders.scratch_parent);
  visit("readable=", orders.readable);
  visit("environment=", orders.environment);
  visit("command=", orders.command);
}

Words encode(const Words& field) { return field; }
Words encode(const std::string& field) { return {field}; }
Words encode(size_t field) { return {std::to_string(field)}; }
Words encode(double field) { return {std::to_string(field)}; }
Words encode(std::optional<double> field) { return field ? encode(*field) : Words(); }
Words encode(Isolation field) { return encode(static_cast<size_t>(field)); }

void decode(const std::string& word, Words& field) { field.push_back(word); }
void decode(const std::string& word, std::string& field) { field = word; }
void decode(const std::string& word, size_t& field) { field = std::stoull(word); }
void decode(const std::string& word, double& field) { field = std::stod(word); }
void decode(const std::string& word, std::optional<double>& field) { field = std::stod(word); }
void decode(const std::string& word, Isolation& field) { field = static_cast<Isolation>(std::stoi(word)); }

}  // namespace

Words to_arguments(const Orders& orders) {
  Words arguments;
  each_field(orders, [&](const std::string& key, const auto& field) {
    for (const std::string& word : encode(field)) arguments.push_back(key + word);
  });
  return arguments;
}

Orders parse_orders(const Words& arguments) {
  Orders orders;
  each_field(orders, [&](const std::string& key, auto& field) {
    for (const std::string& argument : arguments) {
      if (argument.starts_with(key)) decode(argument.substr(key.size()), field);
    }
  });
  return orders;
}

std::string to_line(const ProgramResult& result) {
  return std::string(name_of(result.outcome)) + " " + result.detail;
}

std::optional<ProgramResult> parse_result(std::string_view line) {
  const size_t space = line.find(' ');
  const auto name = std::ranges::find(kProgramOutcomeNames, line.substr(0, space));
  if (space == std::string_view::npos || name == kProgramOutcomeNames.end()) return std::nullopt;
  return ProgramResult{static_cast<ProgramOutcome>(name - kProgramOutcomeNames.begin()),
                       std::string(line.substr(space + 1))};
}

}  // namespace assay
