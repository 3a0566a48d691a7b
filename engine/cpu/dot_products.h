// Which dot products the processor has. Highway does not say.
#pragma once

#include <cstddef>

#ifdef __x86_64__
#include <cpuid.h>

namespace assay::cpu {

// Of bytes, for vectors of 32 or of 64 bytes.
inline bool has_vnni(size_t vector_bytes) {
  // Asked once, since in a virtual machine it takes microseconds.
  static const bool has_avx_vnni = [] {
    unsigned features = 0;
    unsigned other = 0;
    return __get_cpuid_count(7, 1, &features, &other, &other, &other) != 0 && (features & bit_AVXVNNI) != 0;
  }();
  return vector_bytes == 32 ? has_avx_vnni : __builtin_cpu_supports("avx512vnni") != 0;
}

inline bool has_avx512_bf16() { return __builtin_cpu_supports("avx512bf16") != 0; }

}  // namespace assay::cpu
#endif
