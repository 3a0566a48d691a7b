#pragma once

#include <filesystem>

#include "engine/cuda/module.h"
#include "engine/model/model_source.h"
#include "engine/platform/self_check.h"

namespace assay {

// Quick, and loads nothing of CUDA's if there is none.
bool has_nvidia_driver();

std::filesystem::path cuda_module_path();

// Both throw an Error, at the user's fault, that says what is missing.
const cuda::Module& load_cuda_module();
std::vector<cuda::Gpu> find_gpus();

constexpr int kLeastCapability = 80;

// The self-check of one GPU, on a miniature of that architecture.
std::vector<OperationCheck> check_gpu(int gpu, Element precision, const Architecture& architecture,
                                      const CodedPart& coded = {});
// Throws, with the operation's name, if it fails.
void expect_gpu_to_pass(const cuda::Setup& setup, const Architecture& architecture,
                        const CodedPart& coded = {});

// Loads a rank's shard in this process, once its GPU has passed that check.
std::unique_ptr<Rank> load_on_gpu(const ModelSource& source, const cuda::Setup& setup, size_t cache_slots);

}  // namespace assay
