#include "engine/builtin/engine_thread.h"

#include <utility>

namespace assay {

EngineThread::EngineThread(const SchedulerLimits& limits, size_t ranks, RankGroup::Starter start,
                           std::unique_ptr<Drafter> drafter)
    : rank_count_(ranks),
      start_(std::move(start)),
      scheduler_(limits, std::move(drafter)),
      thread_([this] { run(); }) {}

EngineThread::~EngineThread() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void EngineThread::submit(std::unique_ptr<Job> job) {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  for (const Passage& passage : job->passages())
    work_.tokens_requested += static_cast<int64_t>(passage.tokens_fed());
  inbox_.push_back(std::move(job));
  wake_.notify_one();
}

Work EngineThread::work() const {
  const std::lock_guard lock(mutex_);
  return work_;
}

void EngineThread::run() {
  try {
    while (admit_jobs()) {
      if (!scheduler_.idle()) advance();
    }
    throw run_failure({}, "the model was closed before it had answered",
                      "Keep it open until its streams end.");
  } catch (...) {
    fail_jobs(std::current_exception());
  }
  ranks_.reset();
}

// Waits until there is something to do. Returns false when it is time to stop.
bool EngineThread::admit_jobs() {
  std::erase_if(jobs_, [&](const auto& entry) {
    const bool over = entry.second->over();
    if (over) scheduler_.cancel(entry.first);
    return over;
  });

  std::unique_lock lock(mutex_);
  wake_.wait(lock, [&] { return stopping_ || !inbox_.empty() || !scheduler_.idle(); });
  if (stopping_) return false;
  const JobId first_new = next_job_;
  for (std::unique_ptr<Job>& job : std::exchange(inbox_, {})) jobs_.emplace(next_job_++, std::move(job));
  lock.unlock();

  size_t planned = 0;
  for (JobId id = first_new; id < next_job_; ++id) planned += scheduler_.add(id, jobs_.at(id)->passages());
  lock.lock();
  work_.tokens_planned += static_cast<int64_t>(planned);
  return true;
}

void EngineThread::advance() {
  if (!ranks_) ranks_ = std::make_unique<RankGroup>(rank_count_, start_);
  // One step to compute and one in hand. More would only make new arrivals wait.
  if (auto next = scheduler_.steps_under_way() < 2 ? scheduler_.plan() : nullptr) return ranks_->submit(next);

  const Step& step = scheduler_.oldest();
  const StepResult result = merge_shards(step, ranks_->collect());
  // Held throughout, so that whoever has the last result also finds the counts complete.
  const std::lock_guard lock(mutex_);
  work_.tokens_computed += std::ssize(step.rows);
  const DraftTally& tally = scheduler_.draft_tally();
  const size_t in_vain_before = tally.computed_in_vain;
  const auto spared = static_cast<int64_t>(scheduler_.complete(
      result, [&](JobId job, const Answer& answer) { return jobs_.at(job)->record(answer); }));
  work_.tokens_planned += static_cast<int64_t>(tally.computed_in_vain - in_vain_before) - spared;
  work_.tokens_requested -= spared;
  work_.tokens_drafted = static_cast<int64_t>(tally.drafted);
  work_.tokens_accepted = static_cast<int64_t>(tally.accepted);
}

void EngineThread::fail_jobs(const std::exception_ptr& failure) {
  const std::lock_guard lock(mutex_);
  failure_ = failure;
  for (auto& [id, job] : jobs_) job->fail(failure);
  for (std::unique_ptr<Job>& job : inbox_) job->fail(failure);
}

}  // namespace assay
