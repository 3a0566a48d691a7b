#pragma once

#include <vector>

#include "harness/sweep/matrix.h"

namespace assay {

// Adds a cell for each combination of the file's models, precisions, devices and tp, and finds its baseline.
// The settings of every cell come before its own, and the overrides after them.
void add_cells(SweepMatrix& matrix, const Field& root, const std::vector<Field>& settings,
               const std::vector<Field>& overrides);

// Notes a setting among those that results depend on, with no secret and no prompt in it.
void note_flag(const Field& setting, Value::Map& flags);

// The setting `key: value`, at the place of that value.
Field setting_of(const std::string& key, const Field& value);

// A list's items, or a single one; none if the key is absent.
std::vector<Field> entries_of(const Field& root, const std::string& key);

}  // namespace assay
