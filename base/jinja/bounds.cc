#include "base/jinja/bounds.h"

#include <fmt/core.h>

#include <utility>

#include "base/jinja/object.h"
#include "base/text.h"

namespace assay::jinja {
namespace {

thread_local Budget* current = nullptr;

}  // namespace

Budget::Budget() : outer_(std::exchange(current, this)) {}
Budget::~Budget() { current = outer_; }

void Budget::spend(size_t steps) {
  if (current == nullptr) return;
  current->steps_ += steps;
  if (current->steps_ <= kMostSteps) return;
  refuse(fmt::format("the template takes more than {} steps", with_commas(kMostSteps)),
         "Look for loops within loops, or a range that is too long.");
}

void Budget::spend_on_search(size_t text_bytes, size_t wanted_bytes) {
  constexpr size_t kComparedPerStep = 16 * kBytesPerStep;  // memcmp is fast, and the worst case is rare
  spend(text_bytes * wanted_bytes / kComparedPerStep);
}

void Budget::spend_bytes(size_t bytes) {
  if (current == nullptr) return;
  current->bytes_ += bytes;
  if (current->bytes_ <= kMostBytesInAll) return;
  refuse(fmt::format("the template makes more than {} MiB of values in all", kMostBytesInAll >> 20),
         "Look for a loop that copies a large value.");
}

}  // namespace assay::jinja
