// People, places and organizations, which only a model can find.
#pragma once

#include <optional>
#include <string_view>

#include "engine/api/encoder.h"
#include "guardrails/detectors/pii/matches.h"

namespace assay::guard::pii {

// What a token classifier's label stands for, with or without its B- or I-.
std::optional<Type> type_of_label(std::string_view label);

Matches find_names(Encoder& encoder, std::string_view text);

}  // namespace assay::guard::pii
