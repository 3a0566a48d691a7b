// assay's side of against_transformers.py. Each line in is a JSON list of texts. Each line out has what the
// model's head makes of them, and how long that took.
#include <chrono>
#include <iostream>

#include "base/field.h"
#include "base/json.h"
#include "base/text.h"
#include "engine/encoder/builtin_encoder.h"

namespace assay {
namespace {

// Their starts and ends are in code points, as Python counts.
Value::List describe(const std::vector<Entity>& entities, std::string_view text) {
  Value::List values;
  for (const Entity& entity : entities) {
    values.insert(values.end(), {count_code_points(text.substr(0, entity.begin)),
                                 count_code_points(text.substr(0, entity.end)), entity.score});
  }
  return values;
}

Value::List encode(Encoder& encoder, TextViews texts) {
  Value::List results;
  if (encoder.head() == EncoderHead::token) {
    for (const std::vector<Entity>& entities : encoder.find_entities(texts))
      results.emplace_back(describe(entities, texts[results.size()]));
    return results;
  }
  const bool embeds = encoder.head() == EncoderHead::none;
  for (const EncodedText& windows : embeds ? encoder.embed(texts) : encoder.classify(texts))
    results.emplace_back(Value::list_of(windows.front().values));
  return results;
}

void answer_each_line(Encoder& encoder) {
  for (std::string line; std::getline(std::cin, line);) {
    std::vector<std::string> texts;
    for (const Field& text : json_document(line, {"standard input"}).items()) texts.push_back(text.text());
    const auto start = std::chrono::steady_clock::now();
    const Value::List results = encode(encoder, std::vector<std::string_view>(texts.begin(), texts.end()));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::cout << to_json(Value::Map{{"seconds", taken.count()}, {"results", results}}) << '\n' << std::flush;
  }
}

}  // namespace
}  // namespace assay

int main(int count, char** arguments) try {
  if (count != 3) {
    std::cerr << "Usage: timed_encoder MODEL THREADS\n";
    return 2;
  }
  assay::answer_each_line(*assay::open_encoder(
      arguments[1], {.device = assay::DeviceKind::cpu, .threads = std::stoul(arguments[2])}));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
