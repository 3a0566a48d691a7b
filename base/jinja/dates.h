#pragma once

#include <string>
#include <string_view>

namespace assay::jinja {

// Python's datetime.now().strftime(), but it never reads the clock, so that a prompt is the same on every
// day. "Now" is $SOURCE_DATE_EPOCH in UTC, or else the start of 26 July 2024: the date that Llama 3's
// templates state when they have no clock.
std::string strftime_now(std::string_view format);

}  // namespace assay::jinja
