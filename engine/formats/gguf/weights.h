#pragma once

#include "engine/formats/gguf/config.h"
#include "engine/formats/packing.h"

// The way back from what llama.cpp's converter does to a model's tensors.
namespace assay::gguf {

// Under transformers' names, and without those that only state the config.
std::map<std::string, StoredTensor> renamed(ArchitectureName architecture,
                                            const std::map<std::string, StoredTensor>& tensors);

std::unique_ptr<Packing> block_packing(ArchitectureName architecture, const Field& config);

}  // namespace assay::gguf
