#pragma once

#include <atomic>
#include <cstdint>

namespace assay {

// As `value.wait(old)`, for a change that is likely to come soon. Waking a sleeping thread takes longer than
// many tasks do, so it watches for a while first: closely for as long as the gaps within a layer last, and
// then yielding, which is cheap when there are more threads than cores.
void await_change(const std::atomic<uint32_t>& value, uint32_t old);

}  // namespace assay
