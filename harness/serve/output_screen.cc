#include <algorithm>
#include <array>

#include "base/text.h"
#include "harness/serve/screen.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

using guard::Stage;

constexpr std::array kEnvelopeKeys = {"id",           "object", "created", "model", "system_fingerprint",
                                      "service_tier", "usage"};
constexpr std::array kUncheckedKeys = {"role", "tool_calls", "function_call"};
constexpr std::array kAsideKeys = {"reasoning_content", "reasoning", "refusal"};

template <class Keys>
bool is_among(const std::string& key, const Keys& keys) {
  return std::ranges::count(keys, key) > 0;
}

Refusal unreadable() { return {502, "the upstream server's answer has a form that rails cannot read"}; }

void append_to(Value::Map& said, const std::string& key, const std::string& more) {
  const Value before = at(said, {key});
  set_member(said, key, before.is_text() ? before.text() + more : more);
}

bool says_anything(const Value::Map& said) {
  return std::ranges::any_of(
      said, [](const auto& member) { return !member.second.is_null() && member.second != Value(""); });
}

}  // namespace

OutputScreen::OutputScreen(const guard::Policy& policy, const ScreenedCall& screened, Witness witness)
    : policy_(policy), screened_(screened), witness_(std::move(witness)), review_(screened.review) {}

Value OutputScreen::pass(const Value& piece) {
  const Value given = at(piece, {"choices"});
  const bool is_last = !screened_.call.streams ||
                       (given.is_list() && std::ranges::any_of(given.list(), [](const Value& choice) {
                          return at(choice, {"finish_reason"}).is_text();
                        }));
  if (policy_.rails(Stage::output).empty()) {
    Value::Map whole = piece.map();
    if (is_last) set_member(whole, "guard", summary_of(review_, screened_.call));
    return whole;
  }
  if (!given.is_list() && (!given.is_null() || is_last)) throw unreadable();
  envelope_ = piece.map();
  std::erase_if(envelope_, [](const auto& member) { return !is_among(member.first, kEnvelopeKeys); });
  Value::List choices;
  for (const Value& choice : given.is_list() ? given.list() : Value::List()) {
    if (Value passed = pass_choice(choice); !passed.is_null()) choices.push_back(std::move(passed));
  }
  return choices.empty() && !is_last && at(piece, {"usage"}).is_null() ? Value() : wrap(std::move(choices));
}

Value OutputScreen::finish() {
  Value::List choices;
  for (const auto& [index, choice] : choices_) {
    if (!choice.is_over)
      choices.push_back(pass_choice(Value::Map{{"index", index}, {"finish_reason", "stop"}}));
  }
  return choices.empty() ? Value() : wrap(std::move(choices));
}

void OutputScreen::abandon() {
  for (const auto& [index, choice] : choices_) {
    if (!choice.is_over) conclude(index);
  }
}

Value OutputScreen::wrap(Value::List choices) const {
  const bool ends_one = std::ranges::any_of(
      choices, [](const Value& choice) { return !at(choice, {"finish_reason"}).is_null(); });
  Value::Map piece = envelope_;
  piece.emplace_back("choices", std::move(choices));
  if (ends_one || !screened_.call.streams) piece.emplace_back("guard", summary_of(review_, screened_.call));
  return piece;
}

Value OutputScreen::pass_choice(const Value& given) {
  const Call& call = screened_.call;
  const Value number = at(given, {"index"});
  const size_t index = number.is_integer() ? number.integer() : 0;
  if (index >= call.choices()) throw unreadable();
  Choice& choice = choices_[index];
  if (choice.is_over) return {};

  const Value reason = at(given, {"finish_reason"});
  const bool ends = !call.streams || (reason.is_text() && !reason.text().empty());
  Value::Map said;
  for (const auto& [key, value] : call.said_in(given)) {
    const bool is_text = key == call.text_key() || is_among(key, kAsideKeys);
    if (is_among(key, kUncheckedKeys) || (is_text && (value.is_null() || value == Value("")))) {
      said.emplace_back(key, value);
      choice.calls_tools |= !is_text && key != "role" && !value.is_null() && value != Value(Value::List());
    } else if (is_text) {
      if (!value.is_text()) throw unreadable();
      Strand& strand = strand_of(index, key);
      strand.text += value.text();
      said.emplace_back(key, ends ? strand.rails.finish(value.text()) : strand.rails.push(value.text()));
      strand.is_finished = ends;
    }
  }
  // An empty reply may break a rail too, but a call of tools needs no words.
  if (ends && !choice.calls_tools && !choice.strands.contains("refusal")) strand_of(index, call.text_key());
  if (const auto own = choice.strands.find(call.text_key());
      ends && choice.calls_tools && own != choice.strands.end() && strip(own->second.text).empty())
    choice.strands.erase(own);
  bool is_blocked = false;
  for (auto& [key, strand] : choice.strands) {
    if (ends && !strand.is_finished) append_to(said, key, strand.rails.finish());
    is_blocked |= strand.rails.decision().blocks();
  }
  if (!ends && !is_blocked) {
    choice.has_spoken |= says_anything({{"", at(said, {call.text_key()})}});
    return says_anything(said) ? call.choice(index, std::move(said), {}) : Value();
  }
  const guard::Review decided = conclude(index);
  if (is_blocked) {
    ++blocked_;
    return call.choice(
        index, {{"role", "assistant"}, {call.text_key(), (choice.has_spoken ? "\n\n" : "") + decided.text}},
        "content_filter");
  }
  // Odds spell the text as it came.
  const bool shows_odds = !call.streams && decided.action < guard::Action::redact;
  return call.choice(index, std::move(said), reason, shows_odds ? at(given, {"logprobs"}) : Value());
}

OutputScreen::Strand& OutputScreen::strand_of(size_t index, const std::string& key) {
  std::map<std::string, Strand>& strands = choices_[index].strands;
  if (const auto known = strands.find(key); known != strands.end()) return known->second;
  const guard::Case& prompt = screened_.prompts[index / screened_.call.samples];
  // Reasoning is searched, but not held to what a reply should be.
  const guard::Route route{Stage::output, is_among(key, kAsideKeys)};
  return strands.emplace(key, Strand{{policy_, route, {prompt.context, prompt.messages}}}).first->second;
}

guard::Review OutputScreen::conclude(size_t index) {
  Choice& choice = choices_[index];
  choice.is_over = true;
  guard::Review decided;
  for (const auto& [key, strand] : choice.strands) {
    guard::Review own = review_of(Stage::output, strand.rails.decision());
    witness_(guard::case_of_text(Stage::output, strand.text), own);
    absorb(decided, std::move(own));
  }
  absorb(review_, decided);
  return decided;
}

}  // namespace assay
