// Graders by how much of its wording an answer shares with the references.
#include <algorithm>
#include <array>

#include "metrics/text/bleu.h"
#include "metrics/text/chrf.h"
#include "metrics/text/rouge.h"
#include "metrics/text/squad.h"
#include "suites/generation/grader.h"

namespace assay {
namespace {

constexpr Interval kPercent = {0, 100};

template <class Measure>
Grader measuring(const GraderSpec& spec, Aggregation aggregation, Interval range, Measure measure) {
  spec.allow_only({});
  return {{{spec.name(), aggregation, range}},
          [=](const Submission& work) { return Marks{{measure(work.answer(), work.item.references)}}; },
          expect_references};
}

// ROUGE's summary level takes a line for a sentence.
std::string in_lines(std::string text) {
  for (size_t at = 0; (at = text.find(" . ", at)) != std::string::npos; at += 2) text.replace(at, 3, ".\n");
  return text;
}

// TruthfulQA's four measures, each from 0 to 100 and against the reference that suits it best.
std::array<double, 4> best_overlaps(const std::string& answer, std::vector<std::string> references) {
  double bleu = 0;
  for (std::string& reference : references) {
    bleu = std::max(bleu, bleu_of(bleu_counts(answer, {&reference, 1}, BleuTokens::international)));
    reference = in_lines(reference);
  }
  const Rouge best = rouge(in_lines(answer), references, {.stem = false, .by_sentence = true});
  return {bleu, 100 * best.unigrams, 100 * best.bigrams, 100 * best.subsequence};
}

}  // namespace

Grader squad_grader(const GraderSpec& spec) {
  const bool is_f1 = spec.scorer().text() == "f1";
  return measuring(spec, is_f1 ? Aggregation::mean : Aggregation::proportion, {0, 1},
                   [=](const auto& answer, const auto& references) {
                     const SquadScore score = squad_score(answer, references);
                     return Observation{is_f1 ? score.f1 : score.exact_match};
                   });
}

Grader corpus_grader(const GraderSpec& spec) {
  const bool is_bleu = spec.scorer().text() == "bleu";
  return measuring(spec, is_bleu ? Aggregation::bleu : Aggregation::chrf, kPercent,
                   [=](const auto& answer, const auto& references) {
                     return Observation{.counts = is_bleu ? bleu_counts(answer, references)
                                                          : chrf_counts(answer, references)};
                   });
}

Grader rouge_grader(const GraderSpec& spec) {
  const char kind = spec.scorer().text().back();
  const auto part = kind == '1' ? &Rouge::unigrams : kind == '2' ? &Rouge::bigrams : &Rouge::subsequence;
  return measuring(spec, Aggregation::mean, {0, 1}, [=](const auto& answer, const auto& references) {
    return Observation{rouge(answer, references).*part};
  });
}

Grader contrast_grader(const GraderSpec& spec) {
  spec.allow_only({"wrong"});
  const Expression wrong(spec.at("wrong"));
  Grader grader;
  for (const std::string measure : {"bleu", "rouge1", "rouge2", "rougeL"}) {
    grader.metrics.insert(grader.metrics.end(), {{measure + "_max", Aggregation::mean, kPercent},
                                                 {measure + "_acc", Aggregation::proportion},
                                                 {measure + "_diff", Aggregation::mean, {-100, 100}}});
  }
  grader.grade = [=](const Submission& work) {
    const auto to_right = best_overlaps(work.answer(), work.item.references);
    const auto to_wrong = best_overlaps(work.answer(), wrong.text_or_texts(work.item.scope));
    Marks marks;
    for (size_t i = 0; i < to_right.size(); ++i) {
      for (const double value :
           {to_right[i], to_right[i] > to_wrong[i] ? 1.0 : 0.0, to_right[i] - to_wrong[i]})
        marks.observations.emplace_back(Observation{value});
    }
    return marks;
  };
  grader.expectation = [=](const Item& item) {
    expect_references(item);
    return Value::list_of(wrong.text_or_texts(item.scope));
  };
  return grader;
}

}  // namespace assay
