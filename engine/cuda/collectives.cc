#include "engine/cuda/collectives.h"

namespace assay::cuda {
namespace {

// Up to this much gathered on each rank, one exchange is quicker than two that move less.
constexpr size_t kMostGathered = size_t{1} << 20;

class LocalCollectives final : public Collectives {
 public:
  LocalCollectives(const Seat& seat, cudaStream_t stream) : seat_(seat), stream_(stream) {}

  // The threads meet only to order their streams. Neither waits for the GPU.
  void exchange(const std::byte* send, size_t stride, std::byte* receive, size_t bytes) override {
    send_ = send;
    record(ready_, stream_);
    const std::vector<LocalCollectives*> peers = seat_.rendezvous->share(seat_.rank, this);
    for (size_t peer = 0; peer < peers.size(); ++peer) {
      wait_for(peers[peer]->ready_, stream_);
      copy(receive + peer * bytes, peers[peer]->send_ + seat_.rank * stride, bytes, stream_);
    }
    record(received_, stream_);
    seat_.rendezvous->meet(seat_.rank);
    for (const LocalCollectives* peer : peers) wait_for(peer->received_, stream_);
  }

  bool can_be_captured() const override { return false; }

  // A stream waits only for work that is already on another.
  void watch(std::chrono::steady_clock::duration /*waited*/) override {}

 private:
  Seat seat_;
  cudaStream_t stream_;
  const std::byte* send_ = nullptr;
  Event ready_ = make_event();
  Event received_ = make_event();
};

}  // namespace

std::unique_ptr<Collectives> make_local_collectives(const Seat& seat, cudaStream_t stream) {
  return std::make_unique<LocalCollectives>(seat, stream);
}

AllReduce::AllReduce(std::unique_ptr<Collectives> collectives, size_t ranks, size_t most_bytes,
                     cudaStream_t stream)
    : ranks_(ranks),
      stream_(stream),
      parts_(allocate(std::max(kMostGathered, most_bytes))),
      sum_(allocate(most_bytes / ranks)),
      collectives_(std::move(collectives)) {}

void AllReduce::operator()(const DeviceRows& rows) {
  if (rows.count == 0) return;
  auto* data = static_cast<std::byte*>(rows.data);
  const size_t pack_bytes = kPack * size_of(rows.element);
  const size_t packs = rows.bytes() / pack_bytes;
  if (ranks_ * rows.bytes() <= kMostGathered) {
    collectives_->exchange(data, 0, parts_.get(), rows.bytes());
    add_parts(rows.element, parts_.get(), static_cast<int>(ranks_), packs, data, stream_);
    return;
  }
  // Each rank adds up one share for all, which moves as few bytes as a ring does.
  const size_t share = divide_up(packs, ranks_);
  collectives_->exchange(data, share * pack_bytes, parts_.get(), share * pack_bytes);
  add_parts(rows.element, parts_.get(), static_cast<int>(ranks_), share, sum_.get(), stream_);
  collectives_->exchange(sum_.get(), 0, data, share * pack_bytes);
}

}  // namespace assay::cuda
