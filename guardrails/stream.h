#pragma once

#include <memory>
#include <string>
#include <vector>

#include "guardrails/policy.h"

namespace assay::guard {

struct RailFinding {
  std::string rail;
  Action action;
  std::string type;
  size_t begin = 0;  // in code points of the text as it came
  size_t end = 0;
  double score = 1;
  std::string error;  // if the rail could not tell
};

struct Decision {
  Action action = Action::allow;  // the sternest that was taken
  std::string text;               // what may go on; for a block, its message
  std::vector<RailFinding> findings;

  bool blocks() const { return action == Action::block; }
};

// Which rails a text meets.
struct Route {
  Stage stage;
  bool only_searches = false;
  bool is_last_turn = true;

  bool takes(const Rail& rail) const {
    return (!only_searches || rail.only_searches()) && (is_last_turn || !rail.last_turn_only);
  }
};

// One text through rails in their order, each of which sees what the last has left of it. A whole text is a
// stream of one piece, so the two cannot differ in anything but how soon a block is known.
class RailStream {
 public:
  // The policy and the setting must outlive this.
  RailStream(const Policy& policy, const Route& route, Setting setting = {});
  RailStream(RailStream&&) noexcept;
  ~RailStream();

  // Each returns what has now passed every rail; after a block, nothing. A piece may end within a character.
  std::string push(std::string_view piece) { return advance(piece, false); }
  std::string finish(std::string_view last_piece = "") { return advance(last_piece, true); }

  // So far.
  const Decision& decision() const { return decision_; }

 private:
  class Station;

  std::string advance(std::string_view piece, bool is_last);
  bool heed(size_t index, const Firing& firing);
  void note(size_t station, const Finding& finding, Action action, const std::string& error);
  void block(const std::string& message);

  const Policy& policy_;
  Setting setting_;
  std::vector<Station> stations_;
  std::unique_ptr<Inquiry> inquiry_;
  std::string text_;  // as it came
  size_t passed_on_ = 0;
  std::pair<size_t, size_t> counted_;  // an offset into the text, in bytes and in code points
  Decision decision_;
};

}  // namespace assay::guard
