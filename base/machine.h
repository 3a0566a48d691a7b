#pragma once

#include <cstddef>
#include <string>

namespace assay {

// Cores that this process may use, given its affinity and any container's quota.
size_t usable_cores();
// Those of its affinity, as in "0-3,8".
std::string allowed_cores();

// Bytes that this process could still take, given what is free and any container's limit.
size_t usable_memory();

size_t peak_resident_memory();
std::string processor_name();
std::string host_name();

// The linker's digest of this program: it changes whenever the code does.
std::string build_id();

}  // namespace assay
