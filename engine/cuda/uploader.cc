#include "engine/cuda/uploader.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>

#include "base/error.h"

namespace assay::cuda {
namespace {

template <class T>
void convert_row(const TensorView& from, size_t row, std::byte* to) {
  for (size_t i = 0; i < from.columns; ++i) reinterpret_cast<T*>(to)[i] = static_cast<T>(from.at(row, i));
}

void write_row(const TensorView& from, size_t row, const DeviceRows& form, std::byte* to) {
  const size_t bytes = from.columns * size_of(form.element);
  std::memset(to + bytes, 0, form.row_bytes() - bytes);
  if (from.element == form.element && from.column_stride == 1) {
    std::memcpy(to, from.address(row, 0), bytes);
    return;
  }
  switch (form.element) {
    case Element::f32: return convert_row<float>(from, row, to);
    case Element::bf16: return convert_row<__nv_bfloat16>(from, row, to);
    case Element::f16: return convert_row<__half>(from, row, to);
  }
}

}  // namespace

void Uploader::send(const std::vector<TensorView>& parts, const DeviceRows& to) {
  const size_t slab_rows = kSlabBytes / to.row_bytes();
  if (slab_rows == 0)
    throw bad_input({"--model"}, "its matrices are too wide for a GPU", "Use --device cpu.");
  int done = 0;
  for (const TensorView& part : parts) {
    for (size_t first = 0; first < part.rows; first += slab_rows) {
      const auto rows = static_cast<int>(std::min(slab_rows, part.rows - first));
      send_slab(part.slice_rows(first, rows), to.slice(done, rows));
      done += rows;
    }
  }
  const DeviceRows rest = to.slice(done, to.count - done);
  zero(rest.data, rest.bytes(), stream_);
}

void Uploader::send_slab(const TensorView& from, const DeviceRows& to) {
  Slab& slab = slabs_[turn_++ % slabs_.size()];
  check(cudaEventSynchronize(slab.copied.get()), "copying weights");
  pool_.for_each(from.rows, [&](size_t row, size_t /*worker*/) {
    write_row(from, row, to, slab.bytes.get() + row * to.row_bytes());
  });
  copy(to.data, slab.bytes.get(), to.bytes(), stream_);
  record(slab.copied, stream_);
}

OwnedRows Uploader::send_vector(const std::vector<float>& values, Element element) {
  OwnedRows row(element, 1, values.size(), stream_);
  send({view_of(values, values.size())}, row);
  return row;
}

}  // namespace assay::cuda
