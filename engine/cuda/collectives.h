#pragma once

#include <chrono>
#include <memory>

#include "engine/backend/rendezvous.h"
#include "engine/cuda/buffers.h"

namespace assay::cuda {

// Moves bytes among the ranks. It adds nothing up, since NCCL's own sums take an order that changes with the
// size of the message.
class Collectives {
 public:
  virtual ~Collectives() = default;

  // On the stream, rank r receives from each rank p the `bytes` at p's `send + r × stride`, at `receive + p ×
  // bytes`. A stride of 0 gives everyone the same.
  virtual void exchange(const std::byte* send, size_t stride, std::byte* receive, size_t bytes) = 0;

  virtual bool can_be_captured() const = 0;

  // Called again and again while the stream is waited for. Throws if it is never going to finish.
  virtual void watch(std::chrono::steady_clock::duration waited) = 0;
};

// For ranks that are threads of one process, on one GPU or several.
std::unique_ptr<Collectives> make_local_collectives(const Seat& seat, cudaStream_t stream);

// The sum over ranks, in their order and in fp32, whichever way the parts travel.
class AllReduce {
 public:
  // Rows need this many spare ones after them, so that their packs can be cut into equal shares.
  static size_t spare_rows(size_t ranks) { return ranks - 1; }

  AllReduce(std::unique_ptr<Collectives> collectives, size_t ranks, size_t most_bytes, cudaStream_t stream);

  void operator()(const DeviceRows& rows);
  Collectives& collectives() const { return *collectives_; }

 private:
  size_t ranks_;
  cudaStream_t stream_;
  DeviceBytes parts_;
  DeviceBytes sum_;
  std::unique_ptr<Collectives> collectives_;
};

}  // namespace assay::cuda
