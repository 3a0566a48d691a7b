#include "engine/backend/rendezvous.h"

#include "base/error.h"

namespace assay {
namespace {

Error broken_up() { return run_failure({}, "another rank has stopped", "See its error."); }

}  // namespace

std::vector<void*> Rendezvous::exchange(size_t rank, void* offer) {
  std::unique_lock lock(mutex_);
  const size_t round = round_;
  arriving_[rank] = offer;
  if (!broken_ && ++waiting_ == arriving_.size()) {
    last_round_ = arriving_;
    waiting_ = 0;
    ++round_;
    met_.notify_all();
  }
  met_.wait(lock, [&] { return round_ != round || broken_; });
  if (round_ == round) throw broken_up();
  return last_round_;
}

std::string Rendezvous::broadcast(size_t rank, const std::string& message) {
  if (rank == 0) message_ = message;
  meet(rank);
  std::string copy = message_;
  meet(rank);
  return copy;
}

void Rendezvous::expect_unbroken() {
  const std::lock_guard lock(mutex_);
  if (broken_) throw broken_up();
}

void Rendezvous::break_up() {
  const std::lock_guard lock(mutex_);
  broken_ = true;
  met_.notify_all();
}

}  // namespace assay
