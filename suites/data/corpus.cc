#include "suites/data/corpus.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "suites/data/parquet.h"

namespace assay {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr size_t kBlockBytes = size_t{1} << 18;
constexpr size_t kBytesBetweenReleases = size_t{1} << 22;

// zlib passes on as it stands whatever is not gzipped.
class Source {
 public:
  explicit Source(const fs::path& path) : path_(path), file_(gzopen(path.c_str(), "rbe"), gzclose) {
    if (!file_)
      throw bad_input({path}, fmt::format("cannot read it: {}", std::strerror(errno)), "Check the path.");
  }

  // Empty at the end.
  std::string read(size_t most) {
    std::string block(most, '\0');
    block.resize(std::max(0, gzread(file_.get(), block.data(), static_cast<unsigned>(most))));
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_OK) return block;
    if (status == Z_ERRNO) throw run_failure({path_}, "cannot read it to its end", "Check the disk.");
    throw bad_input({path_}, status == Z_BUF_ERROR ? "the gzip data is cut off" : "the gzip data is damaged",
                    "Copy or download the file again.");
  }

 private:
  fs::path path_;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
};

void expect_searchable(std::string_view start, const fs::path& file) {
  constexpr auto kPacked = std::to_array<std::pair<std::string_view, const char*>>({
      {"\x28\xB5\x2F\xFD", "Zstandard"},
      {"\xFD\x37zXZ", "xz"},
      {"BZh", "bzip2"},
      {"\x04\x22\x4D\x18", "LZ4"},
      {"PK\x03\x04", "zip"},
      {"7z\xBC\xAF", "7-Zip"},
      {"\x1F\x8B", "gzip twice"},
  });
  if (start.starts_with("version https://git-lfs"))
    throw bad_input({file}, "this is a Git LFS pointer, not the data", "Run `git lfs pull` to fetch it.");
  for (const auto& [magic, name] : kPacked) {
    if (start.starts_with(magic))
      throw bad_input({file}, fmt::format("it is packed with {}, which cannot be searched", name),
                      "Unpack it, or pipe its text to --corpus /dev/stdin.");
  }
}

void collect(const fs::path& path, std::set<fs::path>& seen, std::vector<fs::path>& files) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (failure) throw bad_input({path}, "cannot read it: " + failure.message(), "Check the path.");
  // A pipe has no such name, and a link may lead back.
  if (const fs::path real = fs::canonical(path, failure); !failure && !seen.insert(real).second) return;
  if (!is_directory(status)) {
    // Now, and not hours into a search. A pipe can be read only once.
    if (is_regular_file(status)) expect_searchable(Source(path).read(32), path);
    files.push_back(path);
    return;
  }
  const std::set<fs::path> entries(fs::directory_iterator(path, failure), fs::directory_iterator{});
  if (failure) throw bad_input({path}, "cannot list it: " + failure.message(), "Check its permissions.");
  for (const fs::path& entry : entries) {
    if (!entry.filename().string().starts_with('.') && !is_other(fs::status(entry, failure)))
      collect(entry, seen, files);
  }
}

void stream_parquet(const fs::path& file, const std::function<void(std::string_view)>& take) {
  const MappedFile mapped(file);
  size_t held = 0;
  const std::string_view bytes(reinterpret_cast<const char*>(mapped.bytes().data()), mapped.bytes().size());
  read_parquet_lines(bytes, file, [&](std::string_view text) {
    take(text);
    if (held += text.size(); held < kBytesBetweenReleases) return;
    mapped.release_pages();
    held = 0;
  });
}

}  // namespace

std::vector<fs::path> corpus_files(const std::vector<std::string>& paths) {
  std::set<fs::path> seen;
  std::vector<fs::path> files;
  for (const std::string& path : paths) collect(path, seen, files);
  if (files.empty()) throw bad_input({join(paths, ", ")}, "there are no files here", "Check the path.");
  return files;
}

void stream_text(const fs::path& file, const std::function<void(std::string_view)>& take) {
  Source source(file);
  std::string block = source.read(kBlockBytes);
  expect_searchable(block, file);
  if (block.starts_with("PAR1\x15")) return stream_parquet(file, take);
  // Each block of UTF-16 gets the mark that tells its order.
  std::string mark = block.substr(0, 2);
  if (mark != "\xFF\xFE"sv && mark != "\xFE\xFF"sv) mark.clear();
  for (block.erase(0, mark.size()); !block.empty(); block = source.read(kBlockBytes)) {
    if (!mark.empty()) block = decode_text(block.insert(0, mark), file);
    take(block);
  }
}

}  // namespace assay
