#include "engine/tokenizer/traced_text.h"

#include "base/text.h"

namespace assay::tokenizer {

TracedText TracedText::of(std::string_view original) {
  TracedText traced;
  traced.origins.reserve(original.size());
  for (size_t begin = 0, end = 0; end < original.size(); begin = end) {
    append_code_point(traced.text, next_code_point(original, end));
    traced.origins.resize(traced.text.size(), {begin, end});
  }
  return traced;
}

TracedText TracedText::copy(std::string_view part) const {
  const auto first = origins.begin() + (part.data() - text.data());
  return {std::string(part), {first, first + std::ssize(part)}};
}

Span TracedText::origin_of(std::string_view part) const {
  const size_t first = part.data() - text.data();
  if (!part.empty()) return {origins[first].begin, origins[first + part.size() - 1].end};
  const size_t at = first == 0 ? origins.front().begin : origins[first - 1].end;
  return {at, at};
}

void TracedText::keep(const TracedText& from, std::string_view part) {
  text += part;
  if (from.origins.empty()) return;
  const auto first = from.origins.begin() + (part.data() - from.text.data());
  origins.insert(origins.end(), first, first + std::ssize(part));
}

void TracedText::replace(const TracedText& from, std::string_view part, std::string_view bytes) {
  text += bytes;
  if (!from.origins.empty()) origins.resize(text.size(), from.origin_of(part));
}

void TracedText::insert(const TracedText& from, std::string_view part, std::string_view bytes) {
  text += bytes;
  if (from.origins.empty()) return;
  const size_t at = from.origin_of(part).begin;
  origins.resize(text.size(), {at, at});
}

}  // namespace assay::tokenizer
