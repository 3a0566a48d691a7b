#include "base/await_change.h"

#include <chrono>
#include <thread>

namespace assay {
namespace {

void pause() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace

void await_change(const std::atomic<uint32_t>& value, uint32_t old) {
  using std::chrono_literals::operator""us;
  const auto start = std::chrono::steady_clock::now();
  while (value == old) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited < 10us) {
      pause();
    } else if (waited < 500us) {
      std::this_thread::yield();
    } else {
      value.wait(old);
    }
  }
}

}  // namespace assay
