// All that the kernels know of the hardware. Keeping it this small lets the tests supply their own, and run
// the same kernel sources on a CPU.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <cstdint>
#include <type_traits>

#include "engine/cuda/runtime.h"

#ifdef __CUDACC__

#define ASSAY_DEVICE __device__ __forceinline__
// The threads of a block, and optionally the fewest blocks that a multiprocessor must have registers for.
#define ASSAY_KERNEL(...) __global__ __launch_bounds__(__VA_ARGS__)
// An array lives in registers only if every loop over it is written out.
#define ASSAY_UNROLL _Pragma("unroll")

namespace assay::cuda {

ASSAY_DEVICE int thread_index() { return static_cast<int>(threadIdx.x); }
ASSAY_DEVICE int thread_count() { return static_cast<int>(blockDim.x); }
ASSAY_DEVICE int3 block_index() { return make_int3(blockIdx.x, blockIdx.y, blockIdx.z); }

ASSAY_DEVICE void sync_block() { __syncthreads(); }

// The value that another lane of the warp holds. Every lane must take part.
template <class T>
ASSAY_DEVICE T from_lane(T value, int lane) {
  return __shfl_sync(0xFFFFFFFF, value, lane);
}

template <class T>
ASSAY_DEVICE T* shared_memory() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return reinterpret_cast<T*>(bytes);
}

ASSAY_DEVICE uint32_t shared_address(const void* pointer) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

// Starts to copy 16 bytes into shared memory, or to zero them if they are not `present`.
ASSAY_DEVICE void copy_async(void* to, const void* from, bool present) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
               :
               : "r"(shared_address(to)), "l"(__cvta_generic_to_global(from)), "r"(present ? 16 : 0)
               : "memory");
}

// Waits for this thread's copies. Other threads may read them after the next `sync_block`.
ASSAY_DEVICE void await_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

// Four 8×8 matrices of 16-bit elements from shared memory. Lanes 8i to 8i + 7 point at the rows of matrix i,
// and each lane gets the pair at row lane / 4, column 2 (lane % 4) of each.
ASSAY_DEVICE void load_matrices(uint32_t (&pairs)[4], const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
               : "r"(shared_address(row))
               : "memory");
}

ASSAY_DEVICE void load_matrices_transposed(uint32_t (&pairs)[4], const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
               : "r"(shared_address(row))
               : "memory");
}

// C[16,8] += A[16,16] × B[16,8] on tensor cores. With g = lane / 4 and t = 2 (lane % 4), a lane holds the
// pairs of A that start at (g, t), (g + 8, t), (g, t + 8) and (g + 8, t + 8); those of B at (t, g) and (t +
// 8, g); and those of C at (g, t) and (g + 8, t).
template <class T>
ASSAY_DEVICE void multiply_add(float (&c)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
#define ASSAY_MMA(type)                                                          \
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." type "." type            \
               ".f32 "                                                           \
               "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])                  \
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))
  if constexpr (std::is_same_v<T, __half>) {
    ASSAY_MMA("f16");
  } else {
    ASSAY_MMA("bf16");
  }
#undef ASSAY_MMA
}

template <class... Parameters>
cudaError_t start_kernel(void (*kernel)(Parameters...), const Launch& launch, Parameters... arguments) {
  void* addresses[] = {&arguments...};
  return cudaLaunchKernel(kernel, launch.blocks, launch.threads, addresses, launch.shared_bytes,
                          launch.stream);
}

}  // namespace assay::cuda

#endif
