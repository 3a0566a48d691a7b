#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace assay::testing {

// A fresh folder that is removed with this object.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  // Makes any folders on the way, and returns the file's path.
  std::filesystem::path write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

// Sets or unsets an environment variable until the end of the scope.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  std::string name_;
  std::optional<std::string> before_;
};

::testing::AssertionResult mentions(const std::string& text, const std::vector<std::string>& parts);

// What the action writes to standard error.
std::string logged(const std::function<void()>& action);

// Holds if the action throws an Error of that fault, with a remedy, whose message has each of the parts.
::testing::AssertionResult fails(Fault fault, const std::function<void()>& action,
                                 const std::vector<std::string>& parts);
::testing::AssertionResult refuses(const std::function<void()>& action,
                                   const std::vector<std::string>& parts);

std::filesystem::path source_path(std::string_view relative);

// Public benchmarks and peers' results are kept outside the repository: in $ASSAY_SHARED, else ../shared.
std::filesystem::path shared_path(std::string_view relative);

}  // namespace assay::testing

#define SKIP_WITHOUT_SHARED()                                               \
  if (!std::filesystem::exists(::assay::testing::shared_path("reference"))) \
  GTEST_SKIP() << "needs the benchmarks and reference values in " << ::assay::testing::shared_path("")
