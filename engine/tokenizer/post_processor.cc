#include "engine/tokenizer/post_processor.h"

namespace assay::tokenizer {
namespace {

Token read_id(const Field& field, Token vocabulary_size) {
  const Token id = field.integer_from(0);
  if (id < vocabulary_size) return id;
  throw field.error(field.name() + " is " + std::to_string(id) + ", which is beyond the vocabulary",
                    "Give an id below " + std::to_string(vocabulary_size) + ".");
}

Frame read_template(const Field& step, Token vocabulary_size) {
  const Field single = step.at("single");
  Frame frame;
  int texts = 0;
  for (const Field& part : single.items()) {
    if (const auto text = part.find("Sequence")) {
      text->at("id").one_of({"A"});
      ++texts;
      continue;
    }
    const std::string name = part.at("SpecialToken").at("id").text();
    for (const Field& id : step.at("special_tokens").at(name).at("ids").items()) {
      (texts == 0 ? frame.before : frame.after).push_back(read_id(id, vocabulary_size));
    }
  }
  if (texts != 1) {
    throw single.error(single.name() + " has the text " + std::to_string(texts) + " times",
                       "Give it exactly one 'Sequence'.");
  }
  return frame;
}

Frame read_ends(const Field& step, Token vocabulary_size) {
  const auto id_of = [&](std::string_view key) {
    const Field token = step.at(key);
    const std::vector<Field> parts = token.items();
    if (parts.size() != 2) throw token.error(token.name() + " is not a pair", "Give a token and its id.");
    return read_id(parts[1], vocabulary_size);
  };
  return {{id_of("cls")}, {id_of("sep")}};
}

bool is_empty(const Frame& frame) { return frame.before.empty() && frame.after.empty(); }

Frame read_step(const Field& step, Token vocabulary_size);

Frame read_sequence(const Field& sequence, Token vocabulary_size) {
  Frame frame;
  for (const Field& step : sequence.at("processors").items()) {
    Frame next = read_step(step, vocabulary_size);
    if (is_empty(next)) continue;
    // The reference would not nest them: it takes a template's parts for several texts.
    if (!is_empty(frame)) {
      throw step.error(step.name() + " is a second step that adds tokens, which is not supported",
                       "Put all the special tokens in one TemplateProcessing.");
    }
    frame = std::move(next);
  }
  return frame;
}

Frame read_step(const Field& step, Token vocabulary_size) {
  enum class Kind { byte_level, from_template, bert, roberta, sequence };
  const Field type = step.at("type");
  switch (static_cast<Kind>(
      type.one_of({"ByteLevel", "TemplateProcessing", "BertProcessing", "RobertaProcessing", "Sequence"}))) {
    case Kind::byte_level: break;  // it only trims offsets
    case Kind::from_template: return read_template(step, vocabulary_size);
    case Kind::bert:
    case Kind::roberta: return read_ends(step, vocabulary_size);
    case Kind::sequence: return read_sequence(step, vocabulary_size);
  }
  return {};
}

}  // namespace

Frame read_post_processor(const Field& file, Token vocabulary_size) {
  const auto step = file.find("post_processor");
  return step ? read_step(*step, vocabulary_size) : Frame();
}

}  // namespace assay::tokenizer
