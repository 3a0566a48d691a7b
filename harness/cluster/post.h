#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "harness/cluster/mpi_module.h"

namespace assay {

// Letters among a job's processes, for any thread. One thread of its own speaks MPI, since a wait there would
// spin on a core that the model needs. It also keeps watch between rank 0 and each other, since not every
// launcher ends a job when a process dies, and none when one hangs.
class Post {
 public:
  enum class Topic { orders, records, steps };

  Post(std::unique_ptr<MpiWorld> world, std::chrono::seconds patience);
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;
  // Waits for the others to end theirs.
  ~Post();

  size_t rank() const { return rank_; }
  size_t size() const { return size_; }

  void send(size_t to, Topic topic, std::string bytes);
  std::string receive(size_t from, Topic topic);
  std::optional<std::string> receive(size_t from, Topic topic, std::chrono::milliseconds patience);
  // From anyone: all that has come, after waiting at most that long for the first.
  std::vector<Letter> receive_all(Topic topic, std::chrono::milliseconds patience);

  // Ends the job with that failure's exit code. Rank 0 reports the first, so that it is said once.
  [[noreturn]] void fail(const std::exception& failure);

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  void deliver(Letter letter);
  void keep_watch();
  [[noreturn]] void abort(int exit_code, const std::string& message);

  size_t rank_;
  size_t size_;
  std::chrono::seconds patience_;

  // Only the post's thread touches these.
  std::unique_ptr<MpiWorld> world_;
  std::vector<size_t> watchers_;                    // until this process has taken its leave
  std::map<size_t, Clock::time_point> last_heard_;  // of those that have not taken theirs
  Clock::time_point last_beat_ = Clock::now();

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable delivered_;
  bool closing_ = false;
  std::vector<Letter> outbox_;
  std::map<Topic, std::deque<Letter>> inboxes_;

  std::thread thread_;
};

}  // namespace assay
