#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"
#include "tests/support/fixtures.h"

namespace assay::testing {

std::optional<std::filesystem::path> find_chromium();

// One tab of a headless Chromium, driven by the DevTools protocol over a socket pair. Failures throw.
class Browser {
 public:
  explicit Browser(const std::filesystem::path& program);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  // Saves the page as a file, and waits until that has loaded.
  void open(std::string_view html);
  // A promise is waited for.
  Value evaluate(const std::string& javascript);
  Value call(std::string_view method, Value::Map parameters = {});

  // Exceptions, console messages, broken policies, and requests for anything but the page.
  const std::vector<std::string>& complaints() const { return complaints_; }

 private:
  Value receive();
  void note(const Value& event);

  TempFolder folder_;
  pid_t process_ = 0;
  int socket_ = -1;
  std::string unread_;
  std::string session_;
  std::string url_;
  int64_t calls_ = 0;
  bool has_loaded_ = false;
  std::vector<std::string> complaints_;
};

}  // namespace assay::testing
