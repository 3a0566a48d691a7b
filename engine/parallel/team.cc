#include "engine/parallel/team.h"

#include <string>

namespace assay {
namespace {

class Teammate final : public Rank {
 public:
  Teammate(const Team& team, const Seat& seat, size_t cache_slots)
      : channel_(team.channel_to(seat.rank, [seat] { seat.rendezvous->expect_unbroken(); })) {
    channel_->send(std::to_string(cache_slots));
    channel_->send(seat.rendezvous->broadcast(seat.rank, ""));
    channel_->receive();
  }

  ShardResult forward(const Step& step) override {
    channel_->send(step);
    return channel_->receive_result();
  }

 private:
  std::unique_ptr<Channel> channel_;
};

std::unique_ptr<Channel> channel_to_head(const Team& team) {
  return team.channel_to(0, [] {});
}

}  // namespace

std::unique_ptr<Rank> reach_teammate(const Team& team, const Seat& seat, size_t cache_slots) {
  return std::make_unique<Teammate>(team, seat, cache_slots);
}

void follow_team(const Team& team, const std::function<std::unique_ptr<Rank>(size_t cache_slots)>& load) {
  const std::unique_ptr<Channel> head = channel_to_head(team);
  try {
    const std::unique_ptr<Rank> rank = load(std::stoull(head->receive()));
    head->send("");
    while (true) head->send(rank->forward(head->receive_step()));
  } catch (const Channel::Closed&) {
    // The work is done.
  }
}

std::string await_nccl_id(const Team& team) { return channel_to_head(team)->receive(); }

}  // namespace assay
