#include "engine/encoder/encoder_source.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/encoder/windows.h"
#include "engine/model/family.h"
#include "engine/text/tokenizer_files.h"

namespace assay {
namespace {

std::vector<std::string> read_labels(const Field& config, EncoderHead head) {
  if (head == EncoderHead::none) return {};
  const auto named = config.find("id2label");
  std::vector<std::string> labels(named ? named->members().size()
                                        : size_or(config, "num_labels", 2, 1 << 16));
  if (labels.empty())
    throw config.at("id2label").error("there are no labels", "Name each of the head's outputs.");
  for (size_t i = 0; i < labels.size(); ++i)
    labels[i] = named ? named->at(std::to_string(i)).text() : fmt::format("LABEL_{}", i);
  return labels;
}

bool do_labels_compete(const Field& config, size_t labels) {
  const auto problem = config.find("problem_type");
  return labels > 1 && (!problem || problem->one_of({"single_label_classification",
                                                     "multi_label_classification", "regression"}) == 0);
}

Field lowering_first(const Field& description) {
  Value::List steps = {Value::Map{{"type", "Lowercase"}}};
  if (const auto own = description.find("normalizer")) steps.push_back(own->value());
  Value::Map changed = description.value().map();
  set_member(changed, "normalizer", Value::Map{{"type", "Sequence"}, {"normalizers", steps}});
  return {changed, description.place().file};
}

Tokenizer open_tokenizer(const ModelFiles& files, const Pooling& pooling, size_t vocabulary) {
  const Field description = describe_tokenizer(files);
  Tokenizer tokenizer(pooling.lowers ? lowering_first(description) : description);
  if (static_cast<size_t>(tokenizer.vocabulary_size()) > vocabulary) {
    throw bad_input({files.name()},
                    fmt::format("the tokenizer has {} tokens, and the model only {}",
                                tokenizer.vocabulary_size(), vocabulary),
                    "Check that the tokenizer and the weights belong to the same model.");
  }
  if (tokenizer.tokens_before().empty()) {
    throw description.error("the tokenizer puts no token, such as [CLS], before a text",
                            "Restore the 'post_processor' of the model's own tokenizer.");
  }
  return tokenizer;
}

// Where there is no limit, transformers writes 1e30.
size_t tokenizer_window(const ModelFiles& files, size_t positions) {
  const Field settings = files.document_or_empty("tokenizer_config.json");
  const auto most = static_cast<double>(positions);
  return static_cast<size_t>(std::clamp(settings.number_or("model_max_length", most), 0.0, most));
}

size_t room_in(size_t window, const Tokenizer& tokenizer, const ModelFiles& files) {
  const size_t markers = tokenizer.tokens_before().size() + tokenizer.tokens_after().size();
  if (window >= markers + kLeastWindowTokens) return window - markers;
  throw bad_input({files.name()}, fmt::format("a window of {} tokens is too short to read a text in", window),
                  "Raise max_seq_length or model_max_length in the model's files.");
}

}  // namespace

EncoderSource::EncoderSource(const std::string& model)
    : files(ModelFiles::open(model)),
      config(read_json_file(files.require("config.json"))),
      family(encoder_family_of(config)),
      architecture(family.describe(config)),
      head(head_of(config)),
      labels(read_labels(config, head)),
      labels_compete(do_labels_compete(config, labels.size())),
      pooling(read_pooling(files)),
      tokenizer(open_tokenizer(files, pooling, architecture.body.vocabulary)),
      room(room_in(tokenizer_window(files, architecture.body.window), tokenizer, files)),
      room_to_embed(pooling.window
                        ? room_in(std::min(*pooling.window, architecture.body.window), tokenizer, files)
                        : room),
      checkpoint(files),
      weights(family.locate(config, architecture, {head, labels.size()}, checkpoint)) {}

EncoderIdentity EncoderSource::identity() const {
  std::vector<std::string> names = tokenizer_files(files);
  names.emplace_back("config.json");
  names.insert(names.end(), checkpoint.file_names().begin(), checkpoint.file_names().end());
  names.insert(names.end(), pooling.files.begin(), pooling.files.end());
  EncoderIdentity identity{files.name(), files.revision()};
  for (const std::string& name : names) identity.digests[name] = files.digest(name);
  return identity;
}

}  // namespace assay
