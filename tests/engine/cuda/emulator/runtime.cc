// The stand-in for the CUDA runtime. It is stricter than the real one where that would be slow or surprising:
// there is no default stream, and no copy from memory that is not pinned.
#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <thread>
#include <utility>

#include "tests/engine/cuda/emulator/block.h"
#include "tests/engine/cuda/emulator/device.h"
#include "tests/engine/cuda/emulator/machine.h"

using namespace assay::emulator;

namespace {

constexpr int kHost = -1;
constexpr size_t kSharedWithoutAsking = size_t{48} << 10;
constexpr size_t kMostShared = size_t{99} << 10;  // sm_86's, the least of the cards that we serve

struct Allocation {
  size_t bytes;
  int gpu;
};

// One recording of an event.
struct Mark {
  cudaStream_t stream;
  bool reached = false;
  bool polled = false;
};

std::map<const std::byte*, Allocation> allocations;
std::vector<cudaStream_t> streams;
std::map<std::pair<int, const void*>, size_t> shared_allowed;  // by GPU and kernel
thread_local bool is_capturing = false;

std::optional<int> owner_of(const void* memory, size_t bytes) {
  const auto* first = static_cast<const std::byte*>(memory);
  auto entry = allocations.upper_bound(first);
  if (entry == allocations.begin()) return {};
  --entry;
  return first + bytes <= entry->first + entry->second.bytes ? std::optional(entry->second.gpu)
                                                             : std::nullopt;
}

size_t free_bytes() {
  size_t free = settings().gpus[current_gpu()].bytes;
  for (const auto& [address, allocation] : allocations)
    free -= allocation.gpu == current_gpu() ? allocation.bytes : 0;
  return free;
}

// Does the stream's work until the goal is met or some of it has to wait. Returns whether it is met.
bool advance(cudaStream_t stream, const std::function<bool()>& goal) {
  if (goal() || std::exchange(stream->is_advancing, true)) return goal();
  while (!goal() && stream->queue.front()()) stream->queue.pop_front();
  stream->is_advancing = false;
  return goal();
}

bool reach(const Mark& mark) {
  return mark.reached || advance(mark.stream, [&] { return mark.reached; });
}

bool drain(cudaStream_t stream) {
  return advance(stream, [&] { return stream->queue.empty(); });
}

cudaError_t refuse_in_capture() {
  return refuse(cudaErrorStreamCaptureUnsupported, "a thread that captures may not allocate or wait");
}

// Call this without the lock, so that other threads can act meanwhile.
cudaError_t wait_until(const std::function<bool()>& done) {
  if (is_capturing) return refuse_in_capture();
  for (auto lock = lock_machine(); !done(); lock.lock()) {
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return cudaSuccess;
}

cudaError_t allocate(void** memory, size_t bytes, int gpu) {
  const auto lock = lock_machine();
  if (is_capturing) return refuse_in_capture();
  if (gpu != kHost && bytes > free_bytes()) return cudaErrorMemoryAllocation;
  *memory = nullptr;
  if (bytes == 0) return cudaSuccess;
  if (::posix_memalign(memory, 256, bytes) != 0) return cudaErrorMemoryAllocation;
  std::memset(*memory, 0xFF, bytes);
  allocations[static_cast<std::byte*>(*memory)] = {bytes, gpu};
  ++tally().allocations;
  tally().device_bytes += gpu == kHost ? 0 : bytes;
  return cudaSuccess;
}

// As in CUDA, this first waits for all the work on this thread's GPU.
cudaError_t release(void* memory) {
  const cudaError_t status = wait_until([] {
    return std::ranges::all_of(streams,
                               [](cudaStream_t each) { return each->gpu != current_gpu() || drain(each); });
  });
  const auto lock = lock_machine();
  const auto allocation = allocations.extract(static_cast<std::byte*>(memory));
  if (!allocation) return refuse(cudaErrorInvalidValue, "that memory was not allocated");
  ++tally().full_waits;
  tally().device_bytes -= allocation.mapped().gpu == kHost ? 0 : allocation.mapped().bytes;
  std::free(memory);
  return status;
}

cudaError_t enqueue_action(cudaStream_t stream, const std::function<void()>& action) {
  if (!is_current(stream)) return refuse(cudaErrorInvalidResourceHandle, "not a stream of this thread's GPU");
  enqueue(stream, [action] {
    action();
    return true;
  });
  return cudaSuccess;
}

}  // namespace

struct CUevent_st {
  int gpu;
  std::shared_ptr<Mark> last = std::make_shared<Mark>(Mark{nullptr, true, true});
};
struct CUgraph_st {
  std::vector<Work> work;
};
struct CUgraphExec_st : CUgraph_st {};

namespace assay::emulator {

Settings& settings() {
  static Settings settings;
  return settings;
}

Tally& tally() {
  static Tally tally;
  return tally;
}

std::unique_lock<std::recursive_mutex> lock_machine() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

int& current_gpu() {
  thread_local int gpu = 0;
  return gpu;
}

bool is_current(cudaStream_t stream) { return stream != nullptr && stream->gpu == current_gpu(); }

bool is_on_gpu(const void* memory, size_t bytes, int gpu) { return owner_of(memory, bytes) == gpu; }

void enqueue(cudaStream_t stream, Work work) {
  if (stream->capture) return stream->capture->push_back(std::move(work));
  stream->queue.push_back(std::move(work));
}

cudaError_t launch(const void* kernel, const cuda::Launch& how, const std::function<void()>& thread) {
  const auto lock = lock_machine();
  const dim3 grid = how.blocks;
  if (std::min({grid.x, grid.y, grid.z, how.threads}) == 0 || std::max(grid.y, grid.z) > 65535 ||
      how.threads > 1024 || how.threads % kLanes != 0) {
    return refuse(cudaErrorInvalidConfiguration, "a launch is empty, too large, or not in whole warps");
  }
  if (how.shared_bytes > std::max(kSharedWithoutAsking, shared_allowed[{current_gpu(), kernel}]))
    return refuse(cudaErrorInvalidValue, "a kernel must ask for more than 48 KiB of shared memory");
  return enqueue_action(how.stream,
                        [=] { run_grid(grid, static_cast<int>(how.threads), how.shared_bytes, thread); });
}

}  // namespace assay::emulator

// The parameters are named for this file, not as in NVIDIA's header.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

const char* cudaGetErrorString(cudaError_t status) {
  if (status == cudaErrorNoDevice) return "no CUDA-capable device is detected";
  return status == cudaErrorMemoryAllocation ? "out of memory" : "a rule of the emulator was broken";
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = static_cast<int>(settings().gpus.size());
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES"))
    *count = std::min(*count, static_cast<int>(std::ranges::count_if(std::string_view(visible), ::isdigit)));
  return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int index) {
  const Gpu& gpu = settings().gpus.at(index);
  *properties = {};
  gpu.name.copy(properties->name, sizeof properties->name - 1);
  properties->major = gpu.capability / 10;
  properties->minor = gpu.capability % 10;
  properties->totalGlobalMem = gpu.bytes;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int gpu) {
  if (gpu < 0 || gpu >= std::ssize(settings().gpus)) return refuse(cudaErrorInvalidDevice, "no such GPU");
  current_gpu() = gpu;
  return cudaSuccess;
}

cudaError_t cudaDeviceReset() {
  const auto lock = lock_machine();
  if (free_bytes() == settings().gpus[current_gpu()].bytes) return cudaSuccess;
  return refuse(cudaErrorIllegalState, "a reset would take memory that is in use");
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  const auto lock = lock_machine();
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize || std::cmp_greater(value, kMostShared))
    return refuse(cudaErrorInvalidValue, "some cards have only 99 KiB of shared memory for a block");
  shared_allowed[{current_gpu(), kernel}] = value;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const auto lock = lock_machine();
  *free = free_bytes();
  *total = settings().gpus[current_gpu()].bytes;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, size_t bytes) { return allocate(memory, bytes, current_gpu()); }
cudaError_t cudaMallocHost(void** memory, size_t bytes) { return allocate(memory, bytes, kHost); }
cudaError_t cudaFree(void* memory) { return release(memory); }
cudaError_t cudaFreeHost(void* memory) { return release(memory); }

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  const auto lock = lock_machine();
  if (!owner_of(to, bytes) || !owner_of(from, bytes))
    return refuse(cudaErrorInvalidValue, "each side of a copy must lie in one pinned or device allocation");
  return enqueue_action(stream, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  const auto lock = lock_machine();
  if (!is_on_gpu(memory, bytes, current_gpu())) return refuse(cudaErrorInvalidValue, "not this GPU's memory");
  return enqueue_action(stream, [=] { std::memset(memory, value, bytes); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const auto lock = lock_machine();
  *stream = streams.emplace_back(new CUstream_st{current_gpu()});
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return wait_until([&] {
    ++tally().full_waits;
    return drain(stream);
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const cudaError_t status = cudaStreamSynchronize(stream);
  const auto lock = lock_machine();
  std::erase(streams, stream);
  delete stream;
  return status;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new CUevent_st{current_gpu()};
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const auto lock = lock_machine();
  if (is_capturing) return refuse_in_capture();
  if (event->gpu != current_gpu()) return refuse(cudaErrorInvalidResourceHandle, "another GPU's event");
  event->last = std::make_shared<Mark>(Mark{stream});
  return enqueue_action(stream, [mark = event->last] { mark->reached = true; });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const auto lock = lock_machine();
  if (is_capturing) return refuse_in_capture();
  enqueue(stream, [mark = event->last] { return reach(*mark); });
  return cudaSuccess;
}

// Never ready at the first asking.
cudaError_t cudaEventQuery(cudaEvent_t event) {
  const auto lock = lock_machine();
  if (is_capturing) return refuse_in_capture();
  return std::exchange(event->last->polled, true) && reach(*event->last) ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return wait_until([&] {
    ++tally().full_waits;
    return reach(*event->last);
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  const auto lock = lock_machine();
  if (stream->capture || mode != cudaStreamCaptureModeThreadLocal)
    return refuse(cudaErrorIllegalState, "a capture is nested, or would hinder other ranks' threads");
  stream->capture.emplace();
  is_capturing = true;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const auto lock = lock_machine();
  if (!stream->capture || !std::exchange(is_capturing, false))
    return refuse(cudaErrorIllegalState, "no capture");
  *graph = new CUgraph_st{std::move(*stream->capture)};
  stream->capture.reset();
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  *executable = new CUgraphExec_st{*graph};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  const auto lock = lock_machine();
  ++tally().graph_launches;
  for (const Work& work : executable->work) enqueue(stream, work);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  delete executable;
  return cudaSuccess;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
