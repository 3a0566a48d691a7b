#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

// Everything here goes to standard error, with control characters made harmless.
namespace assay {

void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);
// From now on. It is for a process whose news another one gives too.
void log_only_errors();

// Progress with the time left: one line redrawn on a terminal, an occasional plain line in a CI log.
class ProgressLine {
 public:
  explicit ProgressLine(std::string label);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // Cheap enough to call often. The rate is taken from the first call, so resumed work does not inflate it.
  // A total of 0 means that it is unknown.
  void update(int64_t done, int64_t total, std::string_view detail);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  Clock::time_point start_;
  Clock::time_point next_draw_;
  int64_t done_at_start_ = -1;
};

// "42 s", "3 min 05 s", "1 h 07 min".
std::string format_duration(double seconds);

}  // namespace assay
