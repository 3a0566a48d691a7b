#pragma once

#include <memory>
#include <string>

#include "engine/platform/engine_options.h"

namespace assay {

class LanguageModel;

// `model` is a folder or a Hugging Face id. Its files are fetched and checked now, and any calibration is
// done. Its weights are loaded when the first request comes.
std::unique_ptr<LanguageModel> open_builtin_model(const std::string& model, const EngineOptions& options);

}  // namespace assay
