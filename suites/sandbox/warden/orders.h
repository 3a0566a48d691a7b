#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "suites/sandbox/program.h"

// What assay and the warden say to each other: orders as arguments, and a result as one line.
namespace assay {

// A program may read and write these.
inline constexpr const char* kHarmlessDevices[] = {"/dev/null", "/dev/urandom"};

struct Orders {
  Isolation isolation = Isolation::automatic;
  SandboxLimits limits;
  std::string scratch_parent;
  std::vector<std::string> readable;
  std::vector<std::string> environment;
  std::vector<std::string> command;
};

std::vector<std::string> to_arguments(const Orders& orders);
Orders parse_orders(const std::vector<std::string>& arguments);

// "outcome detail", which is also how runner.py tells of a failure.
std::string to_line(const ProgramResult& result);
std::optional<ProgramResult> parse_result(std::string_view line);

}  // namespace assay
