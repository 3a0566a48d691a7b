// A block of threads as fibers. One warp at a time, in shuffled order, runs until it meets a barrier, so that
// a missing one shows. A thread that breaks a rule aborts the process.
#pragma once

#include <library_types.h>
#include <vector_types.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace assay::emulator {

constexpr int kLanes = 32;

// The blocks run one after another, also shuffled. Their shared memory starts as NaNs.
void run_grid(dim3 blocks, int threads, size_t shared_bytes, const std::function<void()>& kernel);

// The rest is for the kernel to call.

int thread_index();
int thread_count();
int3 block_index();
void* shared_memory();

void barrier(const char* file, int line);

// The bytes arrive only when this thread awaits them. Until then their place holds NaNs.
using Piece = std::array<std::byte, 16>;
void start_copy(void* to, const Piece& bytes);
void await_copies();
void expect_shared_piece(const void* address);

enum class WarpOperation { shuffle, load_matrices, multiply_add };

// Waits for the whole warp to reach the same operation, and returns what each lane brought, in a row.
const void* pool_in_warp(WarpOperation operation, const void* operand, size_t bytes);

// mma.m16n8k16, given this lane's four registers of A and two of B.
void multiply_add(float (&c)[4], const uint32_t (&registers)[6], cudaDataType type);

}  // namespace assay::emulator
