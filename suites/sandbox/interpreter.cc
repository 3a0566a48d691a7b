#include "suites/sandbox/interpreter.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>

#include "base/embedded.h"
#include "base/error.h"
#include "base/files.h"
#include "base/process/command.h"
#include "base/text.h"

namespace assay {

std::span<const EmbeddedFile> sandbox_scripts();

namespace {

using Words = std::vector<std::string>;

// Shared libraries, what leads the loader to them, and the data of Python's zoneinfo.
constexpr const char* kSystemPaths[] = {
    "/lib",           "/lib64",           "/usr/lib",          "/usr/lib64",
    "/usr/local/lib", "/etc/ld.so.cache", "/etc/alternatives", "/usr/share/zoneinfo"};

std::string script(std::string_view name) {
  return std::string(std::ranges::find(sandbox_scripts(), name, &EmbeddedFile::name)->content);
}

Words outermost_existing(const std::set<std::string>& paths) {
  Words kept;
  for (const std::string& path : paths) {
    const auto holds_it = [&](const std::string& folder) { return path.starts_with(folder + "/"); };
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored) && std::ranges::none_of(kept, holds_it)) kept.push_back(path);
  }
  return kept;
}

// The fields that describe_interpreter.py prints.
enum { kVersion, kExecutable, kHome, kLibraries, kStandardLibrary, kTimeZones, kFirstPackageFolder };

Words describe(const std::string& python) {
  const CommandResult answer =
      run_command({python, "-I", "-c", script("describe_interpreter.py")}, Environment::inherited, "");
  Words fields = split(answer.output, '\0');
  if (answer.failure || fields.size() < kFirstPackageFolder) {
    throw bad_input({python},
                    "no Python to run a model's code: " + answer.failure.value_or("it is not Python"),
                    "Install python3 (3.8 or later), or set ASSAY_PYTHON to its path.");
  }
  return fields;
}

}  // namespace

Interpreter find_interpreter() {
  const Words fields = describe(environment("ASSAY_PYTHON").value_or("python3"));
  const Words package_folders(fields.begin() + kFirstPackageFolder, fields.end());

  std::set<std::string> needed = {fields[kExecutable], fields[kLibraries], fields[kStandardLibrary],
                                  fields[kTimeZones]};
  needed.insert(package_folders.begin(), package_folders.end());
  needed.insert(std::begin(kSystemPaths), std::end(kSystemPaths));

  // -S skips the .pth files, which are slow and lead to the user's own projects; -B writes no bytecode.
  Words runner = {fields[kExecutable], "-S", "-B", "-c", script("runner.py")};
  runner.insert(runner.end(), package_folders.begin(), package_folders.end());

  return {.version = fields[kVersion],
          .executable = fields[kExecutable],
          .readable = outermost_existing(needed),
          .environment = {"PYTHONHOME=" + fields[kHome], "LD_LIBRARY_PATH=" + fields[kLibraries],
                          "PYTHONHASHSEED=0", "PYTHONUTF8=1", "LC_ALL=C", "TZ=UTC0",
                          // Else the address space that a program takes would grow with the machine's cores.
                          "MALLOC_ARENA_MAX=1", "OMP_NUM_THREADS=1"},
          .runner = std::move(runner)};
}

}  // namespace assay
