// The stand-in for NCCL. Ranks are processes, and their messages are files in a folder that the id names. As
// with the real one, a collective waits for ever for a peer that is gone, until it is aborted.
#include <nccl.h>

#include <atomic>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>
#include <thread>
#include <utility>

#include "tests/engine/cuda/emulator/device.h"

using namespace assay::emulator;

namespace {

namespace fs = std::filesystem;

// One rank's end of the channels. Messages between two ranks keep their order.
class Post {
 public:
  Post(fs::path folder, int rank, int ranks)
      : folder_(std::move(folder)), rank_(rank), sent_(ranks), taken_(ranks) {}

  void send(int peer, const std::string& message) {
    const fs::path draft = folder_ / std::to_string(rank_);
    std::ofstream(draft, std::ios::binary) << message;
    std::error_code peers_are_gone;
    fs::rename(draft, path_of(rank_, peer, sent_[peer]++), peers_are_gone);
  }

  std::optional<std::string> take(int peer) {
    const std::ifstream file(path_of(peer, rank_, taken_[peer]), std::ios::binary);
    if (!file) return {};
    fs::remove(path_of(peer, rank_, taken_[peer]++));
    return (std::ostringstream() << file.rdbuf()).str();
  }

  std::atomic<ncclResult_t> error = ncclSuccess;
  std::atomic<bool> aborted = false;

 private:
  fs::path path_of(int from, int to, int number) const {
    return folder_ / (std::to_string(from) + "-" + std::to_string(to) + "-" + std::to_string(number));
  }

  fs::path folder_;
  int rank_;
  std::vector<int> sent_;
  std::vector<int> taken_;
};

struct Transfer {
  int peer;
  char* memory;
  size_t bytes;
};

// A collective, or a group of sends and receives. Each message starts with the kind, to catch ranks that
// disagree on the order.
struct Exchange {
  char kind = 'p';
  std::shared_ptr<Post> post;
  std::vector<Transfer> sends;
  std::vector<Transfer> receives;

  bool operator()() {
    for (const auto& [peer, memory, bytes] : std::exchange(sends, {}))
      post->send(peer, kind + std::string(memory, bytes));
    for (; !receives.empty() && !post->aborted; receives.erase(receives.begin())) {
      const auto& [peer, memory, bytes] = receives.front();
      const std::optional<std::string> message = post->take(peer);
      if (!message) return false;
      if (message->front() != kind || message->size() != bytes + 1) {
        post->error = refuse(ncclInvalidUsage, "the ranks disagree on a collective's kind or size");
        return false;
      }
      message->copy(memory, bytes, 1);
    }
    return true;
  }
};

struct Group {
  ncclComm_t communicator = nullptr;
  cudaStream_t stream = nullptr;
  Exchange exchange;
};
thread_local std::optional<Group> open_group;

struct Folder {
  std::string path = fs::temp_directory_path() / "nccl-XXXXXX";
  ~Folder() { fs::remove_all(path); }
};

}  // namespace

struct ncclComm {
  int ranks;
  int gpu;
  std::shared_ptr<Post> post;  // queued and recorded exchanges hold it too
  // The last call, which takes effect only when it is polled. Returns whether it has.
  Work pending;
  bool finalized = false;
};

namespace {

ncclResult_t check_usable(ncclComm_t communicator, const void* memory, size_t bytes, ncclDataType_t type,
                          cudaStream_t stream) {
  if (communicator->pending) return refuse(ncclInvalidArgument, "the last call is still in progress");
  if (type != ncclChar || communicator->gpu != current_gpu() || !is_current(stream) ||
      !is_on_gpu(memory, bytes, communicator->gpu)) {
    return refuse(ncclInvalidArgument, "a buffer or a stream is not on the communicator's GPU");
  }
  return ncclSuccess;
}

ncclResult_t start(Group group) {
  group.exchange.post = group.communicator->post;
  group.communicator->pending = [group] {
    enqueue(group.stream, group.exchange);
    return true;
  };
  return ncclInProgress;
}

ncclResult_t add_to_group(std::vector<Transfer> Exchange::*list, const void* memory, size_t bytes,
                          ncclDataType_t type, int peer, ncclComm_t communicator, cudaStream_t stream) {
  const auto lock = lock_machine();
  if (!open_group) return refuse(ncclInvalidUsage, "sends and receives deadlock unless they are grouped");
  if (peer < 0 || peer >= communicator->ranks) return refuse(ncclInvalidArgument, "no such peer");
  open_group->communicator = communicator;
  open_group->stream = stream;
  (open_group->exchange.*list).push_back({peer, static_cast<char*>(const_cast<void*>(memory)), bytes});
  return check_usable(communicator, memory, bytes, type, stream);
}

// The real one too waits until no graph or stream holds the communicator.
ncclResult_t release(ncclComm_t communicator) {
  while (communicator->post.use_count() > 1) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  delete communicator;
  return ncclSuccess;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

const char* ncclGetErrorString(ncclResult_t /*result*/) { return "invalid usage"; }

ncclResult_t ncclGetVersion(int* version) {
  *version = NCCL_VERSION_CODE;
  return ncclSuccess;
}

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  static Folder folder;
  if (folder.path.size() >= sizeof id->internal || ::mkdtemp(folder.path.data()) == nullptr)
    return ncclSystemError;
  std::memcpy(id->internal, folder.path.c_str(), folder.path.size() + 1);
  return ncclSuccess;
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t* communicator, int ranks, ncclUniqueId id, int rank,
                                    ncclConfig_t* config) {
  if (config->blocking != 0)
    return refuse(ncclInvalidArgument, "a communicator that blocks cannot be aborted");
  *communicator = new ncclComm{ranks, current_gpu(), std::make_shared<Post>(id.internal, rank, ranks)};
  Post* post = (*communicator)->post.get();
  const char* host = std::getenv("NCCL_HOSTID");
  const std::string seat = std::to_string(current_gpu()) + " on " + (host != nullptr ? host : "this host");
  for (int peer = 0; peer < ranks; ++peer) post->send(peer, seat);
  (*communicator)->pending = [=, met = 0]() mutable {
    for (std::optional<std::string> other; met < ranks && (other = post->take(met)); ++met) {
      if (met != rank && other == seat) post->error = refuse(ncclInvalidUsage, "two ranks have one GPU");
    }
    return met == ranks;
  };
  return ncclInProgress;
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t communicator, ncclResult_t* state) {
  const auto lock = lock_machine();
  if (communicator->pending && communicator->pending()) communicator->pending = nullptr;
  *state = communicator->post->error;
  if (*state == ncclSuccess && communicator->pending) *state = ncclInProgress;
  return ncclSuccess;
}

ncclResult_t ncclAllGather(const void* send, void* receive, size_t bytes, ncclDataType_t type,
                           ncclComm_t communicator, cudaStream_t stream) {
  const auto lock = lock_machine();
  if (check_usable(communicator, send, bytes, type, stream) != ncclSuccess ||
      check_usable(communicator, receive, bytes * communicator->ranks, type, stream) != ncclSuccess) {
    return ncclInvalidArgument;
  }
  Group group{communicator, stream, {.kind = 'g'}};
  for (int peer = 0; peer < communicator->ranks; ++peer) {
    group.exchange.sends.push_back({peer, static_cast<char*>(const_cast<void*>(send)), bytes});
    group.exchange.receives.push_back({peer, static_cast<char*>(receive) + peer * bytes, bytes});
  }
  return start(std::move(group));
}

ncclResult_t ncclGroupStart() {
  open_group.emplace();
  return ncclSuccess;
}

ncclResult_t ncclSend(const void* memory, size_t bytes, ncclDataType_t type, int peer,
                      ncclComm_t communicator, cudaStream_t stream) {
  return add_to_group(&Exchange::sends, memory, bytes, type, peer, communicator, stream);
}

ncclResult_t ncclRecv(void* memory, size_t bytes, ncclDataType_t type, int peer, ncclComm_t communicator,
                      cudaStream_t stream) {
  return add_to_group(&Exchange::receives, memory, bytes, type, peer, communicator, stream);
}

ncclResult_t ncclGroupEnd() {
  std::optional<Group> group = std::exchange(open_group, std::nullopt);
  return group ? start(std::move(*group)) : refuse(ncclInvalidUsage, "no group is open");
}

ncclResult_t ncclCommFinalize(ncclComm_t communicator) {
  communicator->pending = [communicator] { return communicator->finalized = true; };
  return ncclInProgress;
}

ncclResult_t ncclCommDestroy(ncclComm_t communicator) {
  return communicator->finalized ? release(communicator) : refuse(ncclInvalidUsage, "it was not finalized");
}

ncclResult_t ncclCommAbort(ncclComm_t communicator) {
  communicator->post->aborted = true;
  return release(communicator);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
