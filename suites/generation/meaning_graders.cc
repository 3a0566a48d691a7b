// Graders by how near an encoder puts an answer to the references, whatever its wording.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <numeric>

#include "base/text.h"
#include "suites/generation/grader.h"

namespace assay {
namespace {

using Tokens = std::vector<TokenState>;

// By default, the one that bert-score found to agree best with people.
size_t layer_of(const GraderSpec& spec, const std::string& model) {
  static const std::map<std::string, size_t> tuned = {{"bert-base-chinese", 8},
                                                      {"bert-base-multilingual-cased", 9},
                                                      {"bert-base-uncased", 9},
                                                      {"bert-large-uncased", 18},
                                                      {"distilbert-base-multilingual-cased", 5},
                                                      {"distilbert-base-uncased", 5},
                                                      {"distilroberta-base", 5},
                                                      {"roberta-base", 10},
                                                      {"roberta-large", 17},
                                                      {"roberta-large-mnli", 19}};
  const auto known = tuned.find(std::filesystem::path(model.substr(0, model.find('@'))).filename());
  return known != tuned.end() && !spec.find("layer") ? known->second : spec.at("layer").integer_from(0);
}

// The answer, and then the references.
std::vector<std::string> texts_of(const Submission& work, std::string_view lead) {
  std::vector<std::string> texts = {work.answer()};
  texts.insert(texts.end(), work.item.references.begin(), work.item.references.end());
  for (std::string& text : texts) text = strip(text).empty() ? "" : fmt::format("{}{}", lead, strip(text));
  return texts;
}

std::vector<std::string_view> views_of(const std::vector<std::string>& texts) {
  return {texts.begin(), texts.end()};
}

double dot(const std::vector<float>& a, const std::vector<float>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void scale_to_unit_length(std::vector<float>& values) {
  const double length = std::max(std::sqrt(dot(values, values)), 1e-12);
  for (float& value : values) value = static_cast<float>(value / length);
}

double mean_without_markers(const std::vector<double>& values, const Tokens& tokens) {
  double sum = 0;
  double count = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_marker) continue;
    sum += values[i];
    ++count;
  }
  return count == 0 ? 0 : sum / count;
}

struct BertScore {
  double f1 = 0;
  double precision = 0;
  double recall = 0;
};

// Each token is matched with the nearest in the other text, which may be a marker. As in bert-score, whose
// padding is always there to match, no match is worse than 0.
BertScore match(const Tokens& answer, const Tokens& reference) {
  std::vector<double> of_answer(answer.size());
  std::vector<double> of_reference(reference.size());
  for (size_t i = 0; i < answer.size(); ++i) {
    for (size_t j = 0; j < reference.size(); ++j) {
      const double cosine = std::min(dot(answer[i].values, reference[j].values), 1.0);
      of_answer[i] = std::max(of_answer[i], cosine);
      of_reference[j] = std::max(of_reference[j], cosine);
    }
  }
  const double precision = mean_without_markers(of_answer, answer);
  const double recall = mean_without_markers(of_reference, reference);
  if (precision == 0 || recall == 0) return {};
  return {2 * precision * recall / (precision + recall), precision, recall};
}

}  // namespace

Grader bertscore_grader(const GraderSpec& spec) {
  spec.allow_only({"model", "layer"});
  Grader grader{.metrics = {{spec.name()}, {spec.name() + "_precision"}, {spec.name() + "_recall"}},
                .expectation = expect_references,
                .encoder = spec.model_or("distilbert/distilbert-base-uncased")};
  const size_t layer = layer_of(spec, grader.encoder);
  grader.check_encoder = [=](const Encoder& encoder) {
    if (layer <= encoder.layers()) return;
    throw spec.find("layer")
        .value_or(spec.scorer())
        .error(fmt::format("its model has no layer {}", layer),
               fmt::format("Set 'layer' from 0 to {}.", encoder.layers()));
  };
  grader.grade = [=](const Submission& work) {
    // With a space before it, BPE cuts the first word as it cuts the others. WordPiece drops the space.
    std::vector<Tokens> texts = work.encoder->token_states(views_of(texts_of(work, " ")), layer);
    for (Tokens& tokens : texts) {
      for (TokenState& token : tokens) scale_to_unit_length(token.values);
    }
    BertScore best;
    for (const Tokens& reference : std::span(texts).subspan(1)) {
      const BertScore score = match(texts.front(), reference);
      best = {std::max(best.f1, score.f1), std::max(best.precision, score.precision),
              std::max(best.recall, score.recall)};
    }
    return Marks{{Observation{best.f1}, Observation{best.precision}, Observation{best.recall}}};
  };
  return grader;
}

Grader similarity_grader(const GraderSpec& spec) {
  spec.allow_only({"model"});
  const auto grade = [](const Submission& work) {
    const std::vector<EncodedText> texts = work.encoder->embed(views_of(texts_of(work, "")));
    double best = -1;
    for (const EncodedText& reference : std::span(texts).subspan(1))
      best = std::max(best, dot(texts.front().front().values, reference.front().values));
    return Marks{{Observation{std::min(best, 1.0)}}};
  };
  return {.metrics = {{spec.name(), Aggregation::mean, {-1, 1}}},
          .grade = grade,
          .expectation = expect_references,
          .encoder = spec.model_or(kUsualEmbeddingModel)};
}

}  // namespace assay
