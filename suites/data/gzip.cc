#include "suites/data/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <new>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace assay {
namespace {

constexpr int kGzipWrapper = 16;  // what zlib adds to the window's size to mean gzip

// Text packs about 5 to 1, and logs 30 to 1. A file that was made to fill the memory packs 1,000 to 1.
constexpr size_t kMostRatio = 200;
constexpr size_t kAlwaysAllowed = size_t{256} << 20;

// Appends the first member's content, and returns what follows that member.
std::string_view inflate_member(std::string_view bytes, std::string& content, size_t most,
                                const std::string& file) {
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);

  std::array<char, 65536> block;
  int status = Z_OK;
  while (status == Z_OK) {
    const size_t offered = std::min<size_t>(bytes.size(), std::numeric_limits<uInt>::max());
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(offered);
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = inflate(&stream, Z_NO_FLUSH);
    bytes.remove_prefix(offered - stream.avail_in);
    const size_t made = block.size() - stream.avail_out;
    if (content.size() + made > most) {
      throw bad_input(
          {file},
          "it unpacks to more than the limit of " + with_commas(static_cast<int64_t>(most)) + " bytes",
          "If it is the file you meant, unpack it, and split it if it then has over 2 GiB.");
    }
    content.append(block.data(), made);
  }
  if (status == Z_STREAM_END) return bytes;
  throw bad_input({file}, status == Z_BUF_ERROR ? "the gzip data is cut off" : "the gzip data is damaged",
                  "Copy or download the file again.");
}

}  // namespace

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

std::string gunzip(std::string_view bytes, const std::string& file) {
  const size_t most = std::clamp(kMostRatio * bytes.size(), kAlwaysAllowed, kMostInputBytes);
  std::string content;
  // Zeros after the last member are padding, which gzip itself allows.
  while (bytes.find_first_not_of('\0') != std::string_view::npos) {
    bytes = inflate_member(bytes, content, most, file);
  }
  return content;
}

}  // namespace assay
