#include "engine/speculate/draft_model.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace assay {
namespace {

// The product of its likeliest tokens' chances stands for the odds that a draft is right so far. Below this,
// another of its steps costs more than it is likely to save.
constexpr double kLeastChance = 0.4;

}  // namespace

DraftModel::DraftModel(Forward forward, const SchedulerLimits& limits, size_t window, size_t vocabulary)
    : forward_(std::move(forward)), scheduler_(limits), window_(window), vocabulary_(vocabulary) {}

std::vector<std::vector<Token>> DraftModel::draft(std::span<const DraftRequest> requests) {
  struct Unfinished {
    std::vector<Token>* draft;
    size_t most;
    double chance = 1;
  };
  std::vector<std::vector<Token>> drafts(requests.size());
  std::map<uint64_t, Unfinished> unfinished;
  for (size_t i = 0; i < requests.size(); ++i) {
    if (requests[i].tokens.size() > window_) continue;
    const size_t most = std::min(requests[i].most, window_ + 1 - requests[i].tokens.size());
    start(requests[i], most);
    unfinished.emplace(requests[i].stream, Unfinished{&drafts[i], most});
  }

  const auto take = [&](JobId stream, const Answer& answer) {
    auto& [draft, most, chance] = unfinished.at(stream);
    const bool is_known = static_cast<size_t>(answer.decoded) < vocabulary_;
    if (is_known) draft->push_back(answer.decoded);
    chance *= std::exp(answer.latest.highest);
    const bool goes_on = is_known && draft->size() < most && chance >= kLeastChance;
    if (!goes_on) unfinished.erase(stream);
    return goes_on;
  };
  while (!unfinished.empty()) scheduler_.complete(forward_(scheduler_.plan()), take);
  return drafts;
}

void DraftModel::start(const DraftRequest& request, size_t most) {
  if (!streams_.insert(request.stream).second) return scheduler_.resume(request.stream, request.tokens, most);
  const Passage passage{.context = request.tokens,
                        .to_decode = most,
                        .sampling = request.sampling,
                        .key = request.key,
                        .answers_each_token = true,
                        .is_held = true};
  scheduler_.add(request.stream, {&passage, 1});
}

void DraftModel::forget(uint64_t stream) {
  if (streams_.erase(stream) > 0) scheduler_.cancel(stream);
}

}  // namespace assay
