#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/field.h"
#include "guardrails/nemo/colang.h"

namespace assay::guard {

// A NeMo Guardrails configuration: all the YAML and Colang files under a folder, whatever their names.
struct NemoFolder {
  explicit NemoFolder(const std::filesystem::path& path);

  // From each file that has it. The path's steps are parted by dots.
  std::vector<Field> find_all(std::string_view path) const;
  std::optional<Field> find(std::string_view path) const;
  // The items of all those lists.
  std::vector<Field> items(std::string_view path) const;

  // What a bot says; nothing if it is not defined, or is left to the model.
  std::optional<std::string> saying_of(std::string_view bot) const;

  std::vector<Field> documents;
  Colang colang;
};

}  // namespace assay::guard
