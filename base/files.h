#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace assay {

// Of a user's file that is read whole, and of any pipe or device. ICU counts bytes in 31 bits.
constexpr size_t kMostInputBytes = INT32_MAX;

std::string read_file(const std::filesystem::path& path, size_t most_bytes = SIZE_MAX);

// A user's file as UTF-8, however it was saved: see `decode_text`.
std::string read_text_file(const std::filesystem::path& path);

// Readers see the old content or the new, never a part, even across a power cut.
void write_file_atomically(const std::filesystem::path& path, std::string_view content);

// Those that a kill in the midst of that has left of these files. No one may be writing them.
void remove_drafts(const std::filesystem::path& folder, std::initializer_list<std::string_view> names);

void make_folders(const std::filesystem::path& path);

// An environment variable; an empty one counts as unset.
std::optional<std::string> environment(const char* name);

// $XDG_CACHE_HOME, else ~/.cache.
std::filesystem::path user_cache_folder();

// $ASSAY_CACHE, else `assay` in the user's cache folder.
std::filesystem::path cache_folder();

// Loadable modules and helper programs lie in the program's own folder. One that embeds the engine names
// theirs in $ASSAY_MODULES.
std::filesystem::path beside_program(std::string_view name);

// A file that is only ever added to. It is created if absent.
class AppendFile {
 public:
  explicit AppendFile(std::filesystem::path path);
  AppendFile(const AppendFile&) = delete;
  AppendFile& operator=(const AppendFile&) = delete;
  ~AppendFile();

  // An exclusive lock among processes, held until this object or the process ends.
  bool try_lock();
  void lock();

  size_t size() const;
  void append(std::string_view bytes);
  void truncate(size_t size);
  void sync();

 private:
  std::filesystem::path path_;
  int descriptor_;
};

class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::span<const std::byte> bytes() const { return {data_, size_}; }

  // Takes the pages read so far out of this process's memory. They come back if they are read again.
  void release_pages() const;

 private:
  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace assay
