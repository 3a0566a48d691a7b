#pragma once

#include <memory>
#include <span>

#include "engine/api/language_model.h"
#include "harness/run/run_options.h"
#include "reports/load/point.h"

namespace assay {

// The built-in engine or a server, ready to be timed.
//
// A request's prompt depends on the load and its number, so two targets get the same. Only its first few
// tokens are new at every send, so that no cache has seen it, even where two targets are one server.
class LoadTarget {
 public:
  // Reads the prompts, and refuses a load that the model cannot serve; no weights are loaded yet. Of the
  // options, it takes `model`, `engine`, `server` and `meter`. Only these loads may be applied, at any rate.
  LoadTarget(const RunOptions& options, std::span<const Load> loads);
  LoadTarget(LoadTarget&&) noexcept;
  LoadTarget& operator=(LoadTarget&&) noexcept;
  ~LoadTarget();

  const ModelIdentity& identity() const;
  // What a `Bench` of it starts with.
  Value::Map description() const;

  // Once before a load, or before its first block.
  void warm_up(const Load& load);

  LoadPoint apply(const Load& load) { return apply_block(load, 0, 1); }
  // One of `blocks` nearly equal runs of its requests, from 0, for `join_blocks`. It ends when all of them
  // have. There may be no more blocks than requests.
  LoadPoint apply_block(const Load& load, size_t block, size_t blocks);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace assay
