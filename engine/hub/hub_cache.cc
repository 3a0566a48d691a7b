#include "engine/hub/hub_cache.h"

#include "base/error.h"
#include "base/files.h"
#include "base/net/hub_settings.h"
#include "base/text.h"
#include "engine/hub/names.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool try_write(const fs::path& path, std::string_view content) {
  try {
    make_folders(path.parent_path());
    write_file_atomically(path, content);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

HubCache::HubCache(const std::string& repository)
    : root_(hub_cache_folder()), folder_(root_ / ("models--" + join(split(repository, '/'), "--"))) {}

fs::path HubCache::blob(const std::string& etag) const { return folder_ / "blobs" / etag; }

fs::path HubCache::lock(const std::string& etag) const {
  return root_ / ".locks" / folder_.filename() / (etag + ".lock");
}

std::optional<std::string> HubCache::commit_of(const std::string& revision) const {
  std::string commit = revision;
  if (const fs::path ref = folder_ / "refs" / revision; is_file(ref)) commit = strip(read_file(ref));
  std::error_code missing;
  if (!is_commit_hash(commit) || fs::is_empty(snapshot(commit), missing) || missing) return std::nullopt;
  return commit;
}

std::optional<fs::path> HubCache::find(const std::string& commit, const std::string& file) const {
  fs::path path = snapshot(commit) / file;
  if (!is_file(path)) return std::nullopt;
  return path;
}

bool HubCache::is_known_absent(const std::string& commit, const std::string& file) const {
  return is_file(folder_ / ".no_exist" / commit / file);
}

bool HubCache::note_revision(const std::string& revision, const std::string& commit) const {
  // The Python client takes a ref without a snapshot for a damaged cache.
  std::error_code failure;
  fs::create_directories(snapshot(commit), failure);
  return !failure && (revision == commit || try_write(folder_ / "refs" / revision, commit));
}

bool HubCache::note_absent(const std::string& commit, const std::string& file) const {
  return try_write(folder_ / ".no_exist" / commit / file, "");
}

fs::path HubCache::link(const std::string& commit, const std::string& file, const std::string& etag) const {
  fs::path path = snapshot(commit) / file;
  make_folders(path.parent_path());
  const fs::path target = blob(etag).lexically_relative(path.parent_path());
  std::error_code failure;
  if (fs::is_symlink(path, failure) && !is_file(path)) fs::remove(path, failure);  // its blob was deleted
  fs::create_symlink(target, path, failure);
  // Where the file system has no links, the content itself goes into the snapshot.
  if (failure && failure != std::errc::file_exists) fs::rename(blob(etag), path, failure);
  if (!is_file(path)) {
    throw bad_input({path.string()}, "cannot write it: " + failure.message(),
                    "Set HF_HOME to a folder that you may write to.");
  }
  return path;
}

std::optional<std::string> digest_in_link(const fs::path& file) {
  std::error_code no_link;
  const fs::path target = fs::read_symlink(file, no_link);
  if (target.parent_path().filename() != "blobs" || !is_sha256(target.filename().string())) {
    return std::nullopt;
  }
  return target.filename().string();
}

}  // namespace assay
