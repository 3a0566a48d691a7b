#include "engine/hub/file_digest.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <optional>

#include "base/digest.h"
#include "base/error.h"
#include "base/files.h"
#include "engine/hub/names.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr off_t kLarge = off_t{4} << 20;  // anything smaller is hashed in a few milliseconds

// Where the digest of the file as it is now belongs; nothing for a small file. The time of the last status
// change is in the key because, unlike the modification time, no program can set it back.
std::optional<fs::path> note_for(const fs::path& file) {
  struct stat status {};
  if (::stat(file.c_str(), &status) != 0 || status.st_size < kLarge) return std::nullopt;
  std::error_code ignored;
  return cache_folder() / "digests" /
         sha256(fmt::format("{}\n{} {}.{} {}.{} {}", fs::canonical(file, ignored).string(), status.st_size,
                            status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                            status.st_ctim.tv_nsec, status.st_ino));
}

std::string recall(const fs::path& note) {
  try {
    return read_file(note);
  } catch (const Error&) {
    return "";
  }
}

void remember(const fs::path& note, const std::string& digest) {
  try {
    make_folders(note.parent_path());
    write_file_atomically(note, digest);
  } catch (const Error&) {
    return;  // an unwritable cache costs only time
  }
}

}  // namespace

std::string remembered_sha256(const fs::path& file) {
  const std::optional<fs::path> note = note_for(file);
  if (!note) return sha256_of_file(file);
  if (std::string known = recall(*note); is_sha256(known)) return known;
  std::string digest = sha256_of_file(file);
  if (note_for(file) == note) remember(*note, digest);  // else it changed while it was being read
  return digest;
}

}  // namespace assay
