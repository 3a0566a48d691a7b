#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/files.h"

namespace assay {

// `<destination>.incomplete`, and beside it a note of which version of the source its bytes are from. Both
// outlive a failure unless there is nothing to resume. The caller keeps other processes away.
class PartialFile {
 public:
  explicit PartialFile(std::filesystem::path destination);
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile();

  const std::filesystem::path& path() const { return path_; }
  int64_t size() const { return static_cast<int64_t>(file_.size()); }
  const std::string& version() const { return version_; }  // empty if unknown

  void append(std::string_view bytes) { file_.append(bytes); }

  // Drops the bytes so far. Those that follow are from `version`.
  void restart(std::string version = "");

  // Moves it to the destination.
  void publish();

 private:
  std::filesystem::path destination_;
  std::filesystem::path path_;
  std::filesystem::path note_;
  AppendFile file_;
  std::string version_;
  bool published_ = false;
};

}  // namespace assay
