#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "engine/api/language_model.h"
#include "engine/builtin/job.h"
#include "engine/parallel/rank_group.h"
#include "engine/schedule/scheduler.h"

namespace assay {

// The loop that drives one replica of a model: admit jobs, plan the next step while the last one runs, and
// hand out results.
class EngineThread {
 public:
  // The ranks are started when the first work comes, so that a mistake in the input costs no loading time.
  // The drafter may be null.
  EngineThread(const SchedulerLimits& limits, size_t ranks, RankGroup::Starter start,
               std::unique_ptr<Drafter> drafter);
  EngineThread(const EngineThread&) = delete;
  EngineThread& operator=(const EngineThread&) = delete;
  ~EngineThread();

  void submit(std::unique_ptr<Job> job);
  Work work() const;

 private:
  void run();
  bool admit_jobs();
  void advance();
  void fail_jobs(const std::exception_ptr& failure);

  // Only the engine's thread touches these.
  size_t rank_count_;
  RankGroup::Starter start_;
  std::unique_ptr<RankGroup> ranks_;
  Scheduler scheduler_;
  std::map<JobId, std::unique_ptr<Job>> jobs_;
  JobId next_job_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::unique_ptr<Job>> inbox_;
  Work work_;
  bool stopping_ = false;
  std::exception_ptr failure_;

  std::thread thread_;  // last, so that it starts when the rest is ready
};

}  // namespace assay
