#include "guardrails/audit.h"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <chrono>
#include <fstream>

#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"

namespace assay::guard {
namespace {

namespace fs = std::filesystem;

constexpr int kAuditFormat = 1;
constexpr std::string_view kHashKey = R"(,"hash":")";
constexpr const char* kKeyVariable = "ASSAY_AUDIT_KEY";

fs::path head_of(const fs::path& log) { return log.string() + ".head"; }

std::string hash_of(std::string_view bytes) {
  const std::optional<std::string> key = environment(kKeyVariable);
  return key ? keyed_sha256(*key, bytes) : sha256(bytes);
}

// A line's hash is of its own bytes up to that member, so no rules for writing JSON need be shared.
std::string sealed(std::string_view open) { return fmt::format("{}{}{}\"}}", open, kHashKey, hash_of(open)); }

std::string sealed(const Value::Map& entry) {
  const std::string json = to_json(entry);
  return sealed(std::string_view(json).substr(0, json.size() - 1));
}

// Nothing unless it is as it was written.
std::optional<Field> unsealed(std::string_view line) {
  line = strip_right(line);
  if (sealed(line.substr(0, line.rfind(kHashKey))) != line) return std::nullopt;
  return json_document(std::string(line), {});
}

// It is rewritten in place at one length, which takes one short write and so cannot tear.
void write_head(const fs::path& log, const ChainEnd& end) {
  std::ofstream file(head_of(log), exists(head_of(log)) ? std::ios::in | std::ios::out : std::ios::out);
  file << fmt::format("{:<220}\n",
                      sealed({{"format", kAuditFormat}, {"entries", end.entries}, {"last", end.hash}}));
  if (!file.flush())
    throw run_failure({head_of(log)}, "cannot write it", "Check the disk and the folder's permissions.");
}

std::string now() {
  const auto time = std::chrono::system_clock::now();
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(time)),
                     time.time_since_epoch() / std::chrono::milliseconds(1) % 1000);
}

struct Reading {
  AuditReport report;
  size_t bytes = 0;  // of the whole lines that hold
};

Reading read_log(const fs::path& path) {
  std::error_code absent;
  // Before the log, which may be growing.
  const bool has_head = exists(head_of(path), absent);
  const std::optional<Field> head = has_head ? unsealed(read_file(head_of(path))) : std::nullopt;
  const size_t promised = head ? head->at("entries").integer() : 0;
  Reading reading;
  auto& [end, problem, is_torn] = reading.report;
  std::ifstream file(path, std::ios::binary);
  if (!file || is_directory(path, absent)) throw bad_input({path}, "cannot read it", "Name an audit log.");
  for (std::string line; problem.empty() && std::getline(file, line);) {
    const std::optional<Field> entry = unsealed(line);
    // A kill can cut short the last line, whose decision then never took effect.
    is_torn = file.eof() && head && end.entries >= promised && !entry;
    if (is_torn) break;
    if (!entry) {
      problem = fmt::format("this line has been changed{}",
                            end.entries == 0 ? fmt::format(", or {} is not what it was", kKeyVariable) : "");
    } else if (entry->at("format").integer() > kAuditFormat) {
      throw bad_input({path}, "a later version of assay wrote this", "Upgrade assay.");
    } else if (entry->at("previous").text() != end.hash) {
      problem = fmt::format("entry {} stands here, so lines have been removed, added or moved",
                            entry->at("entry").integer());
    } else if (head && end.entries + 1 == promised && entry->at("hash").text() != head->at("last").text()) {
      problem = "this is not the line that " + head_of(path).filename().string() + " knows";
    } else {
      end = {end.entries + 1, entry->at("hash").text()};
      reading.bytes += line.size() + 1;
    }
  }
  if (!problem.empty()) return reading;
  if (end.entries < promised) problem = fmt::format("the log ends here, but it had {} entries", promised);
  if (!head && (has_head || end.entries > 0))
    problem = fmt::format("{} is {}, so lines may have been removed from the end",
                          head_of(path).filename().string(), has_head ? "changed" : "missing");
  return reading;
}

}  // namespace

AuditLog::AuditLog(const fs::path& path, bool keeps_text)
    : path_(path), keeps_text_(keeps_text), file_(path) {
  if (!file_.try_lock()) throw bad_input({path}, "another process is writing this log", "Give each its own.");
  const auto [report, bytes] = read_log(path);
  if (!report.problem.empty())
    throw bad_input({path, static_cast<int>(report.end.entries) + 1}, report.problem,
                    "Keep it as evidence, and name a new log.");
  if (bytes > file_.size()) file_.append("\n");
  file_.truncate(bytes);
  end_ = report.end;
  write_head(path, end_);
}

void AuditLog::record(const Policy& policy, const Case& subject, const Review& review,
                      std::string_view request) {
  Value::Map entry = {{"policy", policy.digest},
                      {"stage", name_of(subject.stage)},
                      {"action", outward_name(review.action)},
                      {"findings", findings_of(review, keeps_text_)}};
  if (!request.empty()) entry.emplace_back("request", request);
  if (keeps_text_) entry.emplace_back("messages", to_value(subject.messages));

  const std::scoped_lock lock(mutex_);
  entry.insert(entry.begin(), {{"format", kAuditFormat}, {"entry", end_.entries + 1}, {"time", now()}});
  entry.emplace_back("previous", end_.hash);
  const std::string line = sealed(entry);
  const size_t before = file_.size();
  try {
    file_.append(line + "\n");
  } catch (const Error&) {
    file_.truncate(before);
    throw;
  }
  end_ = {end_.entries + 1, line.substr(line.rfind(kHashKey) + kHashKey.size(), end_.hash.size())};
  write_head(path_, end_);
}

AuditReport verify_audit_log(const fs::path& path) { return read_log(path).report; }

}  // namespace assay::guard
