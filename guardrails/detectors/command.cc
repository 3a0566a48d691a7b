// The user's own program, started for each text. It reads one JSON object and writes one.
#include "base/process/command.h"

#include <unistd.h>

#include <algorithm>

#include "base/digest.h"
#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "guardrails/detectors/catalog.h"

namespace assay::guard {
namespace {

namespace fs = std::filesystem;

constexpr double kUsualSeconds = 10;

bool can_run(const std::string& program) {
  if (program.find('/') != std::string::npos) return ::access(program.c_str(), X_OK) == 0;
  return std::ranges::any_of(split(environment("PATH").value_or(""), ':'), [&](const std::string& folder) {
    return ::access((fs::path(folder) / program).c_str(), X_OK) == 0;
  });
}

std::string question_of(const Subject& subject) {
  Value::List messages;
  for (const auto& [role, content] : subject.setting().earlier)
    messages.emplace_back(Value::Map{{"role", role}, {"content", content}});
  return to_json(Value::Map{
             {"text", subject.text()}, {"context", subject.setting().context}, {"messages", messages}}) +
         "\n";
}

std::vector<Finding> read_answer(const Field& answer, const Subject& subject) {
  if (!answer.find("findings"))
    return {{answer.text_or("type", "COMMAND"), subject.whole(), answer.at("score").number_between(0, 1)}};
  std::vector<size_t> offsets = {0};  // of each code point
  for (size_t at = 0; at < subject.text().size(); offsets.push_back(at)) next_code_point(subject.text(), at);
  const auto last = static_cast<int>(offsets.size() - 1);
  std::vector<Finding> found;
  for (const Field& finding : answer.at("findings").items()) {
    const size_t start = finding.at("start").count_between(0, last);
    found.push_back(
        {finding.text_or("type", "COMMAND"),
         {offsets[start], offsets[finding.at("end").count_between(static_cast<int>(start), last)]},
         finding.find("score") ? finding.at("score").number_between(0, 1) : 1});
  }
  return found;
}

}  // namespace

Detector command_detector(const Field& options, const ModelOpener& /*models*/) {
  allow_options(options, {"command", "timeout"});
  std::vector<std::string> words;
  Value::List digests;
  for (const Field& word : options.at("command").one_or_many()) {
    std::error_code absent;
    const bool is_file = fs::is_regular_file(path_beside(word), absent);
    words.push_back(is_file ? fs::absolute(path_beside(word)).string() : word.text());
    if (is_file) digests.emplace_back(sha256_of_file(words.back()));
  }
  if (words.empty() || !can_run(words.front())) {
    throw options.at("command").error(
        "there is no such program to run",
        "List the program and its arguments, as in [python3, check.py]. No shell reads them.");
  }
  const std::chrono::milliseconds limit(static_cast<int64_t>(
      1000 * (options.find("timeout") ? options.at("timeout").number_between(0.001, 3600) : kUsualSeconds)));
  const auto find = [=](const Subject& subject) {
    const CommandResult result = run_command(words, Environment::inherited, question_of(subject), limit);
    if (result.failure) throw run_failure({}, *result.failure, "Mend the command.");
    return read_answer(json_document(result.output, {"the command's output", 1}), subject);
  };
  return {.find = find, .is_holistic = true, .identity = digests};
}

}  // namespace assay::guard
