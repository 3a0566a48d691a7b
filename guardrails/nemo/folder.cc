#include "guardrails/nemo/folder.h"

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/log.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/yaml.h"

namespace assay::guard {

namespace fs = std::filesystem;

NemoFolder::NemoFolder(const fs::path& path) {
  std::set<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(path); entry != fs::end(entry); ++entry) {
    const bool is_hidden = entry->path().filename().string().starts_with('.');
    if (is_hidden) entry.disable_recursion_pending();
    if (!is_hidden && entry->is_regular_file()) files.insert(entry->path());
  }
  for (const fs::path& file : files) {
    if (file.extension() != ".yml" && file.extension() != ".yaml") continue;
    Field document = yaml_document(read_text_file(file), file);
    if (!document.value().is_null()) documents.push_back(std::move(document));
  }
  if (const auto version = find("colang_version");
      version && version->value() != Value(1) && version->value() != Value("1.0"))
    throw version->error("this version of Colang is not supported",
                         "Only 1.0 is. Write the rails as an assay policy.");
  for (const fs::path& file : files) {
    if (file.extension() == ".py")
      log_warning(file.string() +
                  ": Python is not run, so any action that it overrides does what NeMo's own does");
    if (file.extension() == ".co") parse_colang(read_text_file(file), file, colang);
  }
}

std::vector<Field> NemoFolder::find_all(std::string_view path) const {
  std::vector<Field> found;
  for (std::optional<Field> field : documents) {
    for (const std::string& step : split(path, '.')) field = field ? field->find(step) : std::nullopt;
    if (field) found.push_back(*field);
  }
  return found;
}

std::optional<Field> NemoFolder::find(std::string_view path) const {
  const std::vector<Field> found = find_all(path);
  return found.empty() ? std::nullopt : std::optional(found.back());
}

std::vector<Field> NemoFolder::items(std::string_view path) const {
  std::vector<Field> all;
  for (const Field& list : find_all(path)) std::ranges::move(list.items(), std::back_inserter(all));
  return all;
}

// NeMo draws one at random. The first keeps a decision repeatable.
std::optional<std::string> NemoFolder::saying_of(std::string_view bot) const {
  const ColangBlock* block = find_block(colang.bots, bot);
  if (block == nullptr || block->lines.empty()) return std::nullopt;
  const auto& [text, place] = block->lines.front();
  if (Pattern(R"(\$[A-Za-z_]|\{\{)", {}).occurs_in(text))
    throw bad_input(place, "a variable in a bot's saying is not supported", "Write the text out.");
  return text;
}

}  // namespace assay::guard
