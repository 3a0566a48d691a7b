// The parts of `all_options`, and what their entries read values with.
#pragma once

#include "harness/cli/options.h"

namespace assay {

std::span<const Option> engine_options();
std::span<const Option> load_options();
std::span<const Option> guard_options();
std::span<const Option> check_options();

// Far beyond any use, but within what the operating system will hand out.
constexpr int kMostThreads = 1024;

inline size_t count_from(const Field& field, int least) { return field.count_between(least, INT32_MAX); }
std::string path_from(const Field& field);
// A YAML list, or text with commas.
std::vector<Field> list_from(const Field& field);
// Of a flag that may be repeated. Names may also come with commas between them.
std::vector<std::string> paths_from(const Field& field);
std::vector<std::string> names_from(const Field& field);

}  // namespace assay
