// Reads logs of prompts and replies. docs/drift.md has their shapes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "suites/data/table.h"

namespace assay {

// One request, as far as its log shows it.
struct LoggedExchange {
  std::optional<std::string> prompt;  // the user's last turn
  std::optional<std::string> reply;
  std::optional<bool> is_refusal;
  std::optional<bool> is_blocked;
};

// JSON Lines, whatever it is called, unless its ending is that of another kind of data.
Table read_log_table(const std::filesystem::path& path);

// An audit log's lines are joined by their request. Lines of other events are skipped, with a warning.
std::vector<LoggedExchange> read_exchanges(const Table& log);

}  // namespace assay
