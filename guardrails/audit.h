// A log of decisions, a JSON line each. Every line holds the hash of the one before, and a file beside the
// log holds the last, so that no line can change or go unnoticed. With $ASSAY_AUDIT_KEY the hashes are keyed,
// and cannot be made anew by whoever changed it.
#pragma once

#include <filesystem>
#include <mutex>
#include <string>

#include "base/files.h"
#include "guardrails/check.h"

namespace assay::guard {

struct ChainEnd {
  size_t entries = 0;
  std::string hash = std::string(64, '0');
};

// Any thread may write to it, and no other process.
class AuditLog {
 public:
  // Continues the log that is there, unless its end has been tampered with.
  AuditLog(const std::filesystem::path& path, bool keeps_text);

  // In the file when this returns. Throws if it could not be written.
  void record(const Policy& policy, const Case& subject, const Review& review, std::string_view request = "");

 private:
  std::filesystem::path path_;
  bool keeps_text_;
  AppendFile file_;
  std::mutex mutex_;
  ChainEnd end_;
};

struct AuditReport {
  ChainEnd end;          // of the part that holds
  std::string problem;   // with the line after that; empty if there is none
  bool is_torn = false;  // part of a line follows, as a kill may leave it
};

AuditReport verify_audit_log(const std::filesystem::path& path);

}  // namespace assay::guard
