// The make-believe machine behind the stand-ins for CUDA, cuBLASLt and NCCL: what tests may set, and see.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

namespace assay::emulator {

struct Gpu {
  std::string name = "Emulated GPU";
  int capability = 90;
  size_t bytes = size_t{8} << 30;
};

// cuBLASLt's algorithms, by how they add over K.
enum class Algorithm {
  forwards,
  forwards_for_few,  // the same bits, but it refuses more than 64 rows
  backwards,
  by_batch,  // forwards up to 256 rows, and then backwards
  split_k,
};

struct Settings {
  std::vector<Gpu> gpus{4};
  // What the heuristic offers, best first. As on a real card, the best are of no use to us.
  std::vector<Algorithm> for_many_rows = {Algorithm::split_k, Algorithm::by_batch, Algorithm::forwards};
  std::vector<Algorithm> for_few_rows = {Algorithm::split_k, Algorithm::backwards,
                                         Algorithm::forwards_for_few};
  size_t cublas_lt_version = 130100;

  // Faults, to show that the tests can fail.
  std::string skipped_barrier;  // one of `Tally::barriers`
  bool transposes_weights = false;
};

struct Tally {
  size_t allocations = 0;
  size_t full_waits = 0;  // for a stream or a device, as against polling an event
  size_t graph_launches = 0;
  size_t device_bytes = 0;  // held now
  std::set<Algorithm> algorithms;
  std::set<std::string> barriers;  // as file:line
};

// Use these only while no other thread is in a stand-in.
Settings& settings();
Tally& tally();

}  // namespace assay::emulator
