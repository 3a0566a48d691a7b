#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

Error unreadable(const fs::path& path, int code = errno) {
  return bad_input({path.string()}, "cannot read it: " + std::generic_category().message(code),
                   "Check the path and its permissions.");
}

Error unwritable(const fs::path& path, int code = errno) {
  const std::string problem = "cannot write it: " + std::generic_category().message(code);
  if (code == ENOSPC || code == EDQUOT || code == EFBIG || code == EIO) {
    return run_failure({path.string()}, problem, "Free some space on that disk and repeat the command.");
  }
  return bad_input({path.string()}, problem, "Choose a place that you may write to.");
}

Error too_large(const fs::path& path, size_t most_bytes) {
  return bad_input(
      {path.string()},
      "it has more than the limit of " + with_commas(static_cast<int64_t>(most_bytes)) + " bytes",
      "Split it, or check that this is the file you meant.");
}

class InputFile {
 public:
  explicit InputFile(const fs::path& path) : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) throw unreadable(path);
  }
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() { ::close(descriptor_); }

  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

size_t size_of(int descriptor) {
  struct stat status {};
  ::fstat(descriptor, &status);
  return static_cast<size_t>(status.st_size);
}

}  // namespace

std::string read_file(const fs::path& path, size_t most_bytes) {
  const InputFile file(path);
  const size_t size = size_of(file.descriptor());
  if (size == 0) most_bytes = std::min(most_bytes, kMostInputBytes);  // it may have no end
  if (size > most_bytes) throw too_large(path, most_bytes);
  std::string content;
  content.reserve(size);
  std::array<char, 65536> block;
  while (const ssize_t count = ::read(file.descriptor(), block.data(), block.size())) {
    if (count < 0 && errno != EINTR) throw unreadable(path);
    if (count < 0) continue;
    if (content.size() + static_cast<size_t>(count) > most_bytes) throw too_large(path, most_bytes);
    content.append(block.data(), static_cast<size_t>(count));
  }
  return content;
}

std::string read_text_file(const fs::path& path) {
  return decode_text(read_file(path, kMostInputBytes), path.string());
}

void write_file_atomically(const fs::path& path, std::string_view content) {
  const fs::path draft = path.string() + "." + std::to_string(::gettid()) + ".tmp";
  try {
    AppendFile file(draft);
    file.truncate(0);
    file.append(content);
    file.sync();
    if (::rename(draft.c_str(), path.c_str()) != 0) throw unwritable(path);
  } catch (const Error&) {
    ::unlink(draft.c_str());
    throw;
  }
}

void remove_drafts(const fs::path& folder, std::initializer_list<std::string_view> names) {
  std::error_code ignored;
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder, ignored), {})) {
    if (file.extension() == ".tmp" && std::ranges::count(names, file.stem().stem().string()) > 0)
      fs::remove(file, ignored);
  }
}

void make_folders(const fs::path& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) throw unwritable(path, failure.value());
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

fs::path user_cache_folder() {
  if (const auto folder = environment("XDG_CACHE_HOME")) return *folder;
  return fs::path(environment("HOME").value_or(".")) / ".cache";
}

fs::path cache_folder() { return environment("ASSAY_CACHE").value_or(user_cache_folder() / "assay"); }

fs::path beside_program(std::string_view name) {
  fs::path path = fs::read_symlink("/proc/self/exe").replace_filename(name);
  const auto folder = environment("ASSAY_MODULES");
  return folder && !exists(path) ? fs::absolute(*folder) / name : path;
}

AppendFile::AppendFile(fs::path path)
    : path_(std::move(path)),
      descriptor_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw unwritable(path_);
}

AppendFile::~AppendFile() { ::close(descriptor_); }

// Some network file systems have no locks. Going on without one serves their users better than refusing.
bool AppendFile::try_lock() { return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

void AppendFile::lock() {
  while (::flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

size_t AppendFile::size() const { return size_of(descriptor_); }

void AppendFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) throw unwritable(path_);
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
}

void AppendFile::truncate(size_t size) {
  if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) throw unwritable(path_);
}

void AppendFile::sync() {
  if (::fdatasync(descriptor_) != 0) throw unwritable(path_);
}

MappedFile::MappedFile(const fs::path& path) {
  const InputFile file(path);
  size_ = size_of(file.descriptor());
  if (size_ == 0) return;
  void* mapping = ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (mapping == MAP_FAILED) throw unreadable(path);
  data_ = static_cast<std::byte*>(mapping);
}

MappedFile::~MappedFile() {
  if (data_ != nullptr) ::munmap(data_, size_);
}

void MappedFile::release_pages() const {
  if (data_ != nullptr) ::madvise(data_, size_, MADV_DONTNEED);
}

}  // namespace assay
