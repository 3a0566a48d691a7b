#include "harness/serve/admission.h"

#include "harness/serve/call.h"

namespace assay {

Admission::Ticket::Ticket(Admission& admission, const std::stop_token& cancel) : admission_(admission) {
  std::unique_lock lock(admission.mutex_);
  if (admission.answering_ + admission.waiting_.size() >= admission.streams_ + admission.queue_)
    throw Refusal(429, "the queue is full; try again shortly");
  const auto place = admission.waiting_.insert(admission.waiting_.end(), this);
  const bool is_its_turn = admission.changed_.wait(lock, cancel, [&] {
    return admission.answering_ < admission.streams_ && admission.waiting_.front() == this;
  });
  admission.waiting_.erase(place);
  admission.changed_.notify_all();
  if (!is_its_turn) throw Refusal(kClientGone, "the client has gone");
  ++admission.answering_;
}

Admission::Ticket::~Ticket() {
  const std::scoped_lock lock(admission_.mutex_);
  --admission_.answering_;
  admission_.changed_.notify_all();
}

size_t Admission::answering() const {
  const std::scoped_lock lock(mutex_);
  return answering_;
}

size_t Admission::waiting() const {
  const std::scoped_lock lock(mutex_);
  return waiting_.size();
}

}  // namespace assay
