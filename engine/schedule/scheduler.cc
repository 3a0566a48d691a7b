#include "engine/schedule/scheduler.h"

#include <algorithm>
#include <array>
#include <utility>

namespace assay {
namespace {

// A decoding sequence wants only the likeliest token, which comes with any target.
constexpr std::array<Token, 1> kAnyTarget = {0};

// A prompt is started only if every stream could then still grow by this much. With less, prompts would often
// be computed just to give way; with more, few streams would share a step.
constexpr size_t kRoomToGrow = 64;

}  // namespace

Scheduler::Scheduler(const SchedulerLimits& limits, std::unique_ptr<Drafter> drafter)
    : limits_(limits),
      tree_(limits.cache_tokens, limits.idle_tokens, limits.keeps_shared_prefixes),
      drafter_(std::move(drafter)) {}

size_t Scheduler::add(JobId job, std::span<const Passage> passages) {
  std::list<Sequence> arrivals;
  std::vector<Token> fed;
  size_t new_tokens = 0;
  const Token* context = nullptr;
  for (const Passage& passage : passages) {
    fed.assign(passage.context.begin(), passage.context.end());
    const std::span<const Token> targets = passage.to_decode > 0 ? kAnyTarget : passage.continuation;
    fed.insert(fed.end(), targets.begin(), targets.end() - 1);
    const bool long_rope = fed.size() > limits_.long_rope_after;
    // A request's passages are neighbours, and view one context.
    if (std::exchange(context, passage.context.data()) != passage.context.data()) ++requests_;
    const PrefixTree::Insertion inserted = tree_.insert(fed, long_rope, requests_);
    new_tokens += inserted.new_tokens + passage.tokens_fed() - fed.size();

    arrivals.push_back({.job = job,
                        .answer = {arrivals.size()},
                        .leaf = inserted.leaf,
                        .request = requests_,
                        .number = sequences_++,
                        .long_rope = long_rope,
                        .to_decode = passage.to_decode,
                        .sampling = passage.sampling,
                        .key = passage.key,
                        .answers_each_token = passage.answers_each_token,
                        .is_held = passage.is_held});
    arrivals.back().queue_entry = std::prev(arrivals.end());
    arrivals.back().place_probes(targets);
  }
  for (const Sequence* sequence : depth_first(arrivals))
    queue_.splice(queue_.end(), arrivals, sequence->queue_entry);
  return new_tokens;
}

void Scheduler::cancel(JobId job) {
  disown_targets([&](const Sequence& asker) { return asker.job == job; });
  for (auto next = queue_.begin(); next != queue_.end();) {
    Sequence& sequence = *next++;
    if (sequence.job != job) continue;
    sequence.remove_probes();
    retire(sequence);
  }
}

// Of the steps under way. Returns how many.
size_t Scheduler::disown_targets(const std::function<bool(const Sequence&)>& is_unwanted) {
  size_t count = 0;
  for (Planned& planned : under_way_) {
    for (Sequence*& asker : planned.askers) {
      if (asker == nullptr || !is_unwanted(*asker)) continue;
      asker = nullptr;
      ++count;
    }
  }
  return count;
}

void Scheduler::resume(JobId job, std::span<const Token> context, size_t to_decode) {
  Sequence& sequence = *std::ranges::find(queue_, job, &Sequence::job);
  const std::vector<Token> before = PrefixTree::tokens_to(sequence.leaf);
  const std::span<const Token> reusable = context.first(context.size() - 1);
  const size_t shared = std::ranges::mismatch(reusable, before).in1 - reusable.begin();
  sequence.leaf = tree_.retract(sequence.leaf, shared);
  for (const Token token : context.subspan(shared)) extend(sequence, token);
  sequence.to_decode = to_decode;
  sequence.place_probes(kAnyTarget);
}

// To plan past one would part the decoding sequences into two batches, each of which reads all the weights.
bool Scheduler::awaits_a_decoded_token() const {
  const auto goes_on = [](const Sequence* asker) { return asker != nullptr && asker->to_decode > 1; };
  return std::ranges::any_of(
      under_way_, [&](const Planned& planned) { return std::ranges::any_of(planned.askers, goes_on); });
}

std::shared_ptr<const Step> Scheduler::plan() {
  if (queue_.empty() || awaits_a_decoded_token()) return nullptr;
  if (drafter_) add_drafts();
  fill_step();
  if (step_.rows.empty()) {
    if (!under_way_.empty()) return nullptr;
    // The cache is full of prefixes that later sequences need, or of part-filled pages. Alone in an empty
    // cache, the first sequence is sure to fit.
    tree_.empty_cache();
    fill_step();
  }
  for (const auto& [node, index] : spans_) {
    step_.spans[index].first_key = static_cast<int32_t>(step_.key_slots.size());
    step_.spans[index].key_count = static_cast<int32_t>(node->slots.size());
    step_.key_slots.insert(step_.key_slots.end(), node->slots.begin(), node->slots.end());
  }
  under_way_.push_back({std::make_shared<Step>(std::move(step_)), std::move(askers_)});
  return under_way_.back().step;
}

void Scheduler::add_drafts() {
  const auto streams = static_cast<size_t>(std::ranges::count_if(queue_, &Sequence::awaits_draft));
  std::vector<Sequence*> askers;
  std::vector<DraftRequest> requests;
  for (Sequence& sequence : queue_) {
    if (!std::exchange(sequence.awaits_draft, false)) continue;
    // Every stream is to have its row, and no draft to make its sequence long before its time.
    const size_t most =
        std::min({limits_.draft_tokens, sequence.to_decode - 1,
                  std::max<size_t>(limits_.batch_tokens / streams, 1) - 1,
                  sequence.long_rope ? SIZE_MAX : limits_.long_rope_after - sequence.length()});
    if (most == 0) {
      sequence.place_probes(kAnyTarget);
      continue;
    }
    askers.push_back(&sequence);
    requests.push_back(
        {sequence.number, PrefixTree::tokens_to(sequence.leaf), most, sequence.sampling, sequence.key});
  }
  std::vector<std::vector<Token>> drafts = drafter_->draft(requests);
  for (size_t i = 0; i < askers.size(); ++i) {
    Sequence& sequence = *askers[i];
    sequence.draft = std::move(drafts[i]);
    tally_.drafted += sequence.draft.size();
    for (const Token token : sequence.draft) extend(sequence, token);
    sequence.place_probes(std::vector(sequence.draft.size() + 1, kAnyTarget.front()));
  }
}

void Scheduler::fill_step() {
  step_ = {};
  askers_.clear();
  spans_.clear();
  size_t promised = 0;  // to the streams so far
  for (const Sequence& sequence : queue_) {
    if (sequence.unplanned == 0) continue;
    const std::vector<PrefixNode*> path = PrefixTree::path_to(sequence.leaf);
    size_t uncached = 0;
    for (const PrefixNode* node : path) uncached += node->uncached();
    const size_t growth = std::min(sequence.to_decode, kRoomToGrow);
    const bool is_starting = uncached > 1 + sequence.draft.size();
    if (promised > 0 && is_starting && tree_.room() < promised + uncached + growth) return;
    promised += growth;
    for (PrefixNode* node : path) {
      if (!plan_node(*node, sequence)) return;
    }
  }
}

// Adds the rows that the node still needs, as far as there is room. Returns whether that was all of them.
bool Scheduler::plan_node(PrefixNode& node, const Sequence& sequence) {
  const int32_t span = span_of(node);
  auto probe = node.probes.begin();
  bool planned = false;
  while (true) {
    // The cache holds no logits, so a cached token is fed again if a probe came after it was computed.
    const int32_t first_uncached = node.first_position + static_cast<int32_t>(node.slots.size());
    const int32_t position =
        probe == node.probes.end() ? first_uncached : std::min(probe->position, first_uncached);
    planned = position == node.end_position();
    if (planned || step_.rows.size() == limits_.batch_tokens) break;
    if (position == first_uncached && !cache_next_token(node, sequence)) break;

    const size_t offset = position - node.first_position;
    const auto scored_row = static_cast<int32_t>(step_.scored_rows.size());
    if (probe != node.probes.end() && probe->position == position) {
      step_.scored_rows.push_back(static_cast<int32_t>(step_.rows.size()));
    }
    for (; probe != node.probes.end() && probe->position == position; ++probe) add_target(*probe, scored_row);
    step_.rows.push_back({node.tokens[offset], position, span, node.slots[offset], sequence.long_rope});
  }
  node.probes.erase(node.probes.begin(), probe);
  return planned;
}

// A passage that is scored can wait for room, since those before it end without any more.
bool Scheduler::cache_next_token(PrefixNode& node, const Sequence& sequence) {
  while (!tree_.cache_next_token(node)) {
    PrefixNode* last = sequence.to_decode > 0 ? tree_.last_cached() : nullptr;
    if (last == nullptr || spans_.contains(last)) return false;
    tree_.uncache(*last);
  }
  return true;
}

void Scheduler::add_target(const Probe& probe, int32_t scored_row) {
  Sequence& asker = *probe.sequence;
  if (const Sampling& how = asker.sampling; !how.is_greedy()) {
    step_.draws.push_back({scored_row, static_cast<int32_t>(step_.targets.size()),
                           static_cast<float>(how.temperature), how.top_k, static_cast<float>(how.top_p),
                           subkey(asker.key, probe.position)});
  }
  step_.targets.push_back({scored_row, probe.target});
  askers_.push_back(&asker);
  --asker.unplanned;
}

// The node's parent already has its span. Keys are filled in once the step is whole.
int32_t Scheduler::span_of(const PrefixNode& node) {
  const auto [entry, is_new] = spans_.try_emplace(&node, static_cast<int32_t>(step_.spans.size()));
  if (is_new) {
    step_.spans.push_back(
        {node.first_position == 0 ? Span::kNoParent : spans_.at(node.parent), node.first_position});
  }
  return entry->second;
}

size_t Scheduler::complete(const StepResult& result, const Listener& listener) {
  Planned& planned = under_way_.front();
  size_t spared = 0;
  // A sequence's probes are always answered in order of position, so its sum has one order however it was
  // batched.
  for (size_t i = 0; i < planned.askers.size(); ++i) {
    if (planned.askers[i] == nullptr) continue;
    Sequence& sequence = *std::exchange(planned.askers[i], nullptr);

    Answer& answer = sequence.answer;
    answer.loglikelihood += result.log_probabilities[i];
    answer.decoded = result.chosen[i];
    answer.greedy &= answer.decoded == planned.step->targets[i].token;
    if (sequence.answers_each_token)
      answer.latest = {result.log_probabilities[i], answer.decoded, result.highest[i]};
    --sequence.unanswered;
    if (sequence.to_decode > 0) {
      spared += take_decoded(sequence, listener);
      continue;
    }
    if (sequence.unanswered == 0 || sequence.answers_each_token) listener(sequence.job, answer);
    if (sequence.unanswered == 0) retire(sequence);
  }
  under_way_.pop_front();
  return spared;
}

// Returns how many tokens it will not need after all.
size_t Scheduler::take_decoded(Sequence& sequence, const Listener& listener) {
  const Token token = sequence.answer.decoded;
  --sequence.to_decode;
  const bool goes_on = listener(sequence.job, sequence.answer) && sequence.to_decode > 0;
  if (!sequence.draft.empty()) {
    const bool was_drafted = sequence.draft.front() == token;
    if (was_drafted) ++tally_.accepted;
    if (was_drafted && goes_on) {
      sequence.draft.erase(sequence.draft.begin());
      return 0;
    }
    tally_.computed_in_vain += disown_targets([&](const Sequence& asker) { return &asker == &sequence; });
    sequence.remove_probes();
    sequence.leaf = tree_.retract(sequence.leaf, sequence.length() - sequence.draft.size());
    sequence.draft.clear();
  }
  if (!goes_on) {
    const size_t spared = std::exchange(sequence.to_decode, 0);
    if (!sequence.is_held) retire(sequence);
    return spared;
  }
  extend(sequence, token);
  sequence.awaits_draft = drafter_ != nullptr;
  if (!sequence.awaits_draft) sequence.place_probes(kAnyTarget);
  return 0;
}

// A sequence that grows long is computed again from its start, so each token is chosen as scoring would rate
// it, whatever the most that may follow.
void Scheduler::extend(Sequence& sequence, Token token) {
  if (sequence.long_rope || sequence.length() < limits_.long_rope_after) {
    sequence.leaf = tree_.extend(sequence.leaf, token);
    return;
  }
  std::vector<Token> tokens = PrefixTree::tokens_to(sequence.leaf);
  tokens.push_back(token);
  tree_.release(sequence.leaf);
  sequence.leaf = tree_.insert(tokens, true, sequence.request).leaf;
  sequence.long_rope = true;
}

void Scheduler::retire(Sequence& sequence) {
  if (drafter_) drafter_->forget(sequence.number);
  tree_.release(sequence.leaf);
  queue_.erase(sequence.queue_entry);
}

}  // namespace assay
