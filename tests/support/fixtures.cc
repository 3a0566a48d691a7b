#include "tests/support/fixtures.h"

#include <cstdlib>
#include <fstream>

#include "base/files.h"

namespace assay::testing {
namespace {

namespace fs = std::filesystem;

void assign(const std::string& name, const std::optional<std::string>& value) {
  if (value) {
    ::setenv(name.c_str(), value->c_str(), 1);
  } else {
    ::unsetenv(name.c_str());
  }
}

}  // namespace

TempFolder::TempFolder() {
  std::string pattern = fs::temp_directory_path() / "assay-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempFolder::write(std::string_view name, std::string_view content) const {
  fs::path file = path_ / name;
  make_folders(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)), before_(environment(name_.c_str())) {
  assign(name_, value);
}

ScopedVariable::~ScopedVariable() { assign(name_, before_); }

::testing::AssertionResult mentions(const std::string& text, const std::vector<std::string>& parts) {
  for (const std::string& part : parts) {
    if (text.find(part) == std::string::npos) {
      return ::testing::AssertionFailure() << "'" << part << "' is not in: " << text;
    }
  }
  return ::testing::AssertionSuccess();
}

std::string logged(const std::function<void()>& action) {
  ::testing::internal::CaptureStderr();
  EXPECT_NO_THROW(action());
  return ::testing::internal::GetCapturedStderr();
}

::testing::AssertionResult fails(Fault fault, const std::function<void()>& action,
                                 const std::vector<std::string>& parts) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    if (error.fault() != fault) return ::testing::AssertionFailure() << "the other fault: " << message;
    if (error.remedy().empty()) return ::testing::AssertionFailure() << "no remedy in: " << message;
    return mentions(message, parts);
  }
  return ::testing::AssertionFailure() << "it did not fail";
}

::testing::AssertionResult refuses(const std::function<void()>& action,
                                   const std::vector<std::string>& parts) {
  return fails(Fault::input, action, parts);
}

fs::path source_path(std::string_view relative) { return fs::path(ASSAY_SOURCE_DIR) / relative; }

fs::path shared_path(std::string_view relative) {
  return fs::path(environment("ASSAY_SHARED").value_or(source_path("../shared"))) / relative;
}

}  // namespace assay::testing
