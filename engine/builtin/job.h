#pragma once

#include <cmath>
#include <exception>
#include <vector>

#include "engine/backend/not_finite.h"
#include "engine/schedule/passage.h"

namespace assay {

// Work for the engine's thread, which turns the scheduler's answers into what a caller asked for.
class Job {
 public:
  virtual ~Job() = default;

  virtual const std::vector<Passage>& passages() const = 0;
  // Returns whether more of that passage is wanted.
  virtual bool record(const Answer& answer) = 0;
  virtual void fail(const std::exception_ptr& failure) = 0;

  // Whether all is answered, or nobody is listening any more.
  virtual bool over() const = 0;

 protected:
  static void expect_finite(const Answer& answer, const Place& origin) {
    if (!std::isfinite(answer.loglikelihood)) throw not_finite(origin);
  }
};

}  // namespace assay
