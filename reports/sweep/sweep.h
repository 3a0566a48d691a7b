#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/value.h"

namespace assay {

// A skipped cell cannot run on its machine; a failed one should have.
enum class CellState { pending, done, skipped, failed };
inline constexpr std::array kCellStateNames = {"pending", "done", "skipped", "failed"};

inline std::string name_of(CellState state) { return kCellStateNames[static_cast<size_t>(state)]; }

// One model at one precision on one device, on which every load and suite of a sweep is run.
struct Cell {
  std::string name;  // no other cell of the sweep has it
  std::filesystem::path folder;

  // These are short names to show. A server has no precision, and its device is "server".
  std::string model;
  std::string precision;
  std::string device;
  size_t tp = 1;
  size_t devices = 1;                    // its GPUs; a CPU or a server counts as one
  std::optional<double> price_per_hour;  // of them all

  CellState state = CellState::pending;
  std::string reason;  // why it was skipped or failed
};

// What sweep.json says besides its figures, which are taken anew from the cells' folders.
struct Sweep {
  std::vector<std::string> files;  // the matrices that it came from
  std::vector<Cell> cells;
  std::string baseline;   // a cell's name; if empty, the first that is done
  std::string cost_load;  // if empty, the load with the highest throughput
  Value policy;           // null if there is none
  std::string policy_file;
};

bool holds_a_sweep(const std::filesystem::path& folder);

// All their cells as one sweep. The first that has a baseline, a policy or a load for costs gives it.
Sweep read_sweeps(const std::vector<std::string>& folders);

// For the sweep.json in `folder`. Cells' folders are written relative to it, so that they can be moved
// together.
Value::Map to_value(const Sweep& sweep, const std::filesystem::path& folder);

}  // namespace assay
