#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace assay {

// One model's part of the cache that is shared with the Python client, huggingface_hub:
//
//   models--OWNER--NAME/blobs/ETAG               a file's content
//                       refs/BRANCH              the commit that it pointed to when last seen
//                       snapshots/COMMIT/FILE    a relative link to a blob
//                       .no_exist/COMMIT/FILE    empty: the commit has no such file
//   .locks/models--OWNER--NAME/ETAG.lock
//
// Every name given to it must have passed the checks in names.h.
class HubCache {
 public:
  explicit HubCache(const std::string& repository);

  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path blob(const std::string& etag) const;
  std::filesystem::path lock(const std::string& etag) const;

  // The commit that a revision last stood for, if any of its files are here.
  std::optional<std::string> commit_of(const std::string& revision) const;
  std::optional<std::filesystem::path> find(const std::string& commit, const std::string& file) const;
  bool is_known_absent(const std::string& commit, const std::string& file) const;

  // These only save later requests, so a read-only cache is no error. False if it was not written.
  bool note_revision(const std::string& revision, const std::string& commit) const;
  bool note_absent(const std::string& commit, const std::string& file) const;

  // Makes a blob appear as a file of the commit.
  std::filesystem::path link(const std::string& commit, const std::string& file,
                             const std::string& etag) const;

 private:
  std::filesystem::path snapshot(const std::string& commit) const { return folder_ / "snapshots" / commit; }

  std::filesystem::path root_;
  std::filesystem::path folder_;
};

// The SHA-256 that names a large file's blob, if `file` is a snapshot's link to one.
std::optional<std::string> digest_in_link(const std::filesystem::path& file);

}  // namespace assay
