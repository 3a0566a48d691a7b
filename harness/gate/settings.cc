#include "harness/gate/settings.h"

#include <algorithm>
#include <set>

#include "harness/cli/option_tables.h"

namespace assay {

Field setting_at(const Place& place, const std::string& key, Value value) {
  return field_at(place, Value::Map{{key, std::move(value)}}).members().front();
}

std::string found_from(const std::filesystem::path& folder, const Field& path) {
  std::string given = path_from(path);
  if (given.empty()) throw path.error(path.name() + " is empty", "Give it a value.");
  // A suite's file may be followed by a subset.
  for (const std::string& file : {given, given.substr(0, given.rfind(':'))}) {
    if (std::error_code absent; !file.empty() && exists(folder / file, absent)) return folder / given;
  }
  return given;
}

Field with_path_found(const std::filesystem::path& folder, const Field& setting) {
  static const std::set<std::string_view> paths = {"DIR", "FILE", "MODEL", "POLICY", "RUN"};
  std::string name = setting.key();
  std::ranges::replace(name, '_', '-');
  const bool is_path = std::ranges::any_of(all_options(), [&](const Option& option) {
    return option.name == name && option.placeholder != nullptr && paths.contains(option.placeholder);
  });
  if (!is_path || !setting.value().is_text()) return setting;
  return setting_at(setting.place(), setting.key(), found_from(folder, setting));
}

void apply_all(const Settings& settings, RunOptions& options) {
  for (const Field& setting : settings) apply_option(setting, options);
}

}  // namespace assay
