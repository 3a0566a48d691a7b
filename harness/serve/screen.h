// A policy's rails on either side of a call.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "guardrails/check.h"
#include "harness/serve/call.h"

namespace assay {

// Is told of each decision. If it throws, the text goes no further.
using Witness = std::function<void(const guard::Case&, const guard::Review&)>;

struct ScreenedCall {
  Call call;                         // as it may go on
  std::vector<guard::Case> prompts;  // likewise
  guard::Review review;              // of them all
};

ScreenedCall screen_input(const guard::Policy& policy, const Call& call, const Witness& witness);

// The answer to a call that is blocked: every choice is the block's message.
Value answer_to_blocked(const ScreenedCall& screened);

// Takes an answer, or each chunk of one, and gives what may leave. Members that it does not know are dropped,
// since they might hold the text; tool calls pass as they are.
class OutputScreen {
 public:
  OutputScreen(const guard::Policy& policy, const ScreenedCall& screened, Witness witness);

  // Null if nothing may leave yet.
  Value pass(const Value& piece);
  // What is still held when the upstream has ended well, or null.
  Value finish();
  // For a stream that broke off: the witness is told what was decided up to there.
  void abandon();

  bool has_blocked_all() const { return blocked_ == screened_.call.choices(); }

 private:
  struct Strand {
    guard::RailStream rails;
    std::string text;  // as it came
    bool is_finished = false;
  };

  struct Choice {
    std::map<std::string, Strand> strands;  // by key: the content, and any reasoning
    bool calls_tools = false;
    bool has_spoken = false;
    bool is_over = false;
  };

  Value pass_choice(const Value& given);
  Strand& strand_of(size_t index, const std::string& key);
  guard::Review conclude(size_t index);
  Value wrap(Value::List choices) const;

  const guard::Policy& policy_;
  const ScreenedCall& screened_;
  Witness witness_;
  std::map<size_t, Choice> choices_;
  size_t blocked_ = 0;
  Value::Map envelope_;  // the latest piece's
  guard::Review review_;
};

// The member `guard` of an answer.
Value summary_of(const guard::Review& review, const Call& call);
void absorb(guard::Review& whole, guard::Review part);

}  // namespace assay
