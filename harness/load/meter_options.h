#pragma once

#include <optional>
#include <vector>

namespace assay {

// What only the user knows of the hardware under a load.
struct MeterOptions {
  std::optional<double> price_per_hour;  // of all that serves the model, in any currency
  std::vector<int> gpus;                 // that a server on this machine uses, as nvidia-smi numbers them
};

}  // namespace assay
