#pragma once

#include <cstddef>

// Each is far above what prompts and chat templates need, and low enough that a runaway template ends in an
// error, not in a full stack, full memory or a hang.
namespace assay::jinja {

constexpr size_t kMostNesting = 200;       // of the source, and of lists and maps
constexpr size_t kMostRecursion = 1000;    // blocks and expressions under way at once
constexpr size_t kMostSteps = 20'000'000;  // some seconds
constexpr size_t kBytesPerStep = 256;      // an operation on a large value counts as many steps
constexpr size_t kMostBytes = 64UL << 20;  // of the output, and of any one value

// Holds one level of a recursion until the end of the scope.
class Level {
 public:
  explicit Level(size_t& depth) : depth_(++depth) {}
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() { --depth_; }

 private:
  size_t& depth_;
};

}  // namespace assay::jinja
