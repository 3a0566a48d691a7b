#include "harness/cluster/launcher.h"

#include <fmt/core.h>

#include <future>
#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/shared_library.h"
#include "base/text.h"
#include "harness/cli/exit_codes.h"

namespace assay {
namespace {

constexpr const char* kOpenMpiSize = "OMPI_COMM_WORLD_SIZE";
constexpr const char* kOtherWays = "Or use --shard I/N with --no-mpi, and then `assay merge`.";

size_t count_in(const char* variable) {
  return std::max<int64_t>(parse_integer(environment(variable).value_or("")).value_or(0), 0);
}

size_t processes_launched() {
  // The second is MPICH's and Intel's, and srun's with --mpi=pmi2.
  for (const char* variable : {kOpenMpiSize, "PMI_SIZE"}) {
    if (count_in(variable) > 0) return count_in(variable);
  }
  // Not SLURM_NTASKS, which a batch script has too, though it is one process.
  const size_t tasks = count_in("SLURM_STEP_NUM_TASKS");
  if (tasks <= 1 || environment("PMIX_RANK")) return tasks;
  log_warning(fmt::format(
      "srun has started {} tasks without MPI, so each works alone. To share one run, give it --mpi=pmix or "
      "--mpi=pmi2; if this is meant, add --no-mpi",
      tasks));
  return 1;
}

// MPI would wait for ever, and cannot be interrupted.
std::unique_ptr<MpiWorld> join_within(std::chrono::seconds patience, MpiWorld* (*join)()) {
  std::promise<void> joined;
  const std::jthread watch([patience, news = joined.get_future()] {
    if (news.wait_for(patience) == std::future_status::ready) return;
    log_error(
        run_failure({},
                    fmt::format("the job's other processes have not come within the --rank-timeout of {} s",
                                patience.count()),
                    "If this one is to work alone, add --no-mpi.")
            .what());
    std::_Exit(kRunBroke);
  });
  std::unique_ptr<MpiWorld> world(join());
  joined.set_value();
  return world;
}

}  // namespace

bool is_under_open_mpi() { return count_in(kOpenMpiSize) > 0; }

std::unique_ptr<MpiWorld> join_launched_job(std::chrono::seconds patience) {
  const size_t processes = processes_launched();
  if (processes <= 1) return nullptr;
  SharedLibrary module(beside_program("libassay_mpi.so"));
  auto* join = module.find<decltype(assay_join_mpi)>("assay_join_mpi");
  if (join == nullptr) {
    throw bad_input(
        {}, "MPI cannot be used: " + module.failure(),
        std::string("Install MPI, and build assay beside it, as scripts/assay does. ") + kOtherWays);
  }
  std::unique_ptr<MpiWorld> world = join_within(patience, join);
  if (!world)
    throw bad_input({}, "this MPI cannot be used with threads", std::string("Use another. ") + kOtherWays);
  if (world->size() == processes) return world;
  throw bad_input(
      {},
      fmt::format("{} processes were launched, but MPI finds {}: assay was built with another MPI", processes,
                  world->size()),
      std::string("Use that one's launcher, or build with -DMPI_CXX_COMPILER naming this one's. ") +
          kOtherWays);
}

}  // namespace assay
