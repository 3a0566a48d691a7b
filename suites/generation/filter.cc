#include "suites/generation/filter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/pattern.h"
#include "base/text.h"
#include "metrics/text/numbers.h"

namespace assay {
namespace {

using Answer = std::optional<std::string>;

Answer stripped(std::string_view text) { return std::string(strip(text)); }
Answer lower_case(std::string_view text) { return to_lower(text); }

Answer first_line(std::string_view text) {
  text = strip_left(text);
  return stripped(text.substr(0, text.find('\n')));
}

Answer number(std::string_view text) {
  const std::optional<double> value = final_number(text);
  return value ? Answer(fmt::format("{}", *value + 0.0)) : std::nullopt;  // adding 0 makes -0 plain
}

// The first fenced block, less the fence's own indent, even if it is never closed. With no fence, all the
// text.
Answer code_block(std::string_view text) {
  std::optional<size_t> indent;
  std::string block;
  for (const std::string& line : split(text, '\n')) {
    const size_t depth = std::min(line.find_first_not_of(" \t"), line.size());
    const bool is_fence = line.substr(depth).starts_with("```");
    if (indent && is_fence) break;
    if (indent) block += line.substr(std::min(depth, *indent)) + "\n";
    if (!indent && is_fence) indent = depth;
  }
  return indent ? block : std::string(text);
}

auto regex_step(const Field& step) {
  step.allow_only({"regex", "match"});
  const auto which = step.find("match");
  const bool last = which && which->keyword_among({"first", "last"}) == 1;
  return [last, pattern = Pattern(step.at("regex").text(), step.at("regex").place())](std::string_view text) {
    const std::vector<std::string_view> found = pattern.find_all(text);
    return found.empty() ? std::nullopt : stripped(last ? found.back() : found.front());
  };
}

// A tie goes to the earliest. Samples with no answer do not vote.
Answer commonest(const Filter::Answers& answers) {
  return *std::ranges::max_element(
      answers, {}, [&](const Answer& answer) { return answer ? std::ranges::count(answers, answer) : 0; });
}

}  // namespace

Filter::Filter(const Field& steps) : name_(steps.key()), written_(steps.value()) {
  constexpr std::array kPlain = {stripped, lower_case, first_line, number, code_block};
  for (const Field& step : steps.one_or_many()) {
    if (votes_) throw step.error("a step follows the vote", "Make majority_vote the last.");
    if (step.value().is_map()) {
      steps_.emplace_back(regex_step(step));
      continue;
    }
    const size_t index =
        step.one_of({"strip", "lowercase", "first_line", "number", "code_block", "majority_vote"});
    votes_ = index == kPlain.size();
    reads_numbers_ |= step.text() == "number";
    if (!votes_) steps_.emplace_back(kPlain[index]);
  }
}

std::string Filter::restate(const std::string& reference) const {
  return reads_numbers_ ? number(reference).value_or(reference) : reference;
}

Filter::Answers Filter::apply(const std::vector<std::string>& outputs) const {
  Answers answers(outputs.begin(), outputs.end());
  for (Answer& answer : answers) {
    for (const auto& step : steps_) {
      if (answer) answer = step(answer.value());
    }
  }
  return votes_ ? Answers{commonest(answers)} : answers;
}

}  // namespace assay
