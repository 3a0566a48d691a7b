#pragma once

#include "base/files.h"
#include "tests/harness/program.h"

namespace assay::testing {

// Open MPI's launcher, as any user, on any number of cores, and without a search for network cards.
constexpr const char* kMpirun =
    "mpirun.openmpi --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader "
    "--mca odls_base_sigkill_timeout 0 -x ASAN_OPTIONS=detect_leaks=0";

inline std::string mpirun(int processes) {
  return kMpirun + (" --bind-to none -n " + std::to_string(processes));
}

inline bool has_open_mpi() {
  return exists(beside_program("libassay_mpi.so")) && std::filesystem::exists("/usr/bin/mpirun.openmpi");
}

}  // namespace assay::testing

#define SKIP_WITHOUT_OPEN_MPI() \
  if (!::assay::testing::has_open_mpi()) GTEST_SKIP() << "needs Open MPI"
