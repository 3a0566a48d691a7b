#include "harness/cli/completion.h"

#include <algorithm>
#include <array>

#include "base/embedded.h"
#include "base/field.h"
#include "base/text.h"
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

std::vector<std::string> suites_after(const std::string& typed) {
  std::vector<std::string> names = builtin_suite_names();
  for (std::string& name : names) name.insert(0, typed.substr(0, typed.rfind(',') + 1));
  return names;
}

std::vector<std::string> values_of(const std::string& flag, const std::string& typed) {
  if (flag == "--suite") return suites_after(typed);
  const auto* known = std::ranges::find(kChoices, flag, &decltype(kChoices)::value_type::first);
  return known == kChoices.end() ? std::vector<std::string>() : split(known->second, ' ');
}

std::vector<std::string> candidates(const CommandTree& program, std::span<const std::string> words) {
  const CommandTree* command = &program;
  const std::string& typed = words.back();
  for (words = words.first(words.size() - 1); !words.empty(); words = words.subspan(1)) {
    const auto inner = std::ranges::find(command->commands, words.front(), &CommandTree::name);
    if (inner == command->commands.end()) break;
    command = &*inner;
  }
  if (!words.empty() && std::ranges::count(command->flags, words.back()) > 0)
    return values_of(words.back(), typed);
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
