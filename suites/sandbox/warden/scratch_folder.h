#pragma once

#include <string>
#include <string_view>

namespace assay {

// The one folder that a program may write to. It is removed with this object, whatever it then holds.
class ScratchFolder {
 public:
  // Six random letters follow.
  static constexpr std::string_view kPrefix = "assay-scratch-";

  explicit ScratchFolder(const std::string& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace assay
