#include "engine/cuda/uploader.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>

#include "base/error.h"

namespace assay::cuda {
namespace {

template <class T>
void convert_row(const TensorView& from, size_t row, std::byte* to) {
  std::vector<float> floats(from.columns);
  from.read_row(row, floats.data());
  for (size_t i = 0; i < from.columns; ++i) reinterpret_cast<T*>(to)[i] = static_cast<T>(floats[i]);
}

void write_row(const TensorView& from, size_t row, Element element, std::byte* to) {
  if (from.encoded == nullptr && from.element == element && from.column_stride == 1) {
    std::memcpy(to, from.address(row, 0), from.columns * size_of(element));
    return;
  }
  switch (element) {
    case Element::f32: return convert_row<float>(from, row, to);
    case Element::bf16: return convert_row<__nv_bfloat16>(from, row, to);
    case Element::f16: return convert_row<__half>(from, row, to);
  }
}

}  // namespace

void Uploader::send(const std::vector<TensorView>& parts, const DeviceRows& to) {
  int done = 0;
  for (const TensorView& part : parts) {
    send_rows(part.rows, to.row_bytes(), to.slice(done, 0).data,
              [&](size_t row, std::byte* bytes) { write_row(part, row, to.element, bytes); });
    done += static_cast<int>(part.rows);
  }
  const DeviceRows rest = to.slice(done, to.count - done);
  zero(rest.data, rest.bytes(), stream_);
}

void Uploader::send_rows(size_t rows, size_t row_bytes, void* to, const Filler& fill) {
  const size_t slab_rows = kSlabBytes / row_bytes;
  if (slab_rows == 0)
    throw bad_input({"--model"}, "its matrices are too wide for a GPU", "Use --device cpu.");
  for (size_t first = 0; first < rows; first += slab_rows) {
    const size_t count = std::min(slab_rows, rows - first);
    Slab& slab = slabs_[turn_++ % slabs_.size()];
    check(cudaEventSynchronize(slab.copied.get()), "copying weights");
    pool_.for_each(count, [&](size_t row, size_t /*worker*/) {
      std::byte* bytes = slab.bytes.get() + row * row_bytes;
      std::memset(bytes, 0, row_bytes);
      fill(first + row, bytes);
    });
    copy(static_cast<std::byte*>(to) + first * row_bytes, slab.bytes.get(), count * row_bytes, stream_);
    record(slab.copied, stream_);
  }
}

OwnedRows Uploader::send_vector(const std::vector<float>& values, Element element) {
  OwnedRows row(element, 1, values.size(), stream_);
  send({view_of(values, values.size())}, row);
  return row;
}

}  // namespace assay::cuda
