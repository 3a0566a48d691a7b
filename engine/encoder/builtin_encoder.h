#pragma once

#include <memory>
#include <string>

#include "engine/api/encoder.h"
#include "engine/platform/engine_options.h"

namespace assay {

// Fetches, checks and loads a folder, `id` or `id@revision`. Of the options it takes the device, the
// instruction set, the threads and the batch's size: it runs in fp32 on one device, whatever a language model
// beside it does.
std::unique_ptr<Encoder> open_encoder(const std::string& model, const EngineOptions& options);

}  // namespace assay
