#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <string>
#include <vector>

namespace assay {

// Where the ranks of one process meet. It is all that their collectives need.
class Rendezvous {
 public:
  explicit Rendezvous(size_t ranks) : arriving_(ranks) {}

  // Waits for every rank, and returns what each brought. That must last until they have met again.
  template <class T>
  std::vector<T*> share(size_t rank, T* offer) {
    std::vector<T*> offers;
    for (void* each : exchange(rank, offer)) offers.push_back(static_cast<T*>(each));
    return offers;
  }

  // Waits for every rank, and returns a copy of what rank 0 brought.
  std::string broadcast(size_t rank, const std::string& message);

  void meet(size_t rank) { exchange(rank, nullptr); }

  // Makes every wait throw, now and from now on, so that one rank's failure hangs no other.
  void break_up();
  // Throws as a wait would, for a rank that is waiting on something else.
  void expect_unbroken();

 private:
  std::vector<void*> exchange(size_t rank, void* offer);

  std::mutex mutex_;
  std::condition_variable met_;
  std::vector<void*> arriving_;
  std::vector<void*> last_round_;
  size_t waiting_ = 0;
  size_t round_ = 0;
  std::string message_;
  bool broken_ = false;
};

// A rank's place among those that share a model.
struct Seat {
  size_t rank = 0;
  size_t ranks = 1;
  Rendezvous* rendezvous = nullptr;  // null if they are not in one process
};

}  // namespace assay
