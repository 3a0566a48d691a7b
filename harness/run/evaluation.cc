#include "harness/run/evaluation.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "harness/run/sharing.h"

namespace assay {

Evaluation::Evaluation(const std::vector<Suite>& suites, const Cast& cast,
                       const std::optional<RunShard>& shard)
    : cast_(cast) {
  for (const Suite& suite : suites) {
    for (const Item& item : suite.items) entries_.push_back({&suite, &item});
  }
  if (shard) keep_only(*shard);
  for (Entry& entry : entries_) by_id_[{entry.suite->name, entry.item->id}] = &entry;
}

void Evaluation::keep_only(const RunShard& shard) {
  const std::vector<size_t> owners = share_out(entries(), shard.count);
  std::vector<Entry> own;
  for (size_t i = 0; i < owners.size(); ++i) {
    if (owners[i] + 1 == shard.index) own.push_back(entries_[i]);
  }
  entries_ = std::move(own);
}

std::vector<const Entry*> Evaluation::entries() const {
  std::vector<const Entry*> all(entries_.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = &entries_[i];
  return all;
}

const Entry& Evaluation::entry_of(const ItemRecord& record) const {
  const auto found = by_id_.find({record.suite, record.id});
  if (found == by_id_.end() || found->second->item->digest != record.digest) {
    throw bad_input(
        {"items.jsonl"},
        fmt::format("item {} of {} is not one of this run's", excerpt(record.id), excerpt(record.suite)),
        "Delete its line, or choose another --out.");
  }
  return *found->second;
}

void Evaluation::adopt(ItemRecord record) {
  Entry& entry = entries_[&entry_of(record) - entries_.data()];
  entry.record = std::move(record);
}

size_t Evaluation::restore(std::vector<ItemRecord> records) {
  for (ItemRecord& record : records) adopt(std::move(record));
  return std::ranges::count_if(entries_, &Entry::is_done);
}

void Evaluation::submit(std::span<const Entry* const> entries) {
  std::vector<const Entry*> to_score;
  std::vector<const Entry*> to_generate;
  for (const Entry* entry : entries) {
    if (!entry->is_done()) (entry->suite->grading ? to_generate : to_score).push_back(entry);
  }
  if (!to_score.empty()) scoring_.emplace(to_score, *cast_.model);
  if (!to_generate.empty()) generation_.emplace(to_generate, cast_);
  pending_ = to_score.size() + to_generate.size();
}

void Evaluation::expect(size_t count, Source source) {
  pending_ += count;
  others_ = std::move(source);
}

void Evaluation::await(const Sink& sink, bool shows_progress) {
  using namespace std::chrono_literals;

  const size_t asked = pending_;
  const auto keep = [&](std::vector<ItemRecord> fresh) {
    sink(fresh);
    pending_ -= fresh.size();
    for (ItemRecord& record : fresh) adopt(std::move(record));
  };
  for (ProgressLine progress(generation_ && cast_.model ? "Generating" : "Scoring"); pending_ > 0;) {
    const bool scoring = scoring_ && !scoring_->finished();
    const bool generating = generation_ && !generation_->finished();
    if (scoring) keep(scoring_->take(generating ? 0ms : 250ms));
    if (generating) keep(generation_->take(20ms));
    if (others_) keep(others_(scoring || generating ? 0ms : 250ms));
    if (shows_progress) show(progress, asked);
  }
  scoring_.reset();
  generation_.reset();
  others_ = nullptr;
}

void Evaluation::show(ProgressLine& progress, size_t asked) const {
  const std::string detail = fmt::format("{} of {} items", entries_.size() - pending_, entries_.size());
  // Where they are known ahead, tokens are a far steadier measure of the time left than items are.
  const Work work = generation_ || others_ ? Work() : cast_.model->work();
  if (work.tokens_planned == 0) {
    if (pending_ < asked || generation_)
      progress.update(static_cast<int64_t>(asked - pending_), static_cast<int64_t>(asked), detail);
  } else if (work.tokens_computed > 0) {
    progress.update(work.tokens_computed, std::max(work.tokens_planned, work.tokens_computed), detail);
  }
}

}  // namespace assay
