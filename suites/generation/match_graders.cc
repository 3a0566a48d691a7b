// Graders for which an answer is right or wrong.
#include <fmt/core.h>

#include <algorithm>

#include <cmath>

#include "base/json.h"
#include "base/pattern.h"
#include "base/text.h"
#include "metrics/text/numbers.h"
#include "suites/generation/grader.h"
#include "suites/instructions/instruction.h"

namespace assay {
namespace {

Observation one_if(bool right) { return {right ? 1.0 : 0.0}; }

template <class Test>
Grader right_if(const GraderSpec& spec, const Test& test,
                const std::function<Value(const Item&)>& expectation) {
  return {{{spec.name(), Aggregation::proportion}},
          [test](const Submission& work) { return Marks{{one_if(test(work))}}; },
          expectation};
}

// What both sides go through before they are compared.
class Normalizer {
 public:
  explicit Normalizer(const GraderSpec& spec)
      : folds_case_(spec.is_set("ignore_case")), drops_punctuation_(spec.is_set("ignore_punctuation")) {
    spec.allow_only({"ignore", "ignore_case", "ignore_punctuation"});
    if (const auto ignore = spec.find("ignore")) {
      for (const Field& pattern : ignore->one_or_many())
        ignored_.emplace_back(pattern.text(), pattern.place());
    }
  }

  std::string operator()(std::string_view original) const {
    std::string text = to_nfc(strip(original));
    for (const Pattern& pattern : ignored_) pattern.erase_from(text);
    if (drops_punctuation_) text = without_punctuation(text);
    return folds_case_ ? to_lower(strip(text)) : std::string(strip(text));
  }

 private:
  std::vector<Pattern> ignored_;
  bool folds_case_;
  bool drops_punctuation_;
};

Grader comparing(const GraderSpec& spec,
                 bool (*fits)(const std::string& answer, const std::string& reference)) {
  const Normalizer normal(spec);
  const auto test = [=](const Submission& work) {
    const std::string answer = normal(work.answer());
    return std::ranges::any_of(work.references,
                               [&](const std::string& reference) { return fits(answer, normal(reference)); });
  };
  return right_if(spec, test, [=](const Item& item) {
    expect_references(item);
    for (const std::string& reference : item.references) {
      if (!normal(reference).empty()) continue;
      throw bad_input(item.scope.place, "nothing is left of the target " + excerpt(reference),
                      "Ignore less of it.");
    }
    return Value();
  });
}

double number_of(const std::string& reference, const Item& item) {
  if (const auto number = final_number(reference)) return *number;
  throw bad_input(item.scope.place, "the target " + excerpt(reference) + " has no number",
                  "Give it one, or use another scorer.");
}

}  // namespace

Grader exact_match_grader(const GraderSpec& spec) {
  return comparing(
      spec, [](const std::string& answer, const std::string& reference) { return answer == reference; });
}

Grader contains_grader(const GraderSpec& spec) {
  return comparing(spec, [](const std::string& answer, const std::string& reference) {
    return answer.find(reference) != std::string::npos;
  });
}

Grader regex_grader(const GraderSpec& spec) {
  spec.allow_only({"pattern"});
  const Expression source(spec.at("pattern"));
  const auto pattern_of = [=](const Item& item) {
    return Pattern(source.text(item.scope), item.scope.place);
  };
  return right_if(
      spec, [=](const Submission& work) { return pattern_of(work.item).occurs_in(strip(work.answer())); },
      [=](const Item& item) {
        pattern_of(item);
        return source.evaluate(item.scope);
      });
}

Grader numeric_grader(const GraderSpec& spec) {
  spec.allow_only({"tolerance"});
  const auto given = spec.find("tolerance");
  const double tolerance = given ? given->number_between(0, 1e300) : 0;
  const auto grade = [=](const Submission& work) {
    const std::optional<double> answer = final_number(work.answer());
    if (!answer) return Marks{{one_if(false)}, {"unparsed"}};
    const auto is_near = [&](const std::string& reference) {
      const double expected = number_of(reference, work.item);
      // Decimal fractions are not exact in binary.
      return std::abs(*answer - expected) <= tolerance + 1e-14 * std::abs(expected);
    };
    return Marks{{one_if(std::ranges::any_of(work.item.references, is_near))}, {}, *answer};
  };
  return {{{spec.name(), Aggregation::proportion}}, grade, [](const Item& item) {
            for (const std::string& reference : item.references) number_of(reference, item);
            return expect_references(item);
          }};
}

Grader json_grader(const GraderSpec& spec) {
  spec.allow_only({});
  const auto parses = [](const Submission& work) {
    try {
      parse_json(work.answer(), {});
      // The parser takes a zero byte for the end.
      return work.answer().find('\0') == std::string::npos;
    } catch (const Error&) {
      return false;
    }
  };
  return right_if(spec, parses, nullptr);
}

Grader instructions_grader(const GraderSpec& spec) {
  spec.allow_only({"kinds", "arguments"});
  const Expression kinds(spec.at("kinds"));
  const Expression arguments(spec.at("arguments"));
  const auto instructions_of = [=](const Item& item) {
    const std::vector<std::string> names = kinds.texts(item.scope);
    const Value each = arguments.evaluate(item.scope);
    if (names.empty() || !each.is_list() || each.list().size() != names.size())
      throw bad_input(item.scope.place, "the instructions and their arguments do not pair up",
                      "Give a map of arguments for each, and at least one.");
    std::vector<Instruction> instructions;
    instructions.reserve(names.size());
    for (size_t i = 0; i < names.size(); ++i)
      instructions.emplace_back(names[i], each.list()[i], item.scope.place);
    return instructions;
  };

  Grader grader;
  for (const char* rigour : {"strict", "loose"}) {
    grader.metrics.push_back({fmt::format("prompt_level_{}_acc", rigour), Aggregation::proportion});
    grader.metrics.push_back({fmt::format("inst_level_{}_acc", rigour), Aggregation::ratio});
  }
  grader.grade = [=](const Submission& work) {
    const std::vector<Instruction> instructions = instructions_of(work.item);
    Marks marks;
    Value::Map detail;
    for (const auto& [rigour, test] :
         {std::pair("strict", &Instruction::is_followed), {"loose", &Instruction::is_loosely_followed}}) {
      Value::List followed;
      for (const Instruction& instruction : instructions)
        followed.emplace_back((instruction.*test)(work.answer()));
      const auto count = static_cast<double>(std::ranges::count(followed, true, &Value::boolean));
      const auto all = static_cast<double>(followed.size());
      marks.observations.insert(marks.observations.end(), {one_if(count == all), Observation{count, all}});
      detail.emplace_back(rigour, std::move(followed));
    }
    marks.detail = std::move(detail);
    return marks;
  };
  grader.expectation = [=](const Item& item) {
    instructions_of(item);
    return Value::List{kinds.evaluate(item.scope), arguments.evaluate(item.scope)};
  };
  return grader;
}

}  // namespace assay
