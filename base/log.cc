#include "base/log.h"

#include <fmt/core.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace assay {
namespace {

using namespace std::chrono_literals;

constexpr const char* kEraseLine = "\r\x1b[K";

bool on_terminal() {
  static const bool terminal = ::isatty(STDERR_FILENO) == 1;
  return terminal;
}

// Messages quote users' files. No such text may drive the terminal, or spell a command that a CI runner
// obeys.
std::string defused(std::string_view message) {
  std::string safe;
  for (size_t i = 0; i < message.size(); ++i) {
    const auto byte = static_cast<unsigned char>(message[i]);
    if (byte == '\n') {
      safe += "\n  | ";
      if (message.substr(i + 1).starts_with("  ")) i += 2;
    } else if (byte < 0x20 || byte == 0x7F || (byte == '[' && safe.ends_with("##"))) {
      safe += fmt::format("\\x{:02x}", byte);
    } else {
      safe += message[i];
    }
  }
  return safe;
}

spdlog::logger& logger() {
  static spdlog::logger only = [] {
    spdlog::logger made("assay", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern(std::string(on_terminal() ? kEraseLine : "") + "%v");
    return made;
  }();
  return only;
}

void write(spdlog::level::level_enum level, std::string_view prefix, std::string_view message) {
  logger().log(level, std::string(prefix) + defused(message));
}

}  // namespace

void log_info(std::string_view message) { write(spdlog::level::info, "", message); }

void log_warning(std::string_view message) { write(spdlog::level::warn, "warning: ", message); }

void log_error(std::string_view message) { write(spdlog::level::err, "error: ", message); }

void log_only_errors() { logger().set_level(spdlog::level::err); }

ProgressLine::ProgressLine(std::string label) : label_(std::move(label)) {}

ProgressLine::~ProgressLine() {
  if (on_terminal()) std::fputs(kEraseLine, stderr);
}

void ProgressLine::update(int64_t done, int64_t total, std::string_view detail) {
  const Clock::time_point now = Clock::now();
  if (done_at_start_ < 0 || done < done_at_start_) {
    done_at_start_ = done;
    start_ = now;
    next_draw_ = on_terminal() ? now : now + 1s;
  }
  if (now < next_draw_) return;
  // In a log, lines thin out as the work goes on.
  next_draw_ = now + (on_terminal() ? 100ms : std::clamp<Clock::duration>((now - start_) / 2, 3s, 60s));

  std::string line = fmt::format("{}: {}", label_, detail);
  if (total > 0) line += fmt::format(", {}%", 100 * done / total);
  if (total > 0 && done > done_at_start_) {
    const double elapsed = std::chrono::duration<double>(now - start_).count();
    const double left =
        elapsed * static_cast<double>(total - done) / static_cast<double>(done - done_at_start_);
    line += fmt::format(", {} left", format_duration(left));
  }
  if (on_terminal()) {
    fmt::print(stderr, "{}{}", kEraseLine, defused(line));
  } else {
    log_info(line);
  }
}

std::string format_duration(double seconds) {
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace assay
