#include "harness/run/sharing.h"

#include <algorithm>
#include <deque>

namespace assay {
namespace {

constexpr size_t kBytesPerToken = 4;  // about, in English

// An item's work, in bytes of text.
struct Chore {
  size_t entry;
  std::string_view prompt;
  size_t bytes;
  size_t shared = 0;       // with the prompt before it
  size_t work_before = 0;  // of all before it, with what they share counted once
};

class Chores {
 public:
  void add(size_t entry, const Item& item) {
    if (item.requests.empty()) {
      const GenerateRequest& request = item.opening;
      const std::string_view prompt = text_of(request.prompt, request.messages);
      chores_.push_back(
          {entry, prompt, prompt.size() + kBytesPerToken * request.max_tokens * request.samples});
      return;
    }
    const std::string_view prompt = text_of(item.requests.front().context, item.requests.front().messages);
    Chore& chore = chores_.emplace_back(Chore{entry, prompt, prompt.size() + 1});
    for (const ScoreRequest& request : item.requests) {
      for (const std::string& continuation : request.continuations) chore.bytes += continuation.size();
    }
  }

  void deal(size_t parts, std::vector<size_t>& owners) {
    std::ranges::stable_sort(chores_, {}, &Chore::prompt);
    size_t work = 0;
    for (std::string_view previous; Chore & chore : chores_) {
      chore.shared = std::ranges::mismatch(previous, chore.prompt).in1 - previous.begin();
      chore.work_before = work;
      work += chore.bytes - chore.shared;
      previous = chore.prompt;
    }
    // Each part aims at an even share of what is left, and takes at least one.
    for (size_t part = 0, first = 0; first < chores_.size(); ++part) {
      const size_t start = chores_[first].work_before;
      const size_t end =
          part + 1 == parts ? chores_.size() : best_cut(first + 1, start + (work - start) / (parts - part));
      for (; first < end; ++first) owners[chores_[first].entry] = part;
    }
  }

 private:
  std::string_view text_of(const std::string& plain, const Conversation& messages) {
    if (messages.empty()) return plain;
    std::string& joined = chats_.emplace_back();
    for (const Message& message : messages) joined += message.content;
    return joined;
  }

  // A cut costs its distance from the aim, and the prefix that both sides then compute.
  size_t best_cut(size_t first, size_t aim) const {
    size_t best = chores_.size();
    size_t least = SIZE_MAX;
    for (size_t cut = first; cut < chores_.size(); ++cut) {
      const size_t work = chores_[cut].work_before;
      const size_t distance = std::max(work, aim) - std::min(work, aim);
      if (work > aim && distance >= least) break;
      if (distance + chores_[cut].shared >= least) continue;
      least = distance + chores_[cut].shared;
      best = cut;
    }
    return best;
  }

  std::vector<Chore> chores_;
  std::deque<std::string> chats_;
};

}  // namespace

// Suite by suite, since a byte of one may cost far more than a byte of another.
std::vector<size_t> share_out(std::span<const Entry* const> entries, size_t parts) {
  std::vector<size_t> owners(entries.size());
  for (size_t next = 0; next < entries.size();) {
    Chores chores;
    for (const Suite* suite = entries[next]->suite; next < entries.size() && entries[next]->suite == suite;
         ++next)
      chores.add(next, *entries[next]->item);
    chores.deal(parts, owners);
  }
  return owners;
}

}  // namespace assay
