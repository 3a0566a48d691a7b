#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <stop_token>

namespace assay {

// So many requests are answered at once, and so many more wait their turn in order.
class Admission {
 public:
  Admission(size_t streams, size_t queue) : streams_(streams), queue_(queue) {}

  // A place in the line, held until it is destroyed.
  class Ticket {
   public:
    // Returns when its turn has come. Throws a Refusal if the line is full, or the client goes.
    Ticket(Admission& admission, const std::stop_token& cancel);
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket();

   private:
    Admission& admission_;
  };

  size_t answering() const;
  size_t waiting() const;

 private:
  size_t streams_;
  size_t queue_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  size_t answering_ = 0;
  std::list<const Ticket*> waiting_;
};

// nginx's status for a request whose client has gone. It shows only in the metrics.
constexpr int kClientGone = 499;

}  // namespace assay
