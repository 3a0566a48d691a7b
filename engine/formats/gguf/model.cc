#include "engine/formats/gguf/model.h"

#include <fmt/core.h>

#include "engine/formats/gguf/config.h"
#include "engine/formats/gguf/container.h"
#include "engine/formats/gguf/vocabulary.h"
#include "engine/formats/gguf/weights.h"

namespace assay::gguf {

Model::Model(const std::string& name, const Locator& locate)
    : metadata_(add_file(name, locate), locate(name)) {
  const auto count = metadata_.find("split.count");
  const int parts = count ? count->integer_from(0) : 1;
  if (parts <= 1) return;
  const auto ending = [&](int part) { return fmt::format("-{:05}-of-{:05}.gguf", part, parts); };
  if (!name.ends_with(ending(1))) {
    throw metadata_.error(fmt::format("this is one of {} parts, and is not named as the first", parts),
                          "Give the one that ends in " + ending(1) + ", with the others beside it.");
  }
  for (int part = 2; part <= parts; ++part)
    add_file(name.substr(0, name.size() - ending(1).size()) + ending(part), locate);
}

std::optional<Field> Model::document(const std::string& name) const {
  const std::string file = metadata_.place().file;
  if (name == "config.json") return Field(config_of(metadata_, StoredTensors(file, tensors_)), file);
  if (name == "tokenizer.json") return Field(tokenizer_of(metadata_), file);
  if (name == "tokenizer_config.json") return Field(tokenizer_config_of(metadata_), file);
  if (name == "generation_config.json") return Field(generation_config_of(metadata_), file);
  return std::nullopt;
}

StoredTensors Model::tensors() const {
  return StoredTensors(metadata_.place().file, renamed(architecture_of(metadata_), tensors_));
}

std::unique_ptr<Packing> Model::packing() const {
  return block_packing(architecture_of(metadata_), document("config.json").value());
}

void Model::release_pages() const {
  for (const MappedFile& mapping : mappings_) mapping.release_pages();
}

Value::Map Model::add_file(const std::string& name, const Locator& locate) {
  const std::filesystem::path path = locate(file_names_.emplace_back(name));
  Container container = parse(mappings_.emplace_back(path).bytes(), path);
  tensors_.merge(container.tensors);
  return std::move(container.metadata);
}

}  // namespace assay::gguf
