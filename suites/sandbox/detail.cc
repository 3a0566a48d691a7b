#include "suites/sandbox/detail.h"

#include <re2/re2.h>

#include "base/text.h"
#include "suites/sandbox/warden/scratch_folder.h"

namespace assay {

std::string steady_detail(std::string_view message) {
  constexpr size_t kMostBytes = 200;
  static const RE2 kScratchFolder(R"(/[^\s'"]*)" + std::string(ScratchFolder::kPrefix) + R"(\w{6})");
  static const RE2 kTemporaryName(R"(\./tmp\w{8})");
  static const RE2 kAddress(R"(\b0x[0-9a-f]{6,16}\b)");

  std::string line;
  for (size_t offset = 0; offset < message.size();) {
    const char32_t code_point = next_code_point(message, offset);
    const bool is_control = code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0);
    append_code_point(line, is_control || is_space(code_point) ? U' ' : code_point);
  }
  RE2::GlobalReplace(&line, kScratchFolder, ".");
  RE2::GlobalReplace(&line, kTemporaryName, "./tmp...");
  RE2::GlobalReplace(&line, kAddress, "0x...");
  if (line.size() <= kMostBytes) return line;

  size_t end = 0;
  while (end < kMostBytes) next_code_point(line, end);
  return line.substr(0, end) + "...";
}

}  // namespace assay
