#include "suites/data/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <new>

#include "base/error.h"

namespace assay {
namespace {

constexpr int kGzipWrapper = 16;  // what zlib adds to the window's size to mean gzip

// Appends the first member's content, and returns what follows that member.
std::string_view inflate_member(std::string_view bytes, std::string& content, const std::string& file) {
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
    content.append(block.data(), block.size() - stream.avail_out);
  }
  if (status == Z_STREAM_END) return bytes;
  throw bad_input({file}, status == Z_BUF_ERROR ? "the gzip data is cut off" : "the gzip data is damaged",
                  "Copy or download the file again.");
}

}  // namespace

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

std::string gunzip(std::string_view bytes, const std::string& file) {
  std::string content;
  // Zeros after the last member are padding, which gzip itself allows.
  while (bytes.find_first_not_of('\0') != std::string_view::npos) {
    bytes = inflate_member(bytes, content, file);
  }
  return content;
}

}  // namespace assay
