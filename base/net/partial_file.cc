#include "base/net/partial_file.h"

#include <utility>

#include "base/error.h"

namespace assay {

namespace fs = std::filesystem;

PartialFile::PartialFile(fs::path destination)
    : destination_(std::move(destination)),
      path_(destination_.string() + ".incomplete"),
      note_(destination_.string() + ".version.incomplete"),
      file_(path_) {
  if (fs::exists(note_)) version_ = read_file(note_);
}

PartialFile::~PartialFile() {
  if (!published_ && size() > 0) return;
  std::error_code ignored;
  fs::remove(path_, ignored);
  fs::remove(note_, ignored);
}

void PartialFile::restart(std::string version) {
  // In this order, so that no crash leaves old bytes under a new note.
  file_.truncate(0);
  if (version == version_) return;
  file_.sync();
  write_file_atomically(note_, version);
  version_ = std::move(version);
}

void PartialFile::publish() {
  file_.sync();
  std::error_code failure;
  fs::rename(path_, destination_, failure);
  if (failure) {
    throw bad_input({destination_.string()}, "cannot write it: " + failure.message(),
                    "Remove what is in its way, or choose another place.");
  }
  published_ = true;
}

}  // namespace assay
