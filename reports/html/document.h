#pragma once

#include <string>
#include <string_view>

#include "base/value.h"

namespace assay {

// The page with its style, its script and its data, of which `items` is JSON Lines. Users' and models' text
// is only ever in that data, and the script only ever makes text nodes of it.
std::string html_document(const Value& overview, std::string_view items);

}  // namespace assay
