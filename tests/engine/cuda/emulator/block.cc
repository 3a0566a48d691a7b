#include "tests/engine/cuda/emulator/block.h"

#include <sys/mman.h>

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <cstdio>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <span>
#include <utility>

#include "tests/engine/cuda/emulator/elements.h"
#include "tests/engine/cuda/emulator/machine.h"

namespace assay::emulator {
namespace {

namespace context = boost::context;

constexpr int kPoison = 0xFF;  // a NaN in every precision, and -1 as an index

// Only one block runs at a time, so thread i of each can have the same stack.
struct ThreadStack {
  static constexpr size_t kBytes = size_t{128} << 10;
  int thread;

  context::stack_context allocate() const {
    static auto* const all = static_cast<std::byte*>(
        ::mmap(nullptr, 1024 * kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    context::stack_context stack;
    // Staggered, or their tops would all compete for one set of the processor's cache.
    stack.size = kBytes - static_cast<size_t>(thread % 64) * 576;
    stack.sp = all + thread * kBytes + stack.size;
    return stack;
  }
  void deallocate(context::stack_context& /*stack*/) const {}
};

// A lane's share of a product's two sides, in the order of its registers.
struct Fragments {
  std::array<float, 8> a;
  std::array<float, 4> b;
};

enum class State { ready, at_warp_operation, at_barrier, ended };

struct Thread {
  int index = 0;
  context::fiber fiber;  // its own while it waits, and the scheduler's while it runs
  State state = State::ready;
  WarpOperation operation{};
  int operations = 0;
  std::vector<std::pair<void*, Piece>> copies;
};

struct Block {
  int3 index;
  std::vector<Thread> threads;
  std::vector<std::byte> shared;
  Thread* running = nullptr;
  // Two in turn, since a lane may bring its next operand before another has read the last ones.
  alignas(16) std::array<std::array<std::byte, kLanes * sizeof(Fragments)>, 2> operands{};
};

Block* block = nullptr;
std::minstd_rand shuffler;

[[noreturn]] void fail(const char* problem) {
  std::fprintf(stderr, "emulator: in block (%d, %d, %d), %s\n", block->index.x, block->index.y,
               block->index.z, problem);
  std::abort();
}

void wait_as(State state) {
  Thread& thread = *block->running;
  thread.state = state;
  thread.fiber = std::move(thread.fiber).resume();
}

std::vector<int> shuffled(size_t count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), shuffler);
  return order;
}

// Until every lane has ended or is at a barrier.
void run_warp(std::span<Thread> lanes) {
  const std::vector<int> order = shuffled(kLanes);
  while (true) {
    for (const int lane : order) {
      if (lanes[lane].state == State::ended) continue;
      block->running = &lanes[lane];
      lanes[lane].fiber = std::move(lanes[lane].fiber).resume();
    }
    if (std::ranges::count(lanes, State::at_warp_operation, &Thread::state) == 0) return;
    for (const Thread& lane : lanes) {
      if (lane.state != State::at_warp_operation || lane.operation != lanes[0].operation)
        fail("the lanes of a warp did not all reach the same warp-wide operation");
    }
  }
}

void run_block(int3 index, int threads, size_t shared_bytes, const std::function<void()>& kernel) {
  Block own{index, std::vector<Thread>(threads), std::vector(shared_bytes, std::byte{kPoison})};
  block = &own;
  for (int i = 0; i < threads; ++i) {
    Thread& thread = own.threads[i];
    thread.index = i;
    thread.fiber = {std::allocator_arg, ThreadStack{i}, [&](context::fiber&& scheduler) {
                      thread.fiber = std::move(scheduler);
                      kernel();
                      if (!thread.copies.empty()) fail("a thread ended with a copy under way");
                      thread.state = State::ended;
                      return std::move(thread.fiber);
                    }};
  }
  for (auto waiting = std::ssize(own.threads); waiting > 0;) {
    for (const int warp : shuffled(threads / kLanes))
      run_warp(std::span(own.threads).subspan(static_cast<size_t>(warp) * kLanes, kLanes));
    waiting = std::ranges::count(own.threads, State::at_barrier, &Thread::state);
    if (waiting != 0 && waiting != threads) fail("some threads ended while others waited at a barrier");
  }
  block = nullptr;
}

}  // namespace

void run_grid(dim3 blocks, int threads, size_t shared_bytes, const std::function<void()>& kernel) {
  const auto x = static_cast<int>(blocks.x);
  const auto y = static_cast<int>(blocks.y);
  for (const int i : shuffled(size_t{blocks.x} * blocks.y * blocks.z))
    run_block({i % x, i / x % y, i / x / y}, threads, shared_bytes, kernel);
}

int thread_index() { return block->running->index; }
int thread_count() { return static_cast<int>(block->threads.size()); }
int3 block_index() { return block->index; }
void* shared_memory() { return block->shared.data(); }

void barrier(const char* file, int line) {
  const auto site = [&] { return std::strrchr(file, '/') + 1 + (":" + std::to_string(line)); };
  if (thread_index() == 0) tally().barriers.insert(site());
  if (settings().skipped_barrier.empty() || settings().skipped_barrier != site()) wait_as(State::at_barrier);
}

void expect_shared_piece(const void* address) {
  const ptrdiff_t offset = static_cast<const std::byte*>(address) - block->shared.data();
  if (offset < 0 || offset % 16 != 0 || offset + 16 > std::ssize(block->shared))
    fail("an address is not that of 16 aligned bytes of shared memory");
}

void start_copy(void* to, const Piece& bytes) {
  expect_shared_piece(to);
  std::memset(to, kPoison, sizeof bytes);
  block->running->copies.emplace_back(to, bytes);
}

void await_copies() {
  for (const auto& [to, bytes] : block->running->copies) std::memcpy(to, &bytes, sizeof bytes);
  block->running->copies.clear();
}

const void* pool_in_warp(WarpOperation operation, const void* operand, size_t bytes) {
  Thread& thread = *block->running;
  std::byte* pool = block->operands[thread.operations++ % 2].data();
  std::copy_n(static_cast<const std::byte*>(operand), bytes, pool + thread.index % kLanes * bytes);
  thread.operation = operation;
  wait_as(State::at_warp_operation);
  return pool;
}

// The layouts are those of the PTX manual's "Matrix fragments for mma.m16n8k16".
void multiply_add(float (&c)[4], const uint32_t (&registers)[6], cudaDataType type) {
  Fragments own{};
  with_type(type, [&](auto like) {
    for (size_t i = 0; i < 12; ++i) {
      std::memcpy(static_cast<void*>(&like), reinterpret_cast<const std::byte*>(registers) + 2 * i, 2);
      (i < 8 ? own.a[i] : own.b[i - 8]) = like;
    }
  });
  const auto* lanes =
      static_cast<const Fragments*>(pool_in_warp(WarpOperation::multiply_add, &own, sizeof own));
  const auto a = [&](int row, int k) {
    return lanes[row % 8 * 4 + k % 8 / 2].a[k / 8 * 4 + row / 8 * 2 + k % 2];
  };
  const auto b = [&](int k, int column) { return lanes[column * 4 + k % 8 / 2].b[k / 8 * 2 + k % 2]; };
  const int lane = thread_index() % kLanes;
  for (int i = 0; i < 4; ++i) {
    float sum = c[i];
#pragma GCC unroll 16
    for (int k = 0; k < 16; ++k) sum += a(lane / 4 + i / 2 * 8, k) * b(k, lane % 4 * 2 + i % 2);
    c[i] = sum;
  }
}

}  // namespace assay::emulator
