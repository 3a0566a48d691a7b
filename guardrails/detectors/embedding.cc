#include "guardrails/detectors/embedding.h"

#include <algorithm>

#include "base/text.h"
#include "guardrails/detectors/words.h"

namespace assay::guard {
namespace {

// More hidden messages than this in one text would only be there to use up the model's time.
constexpr size_t kMostReadings = 64;

// Folding to Latin garbles text that is really in another script. There, it changes many letters and leaves
// many.
bool is_disguised_latin(std::string_view visible, std::string_view latin) {
  const auto foreign = [](std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return byte >= 0xCD && byte <= 0xD6; });
  };
  return foreign(visible) > 20 * foreign(latin);
}

}  // namespace

std::vector<Reading> readings_of(const Subject& subject) {
  std::vector<Reading> readings = {{subject.text(), nullptr}};
  const auto add = [&](const View& view) {
    if (!strip(view.text()).empty() && std::ranges::count(readings, view.text(), &Reading::text) == 0)
      readings.push_back({view.text(), &view});
    if (readings.size() > kMostReadings)
      throw run_failure({}, "the text hides too many messages for a model to read",
                        "Put a rail without a model first.");
  };
  std::ranges::for_each(subject.views(Folding::visible), add);
  if (is_disguised_latin(subject.views(Folding::visible).front().text(), subject.views().front().text()))
    add(subject.views().front());
  return readings;
}

std::vector<ReadWindow> read_with(const Subject& subject, Encoder& encoder,
                                  std::vector<EncodedText> (Encoder::*read)(TextViews)) {
  const std::vector<Reading> readings = readings_of(subject);
  std::vector<std::string_view> texts(readings.size());
  std::ranges::transform(readings, texts.begin(), &Reading::text);
  std::vector<ReadWindow> windows;
  for (size_t i = 0; EncodedText & encoded : (encoder.*read)(texts)) {
    const auto& [text, view] = readings[i++];
    for (EncodedWindow& window : encoded) {
      if (view != nullptr && window.begin == window.end) continue;
      const TextSpan own{window.begin, window.end};
      const TextSpan span = view != nullptr ? view->origin_of(own) : own;
      windows.push_back({span, part_of(text, own), std::move(window.values)});
    }
  }
  return windows;
}

}  // namespace assay::guard
