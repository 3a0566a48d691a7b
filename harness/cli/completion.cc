#include "harness/cli/completion.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/embedded.h"
#include "base/field.h"
#include "base/text.h"
#include "suites/counterfactual/term_table.h"
#include "suites/definition/catalog.h"

namespace assay {

std::span<const EmbeddedFile> completion_files();

namespace {

constexpr const char* kShells = "bash fish zsh";

constexpr auto kChoices = std::to_array<std::pair<std::string_view, const char*>>({
    {"--activation-scales", "dynamic minmax percentile entropy"},
    {"--answer-format", "auto letter index number text"},
    {"--api", "auto completions chat"},
    {"--arrivals", "poisson constant"},
    {"--collectives", "auto nccl local"},
    {"--device", "auto cpu cuda"},
    {"--guard", "default injection pii"},
    {"--isa", "avx512 avx2 neon baseline"},
    {"--kv-cache", "auto int8 fp8"},
    {"--precision", "auto fp32 bf16 fp16 fp8 int8 int4"},
    {"--quantizer", "rtn gptq awq"},
    {"--sandbox", "auto bubblewrap landlock none"},
    {"--speculate", "lookup off"},
    {"--stage", "input retrieval output"},
});

std::vector<std::string> with_prefix(const std::string& prefix, std::vector<std::string> names) {
  for (std::string& name : names) name.insert(0, prefix);
  return names;
}

std::vector<std::string> files_like(const std::string& typed) {
  const std::string folder = typed.substr(0, typed.rfind('/') + 1);
  std::vector<std::string> names;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder + ".", unreadable)) {
    if (entry.is_regular_file(unreadable)) names.push_back(folder + entry.path().filename().string());
  }
  return names;
}

std::vector<std::string> suites_after(const std::string& typed) {
  const std::string earlier = typed.substr(0, typed.rfind(',') + 1);
  const std::string last = typed.substr(earlier.size());
  std::vector<std::string> names = builtin_suite_names();
  if (const std::string suite = last.substr(0, last.find(':'));
      suite != last && std::ranges::count(names, suite) > 0)
    return with_prefix(earlier + suite + ":", subset_names(select_suites({suite}, {}).front()));
  // The shell would not look for a file after a comma.
  if (!earlier.empty() && !last.empty()) std::ranges::move(files_like(last), std::back_inserter(names));
  return with_prefix(earlier, std::move(names));
}

std::vector<std::string> values_of(const std::string& flag, const std::string& typed) {
  if (flag == "--suite") return suites_after(typed);
  if (flag == "--counterfactual" || flag == "--attribute")
    return with_prefix(typed.substr(0, typed.rfind(',') + 1), swaps::builtin_attributes());
  const auto* known = std::ranges::find(kChoices, flag, &decltype(kChoices)::value_type::first);
  return known == kChoices.end() ? std::vector<std::string>() : split(known->second, ' ');
}

std::vector<std::string> candidates(const CommandTree& program, std::span<const std::string> words) {
  const CommandTree* command = &program;
  const std::string& typed = words.back();
  const bool is_guard = words.front() == "guard";
  const auto values = [&](const std::string& flag, const std::string& start) {
    return values_of(is_guard && flag == "--policy" ? "--guard" : flag, start);
  };
  for (words = words.first(words.size() - 1); !words.empty(); words = words.subspan(1)) {
    const auto inner = std::ranges::find(command->commands, words.front(), &CommandTree::name);
    if (inner == command->commands.end()) break;
    command = &*inner;
  }
  if (!words.empty() && std::ranges::count(command->flags, words.back()) > 0)
    return values(words.back(), typed);
  if (const std::string flag = typed.substr(0, typed.find('='));
      flag != typed && std::ranges::count(command->flags, flag) > 0)
    return with_prefix(flag + "=", values(flag, typed.substr(flag.size() + 1)));
  std::vector<std::string> names;
  if (typed.starts_with('-')) {
    names = command->switches;
    names.insert(names.end(), command->flags.begin(), command->flags.end());
  } else if (command->name == "completion") {
    names = split(kShells, ' ');
  } else if (command->name == "show" || command->name == "fetch" || command->name == "validate") {
    names = suites_after(typed);
  } else if (words.empty()) {
    std::ranges::transform(command->commands, std::back_inserter(names), &CommandTree::name);
  }
  return names;
}

}  // namespace

std::vector<std::string> completions(const CommandTree& program, std::span<const std::string> words) {
  if (words.empty()) return {};
  std::vector<std::string> names = candidates(program, words);
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(words.back()); });
  std::ranges::sort(names);
  return names;
}

std::string_view completion_script(const std::string& shell) {
  return completion_files()[Field(shell, "completion").one_of(split(kShells, ' '))].content;
}

}  // namespace assay
