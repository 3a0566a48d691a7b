#pragma once

#include <cstddef>

// Each is far above what prompts and chat templates need, and low enough that a runaway template ends in an
// error, not in a full stack, full memory or a hang.
namespace assay::jinja {

// A fuzzer would spend its time reaching the real bounds.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr size_t kThrift = 256;
#else
constexpr size_t kThrift = 1;
#endif

constexpr size_t kMostNesting = 200;                   // of the source, and of lists and maps
constexpr size_t kMostRecursion = 1000;                // blocks and expressions under way at once
constexpr size_t kMostSteps = 20'000'000 / kThrift;    // some seconds; tens at the worst
constexpr size_t kBytesPerStep = 256;                  // an operation on a large value counts as many steps
constexpr size_t kMostBytes = (64UL << 20) / kThrift;  // of the output, and of any one value
constexpr size_t kMostBytesInAll = (1UL << 30) / kThrift;  // of all that one rendering makes, kept or not
constexpr size_t kMostChatSourceBytes = 1UL << 20;

// Counts one rendering's work until the end of the scope. It is found through the thread, so that any loop,
// however far below the evaluator, can pay for itself. Where there is none, as in parsing, work is free.
class Budget {
 public:
  Budget();
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;
  ~Budget();

  static void spend(size_t steps);
  static void spend_on_search(size_t text_bytes, size_t wanted_bytes);
  static void spend_bytes(size_t bytes);

 private:
  Budget* outer_;
  size_t steps_ = 0;
  size_t bytes_ = 0;
};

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
