#pragma once

#include <cstddef>
#include <string>

#include "base/error.h"

namespace assay {

// A small file can stand for a vast table, by its compression or by leaving cells out. So each reader
// reckons the memory that its rows will take, as early as it can.
inline void expect_room_for_table(size_t bytes, const Place& place) {
  constexpr size_t kMostGibibytes = 4;
  if (bytes <= kMostGibibytes << 30) return;
  throw bad_input(place,
                  "its rows would take more than the limit of " + std::to_string(kMostGibibytes) + " GiB",
                  "Drop the columns that are not needed, or split the file.");
}

}  // namespace assay
