// A file is a header, the factors, the scales, the zero points, the codes (two a byte in int4), and the
// SHA-256 of all that.
#include "engine/quantize/stored_codes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/digest.h"
#include "base/error.h"
#include "base/files.h"

namespace assay {
namespace {

constexpr size_t kDigestLength = 64;

struct Header {
  uint32_t factors = 0;
  uint32_t rotated = 0;
  float static_scale = 0;
};

template <class T>
void append(std::string& bytes, std::span<const T> values) {
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

class Reader {
 public:
  explicit Reader(const std::filesystem::path& file) : file_(file), content_(read_file(file)) {}

  template <class T>
  void fill(std::span<T> values) {
    if (values.size_bytes() > content_.size() - done_)
      throw run_failure({file_}, "this file has changed in the cache", "Repeat the command.");
    std::copy_n(content_.data() + done_, values.size_bytes(), reinterpret_cast<char*>(values.data()));
    done_ += values.size_bytes();
  }

 private:
  std::string file_;
  std::string content_;
  size_t done_ = 0;
};

QuantizedMatrix read_codes(const std::filesystem::path& file, QuantizedMatrix matrix) {
  Reader reader(file);
  Header header;
  reader.fill(std::span(&header, 1));
  matrix.staging = {0, std::vector<float>(header.factors), header.rotated != 0, header.static_scale};
  reader.fill<float>(matrix.staging.factors);
  reader.fill<float>(matrix.scales);
  reader.fill<uint8_t>(matrix.zeros);
  const bool is_packed = matrix.scheme.code == Code::int4;
  const size_t stored = matrix.codes.size() / (is_packed ? 2 : 1);
  reader.fill(std::span(matrix.codes).first(stored));
  for (size_t i = 0; is_packed && i < stored; ++i) {
    matrix.codes[stored + i] = matrix.codes[i] >> 4;
    matrix.codes[i] &= 15;
  }
  return matrix;
}

template <class T>
void keep_rows(std::vector<T>& table, size_t rows, const std::vector<Slice>& kept) {
  const size_t width = table.size() / rows;
  std::vector<T> narrowed;
  for (const Slice slice : kept) {
    const T* first = table.data() + slice.first * width;
    narrowed.insert(narrowed.end(), first, first + slice.count * width);
  }
  table = std::move(narrowed);
}

}  // namespace

std::filesystem::path codes_file(const std::filesystem::path& folder, size_t layer, size_t index) {
  return folder / fmt::format("{}-{}.codes", layer, index);
}

void store_codes(const std::filesystem::path& file, const QuantizedMatrix& matrix) {
  const Staging& staging = matrix.staging;
  const Header header{static_cast<uint32_t>(staging.factors.size()), staging.rotated ? 1U : 0U,
                      staging.static_scale};
  std::vector<uint8_t> codes = matrix.codes;
  if (matrix.scheme.code == Code::int4) {
    const size_t half = codes.size() / 2;
    for (size_t i = 0; i < half; ++i) codes[i] |= codes[half + i] << 4;
    codes.resize(half);
  }
  std::string bytes;
  append(bytes, std::span(&header, 1));
  append<float>(bytes, staging.factors);
  append<float>(bytes, matrix.scales);
  append<uint8_t>(bytes, matrix.zeros);
  append<uint8_t>(bytes, codes);
  write_file_atomically(file, bytes + sha256(bytes));
}

bool holds_codes(const std::filesystem::path& file) {
  if (std::error_code absent; !is_regular_file(file, absent)) return false;
  const std::string bytes = read_file(file);
  return bytes.size() > kDigestLength &&
         bytes.ends_with(sha256(std::string_view(bytes).substr(0, bytes.size() - kDigestLength)));
}

Narrowing stored_narrowing(const std::filesystem::path& file, const MatrixSource& source,
                           const Scheme& scheme) {
  const auto make = [file, scheme, shape = MatrixSource{source.parts}](Slice rows, ThreadPool& /*pool*/) {
    QuantizedMatrix matrix = read_codes(file, blank_matrix(scheme, shape.outputs(), shape.inputs()));
    std::vector<Slice> kept;
    for (size_t first = 0; const TensorView& part : shape.parts) {
      kept.push_back({first + rows.first, std::min(rows.count, part.rows - rows.first)});
      first += part.rows;
    }
    keep_rows(matrix.codes, matrix.outputs, kept);
    keep_rows(matrix.scales, matrix.outputs, kept);
    keep_rows(matrix.zeros, matrix.outputs, kept);
    matrix.outputs = matrix.codes.size() / matrix.inputs;
    return matrix;
  };
  return {scheme, make, {0, source.outputs()}, {0, source.inputs()}};
}

}  // namespace assay
