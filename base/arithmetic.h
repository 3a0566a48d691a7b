#pragma once

#include <cstddef>

namespace assay {

constexpr size_t divide_up(size_t size, size_t unit) { return (size + unit - 1) / unit; }
constexpr size_t round_up(size_t size, size_t unit) { return divide_up(size, unit) * unit; }

}  // namespace assay
