#include "engine/cuda/nccl_collectives.h"

#include <fmt/core.h>
#include <nccl.h>

#include <thread>
#include <utility>

#include "base/error.h"
#include "base/shared_library.h"

namespace assay::cuda {
namespace {

using Clock = std::chrono::steady_clock;

struct Nccl {
  SharedLibrary library{"libnccl.so.2"};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared, not evaluated
#define ASSAY_NCCL(name) decltype(&nccl##name) name = library.find<decltype(nccl##name)>("nccl" #name)
  ASSAY_NCCL(AllGather);
  ASSAY_NCCL(CommAbort);
  ASSAY_NCCL(CommDestroy);
  ASSAY_NCCL(CommFinalize);
  ASSAY_NCCL(CommGetAsyncError);
  ASSAY_NCCL(CommInitRankConfig);
  ASSAY_NCCL(GetErrorString);
  ASSAY_NCCL(GetUniqueId);
  ASSAY_NCCL(GetVersion);
  ASSAY_NCCL(GroupEnd);
  ASSAY_NCCL(GroupStart);
  ASSAY_NCCL(Recv);
  ASSAY_NCCL(Send);
#undef ASSAY_NCCL
};

const Nccl& nccl() {
  static const Nccl loaded;
  if (loaded.library.failure().empty()) return loaded;
  throw bad_input({"--tp"}, "NCCL cannot be loaded: " + loaded.library.failure(),
                  "Install it or add its folder to LD_LIBRARY_PATH, or use --collectives local.");
}

Error nccl_failure(const std::string& problem) {
  return run_failure({}, problem,
                     "Repeat the command to continue. NCCL_DEBUG=INFO shows what NCCL is doing.");
}

void check_nccl(ncclResult_t result) {
  if (result != ncclSuccess && result != ncclInProgress)
    throw nccl_failure(std::string("NCCL failed: ") + nccl().GetErrorString(result));
}

// The communicator never blocks, since only then can it safely be aborted.
class NcclCollectives final : public Collectives {
 public:
  NcclCollectives(const Setup& setup, cudaStream_t stream)
      : ranks_(static_cast<int>(setup.seat.ranks)), patience_(setup.patience), stream_(stream) {
    ncclUniqueId id{};
    setup.nccl_id.copy(id.internal, sizeof id.internal);
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    config.blocking = 0;
    settle(nccl_.CommInitRankConfig(&communicator_, ranks_, id, static_cast<int>(setup.seat.rank), &config));
  }

  ~NcclCollectives() override {
    try {
      if (communicator_ == nullptr) return;

      settle(nccl_.CommFinalize(communicator_));
      nccl_.CommDestroy(communicator_);
    } catch (const Error&) {
      // The work is done, and `settle` has aborted.
    }
  }

  void exchange(const std::byte* send, size_t stride, std::byte* receive, size_t bytes) override {
    if (stride == 0) return settle(nccl_.AllGather(send, receive, bytes, ncclChar, communicator_, stream_));
    check_nccl(nccl_.GroupStart());
    for (int peer = 0; peer < ranks_; ++peer) {
      check_nccl(nccl_.Send(send + peer * stride, bytes, ncclChar, peer, communicator_, stream_));
      check_nccl(nccl_.Recv(receive + peer * bytes, bytes, ncclChar, peer, communicator_, stream_));
    }
    settle(nccl_.GroupEnd());
  }

  bool can_be_captured() const override { return true; }

  void watch(Clock::duration waited) override { give_up_if_hopeless(state(), waited); }

 private:
  ncclResult_t state() const {
    ncclResult_t state = ncclSuccess;
    const ncclResult_t asked = nccl_.CommGetAsyncError(communicator_, &state);
    return asked == ncclSuccess ? state : asked;
  }

  // Waits until a call has taken effect. Until then its work is not on the stream.
  void settle(ncclResult_t result) {
    const Clock::time_point start = Clock::now();
    for (; result != ncclSuccess; result = state()) {
      give_up_if_hopeless(result, Clock::now() - start);
      std::this_thread::yield();
    }
  }

  // Aborting ends the kernels that wait for a peer, which would otherwise spin for ever.
  void give_up_if_hopeless(ncclResult_t state, Clock::duration waited) {
    if (waited < patience_ && (state == ncclSuccess || state == ncclInProgress)) return;
    abort();
    check_nccl(state);
    throw nccl_failure(fmt::format("the other ranks did not answer within the --rank-timeout of {} s",
                                   patience_.count() / 1000));
  }

  // On a thread of its own, since it does not return until every graph that uses the communicator is
  // destroyed.
  void abort() {
    if (communicator_ != nullptr)
      aborting_ = std::jthread(nccl_.CommAbort, std::exchange(communicator_, nullptr));
  }

  const Nccl& nccl_ = nccl();
  int ranks_;
  std::chrono::milliseconds patience_;
  cudaStream_t stream_;
  ncclComm_t communicator_ = nullptr;
  std::jthread aborting_;
};

}  // namespace

std::string nccl_version() {
  int version = 0;
  check_nccl(nccl().GetVersion(&version));
  return fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100);
}

std::string make_nccl_id() {
  ncclUniqueId id{};
  check_nccl(nccl().GetUniqueId(&id));
  return {id.internal, sizeof id.internal};
}

std::unique_ptr<Collectives> make_nccl_collectives(const Setup& setup, cudaStream_t stream) {
  return std::make_unique<NcclCollectives>(setup, stream);
}

}  // namespace assay::cuda
