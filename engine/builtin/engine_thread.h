#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "engine/builtin/score_job.h"
#include "engine/model/transformer.h"
#include "engine/schedule/scheduler.h"

namespace assay {

// The loop that drives a model: admit jobs, plan a step, run it, hand out results.
class EngineThread {
 public:
  // The model is loaded when the first work comes, so that a mistake in the input costs no loading time.
  using Loader = std::function<std::unique_ptr<Transformer>()>;

  EngineThread(const SchedulerLimits& limits, Loader load);
  EngineThread(const EngineThread&) = delete;
  EngineThread& operator=(const EngineThread&) = delete;
  ~EngineThread();

  void submit(ScoreJob job);
  Work work() const;

 private:
  void run();
  bool admit_jobs();
  void step();
  void fail_jobs(const std::exception_ptr& failure);

  // Only the engine's thread touches these.
  Loader load_;
  std::unique_ptr<Transformer> transformer_;
  Scheduler scheduler_;
  std::map<JobId, ScoreJob> jobs_;
  JobId next_job_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<ScoreJob> inbox_;
  Work work_;
  bool stopping_ = false;
  std::exception_ptr failure_;

  std::thread thread_;  // last, so that it starts when the rest is ready
};

}  // namespace assay
