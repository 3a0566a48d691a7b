#include "engine/tokenizer/replacement.h"

namespace assay::tokenizer {

std::string read_expression(const Field& step) {
  const Field pattern = step.at("pattern");
  pattern.allow_only({"Regex", "String"});
  const auto literal = pattern.find("String");
  return literal ? escape_literal(literal->text()) : pattern.at("Regex").text();
}

Replacement::Replacement(const Field& step)
    : place_(step.place()),
      pattern_(read_expression(step), step.at("pattern").place()),
      content_(step.at("content").text()) {}

TracedText Replacement::operator()(const TracedText& from) const {
  thread_local std::vector<Span> matches;
  const std::string_view text = from.text;
  pattern_.find_all(text, matches);
  TracedText to;
  size_t done = 0;
  for (const auto [begin, end] : matches) {
    to.keep(from, text.substr(done, begin - done));
    to.replace(from, text.substr(begin, end - begin), content_);
    refuse_growth(text.size(), to.text.size(), place_);
    done = end;
  }
  to.keep(from, text.substr(done));
  return to;
}

}  // namespace assay::tokenizer
