#pragma once

#include <chrono>
#include <memory>

#include "harness/cluster/mpi_module.h"

namespace assay {

// The job, if mpirun or srun has started this process with others. Only then is MPI loaded. If they do not
// all come within that time, this process ends.
std::unique_ptr<MpiWorld> join_launched_job(std::chrono::seconds patience);

// Open MPI's mpirun holds each process to one core unless it is told otherwise.
bool is_under_open_mpi();

}  // namespace assay
