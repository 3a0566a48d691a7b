// A step as the kernels read it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "engine/backend/step.h"

namespace assay::cuda {

constexpr std::array<size_t, 5> kHeadSizes = {32, 64, 96, 128, 256};

// The (token, head) pairs that one block of threads attends for.
constexpr int kQueriesPerBlock = 64;
// Keys are taken in tiles, and tiles in chunks, that both start at multiples of their size. A query so meets
// its keys in the same groups, however the tree and the batch are cut.
constexpr int kKeysPerTile = 64;
constexpr int kKeysPerChunk = 256;

struct PlannedRow {
  Token token = 0;
  int32_t position = 0;
  int32_t last_key = 0;  // the last position that it may see
  int32_t slot = 0;
  int32_t long_rope = 0;
  int32_t first_target = 0;  // of a scored row
  int32_t end_target = 0;
};

// Keys of one path through the tree, from the start of a tile.
struct KeyRun {
  uint64_t rows = 0;  // a bit for each row of the block that is on this path
  int32_t first_position = 0;
  int32_t end_position = 0;
  int32_t first_slot = 0;  // into the plan's list of slots
};

// Consecutive rows that attend together. Each row finds its runs in order of position.
struct QueryBlock {
  int32_t first_row = 0;
  int32_t rows = 0;
  int32_t first_run = 0;
  int32_t end_run = 0;
  int32_t least_position = 0;
  int32_t last_key = -1;
};

}  // namespace assay::cuda
