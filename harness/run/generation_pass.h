#pragma once

#include <chrono>

#include <list>
#include <vector>

#include "base/work_queue.h"
#include "harness/run/cast.h"
#include "harness/run/entry.h"

namespace assay {

// Takes each item through its turns with the model, then past the judge, then to a thread that grades it.
// Items do not wait for one another, so code is tested and verdicts are given while the model writes.
class GenerationPass {
 public:
  GenerationPass(const std::vector<const Entry*>& entries, const Cast& cast);

  bool finished() const { return graded_.finished(); }
  // Moves every item on as far as it can go, and returns the records that have become whole.
  std::vector<ItemRecord> take(std::chrono::milliseconds patience);

 private:
  struct Attempt {
    const Entry* entry;
    std::vector<Reply> replies;  // by sample, or by turn
    std::vector<std::string> verdicts;
    size_t awaited_verdicts = 0;
    bool truncated = false;
    std::string error;
  };

  // Requests that go to the model, or to the judge, together.
  struct Errand {
    std::vector<GenerateRequest> requests;
    std::vector<std::pair<Attempt*, size_t>> askers;  // and which of its verdicts each is
    GenerateStream stream;
  };

  void start_more();
  void advance(Attempt& attempt);
  void consult_judge(Attempt& attempt);
  void grade(const Attempt& attempt);
  ItemRecord record_of(const Attempt& attempt) const;
  void send();

  const Cast& cast_;
  std::vector<Attempt> attempts_;
  size_t started_ = 0;
  size_t staged_under_way_ = 0;
  Errand for_model_;
  Errand for_judge_;
  std::list<Errand> with_model_;
  std::list<Errand> with_judge_;
  ResultStream<ItemRecord> graded_;
  WorkQueue graders_;  // last, so that it stops first
};

}  // namespace assay
