#include "suites/sandbox/warden/scratch_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace assay {
namespace {

// std::filesystem::remove_all gives up at a folder that was made unreadable, or whose path is too long.
void remove_tree(int parent, const char* name) {
  if (::unlinkat(parent, name, 0) == 0 || errno != EISDIR) return;
  ::fchmodat(parent, name, S_IRWXU, 0);
  if (DIR* folder = ::fdopendir(::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW))) {
    while (const dirent* entry = ::readdir(folder)) {
      const std::string_view child = entry->d_name;
      if (child != "." && child != "..") remove_tree(::dirfd(folder), entry->d_name);
    }
    ::closedir(folder);
  }
  ::unlinkat(parent, name, AT_REMOVEDIR);
}

}  // namespace

ScratchFolder::ScratchFolder(const std::string& parent)
    : path_(std::filesystem::absolute(parent) / (std::string(kPrefix) + "XXXXXX")) {
  if (::mkdtemp(path_.data()) == nullptr) {
    const int code = errno;
    throw std::system_error(code, std::generic_category(), "cannot make a folder in " + parent);
  }
}

ScratchFolder::~ScratchFolder() { remove_tree(AT_FDCWD, path_.c_str()); }

}  // namespace assay
