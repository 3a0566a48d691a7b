// What comes before a quantized product, and after an 8-bit one.
#include "engine/cuda/kernels/codes.cuh"

namespace assay::cuda {
namespace {

constexpr int kLanesPerRun = kRotationRun / kPack;

// Zeros lie on both sides of the row.
template <class T>
ASSAY_DEVICE Floats load_anywhere(const T* row, int column, int width) {
  if (column % kPack == 0) return column >= 0 && column < width ? load(row + column) : Floats{};
  Floats values{};
  ASSAY_UNROLL
  for (int i = 0; i < kPack; ++i) {
    if (column + i >= 0 && column + i < width) values.at[i] = static_cast<float>(row[column + i]);
  }
  return values;
}

// The butterflies of `rotate_runs`, in its order: within a pack, and then among the lanes that hold the run.
ASSAY_DEVICE void rotate_run(Floats& x) {
  ASSAY_UNROLL
  for (int distance = 1; distance < kPack; distance *= 2) {
    const Floats before = x;
    ASSAY_UNROLL
    for (int i = 0; i < kPack; ++i)
      x.at[i] = before.at[i ^ distance] + ((i & distance) == 0 ? before.at[i] : -before.at[i]);
  }
  const int lane = thread_index() % kWarp;
  ASSAY_UNROLL
  for (int distance = 1; distance < kLanesPerRun; distance *= 2) {
    ASSAY_UNROLL
    for (float& own : x.at) own = from_lane(own, lane ^ distance) + ((lane & distance) == 0 ? own : -own);
  }
  ASSAY_UNROLL
  for (float& value : x.at) value *= 0.125F;
}

// Calls the action with each of this thread's packs of the block's staged row, and its column.
template <class T, class Action>
ASSAY_DEVICE void for_each_staged(const DeviceRows& in, const DeviceStaging& staging, int width,
                                  Action action) {
  const T* row = row_of<T>(in, block_index().x);
  // Lanes beyond the end stay in the loop, since a shuffle needs them all.
  for (int first = 0; first < width; first += thread_count() * kPack) {
    const int column = first + thread_index() * kPack;
    Floats x = load_anywhere(row, column - staging.lead, in.width);
    if (staging.factors != nullptr && column < width) {
      const Floats factors = load(staging.factors + column);
      ASSAY_UNROLL
      for (int i = 0; i < kPack; ++i) x.at[i] *= factors.at[i];
    }
    if (staging.rotated) rotate_run(x);
    if (column < width) action(x, column);
  }
}

template <class T>
ASSAY_KERNEL(kMostRowThreads)
void stage_kernel(DeviceRows in, DeviceStaging staging, DeviceRows out) {
  for_each_staged<T>(in, staging, out.stride, [&](const Floats& x, int column) {
    if (out.element == Element::f32) return store(x, row_of<float>(out, block_index().x) + column);
    store(x, row_of<T>(out, block_index().x) + column);
  });
}

// The row is staged twice, for its scale and for its codes: the widest would not fit in shared memory.
template <class T>
ASSAY_KERNEL(kMostRowThreads)
void code_kernel(DeviceRows in, DeviceStaging staging, Code code, Operand out, float* scales) {
  float largest = 0;
  for_each_staged<T>(in, staging, out.stride,
                     [&](const Floats& x, int /*column*/) { largest = fmaxf(largest, largest_size(x)); });
  const float scale = scale_for(code, reduce_block(largest, Largest(), 0), staging.static_scale);
  if (thread_index() == 0) scales[block_index().x] = scale;

  const int64_t start = static_cast<int64_t>(block_index().x) * out.stride;
  for_each_staged<T>(in, staging, out.stride, [&](const Floats& x, int column) {
    const Codes codes = encode(code, x, scale);
    if (out.type == CUDA_R_16BF)
      return store(decode(code, codes, 1), static_cast<__nv_bfloat16*>(out.data) + start + column);
    static_cast<Codes*>(out.data)[(start + column) / kPack] = codes;
  });
}

// A warp takes a run at a time. Runs are whole packs if columns are counted from the start of the first.
template <class T>
ASSAY_KERNEL(kMostRowThreads)
void code_inputs_kernel(DeviceRows in, Code code, int run, int lead, float static_scale, DeviceRows out) {
  const T* row = row_of<T>(in, block_index().x);
  const int lane = thread_index() % kWarp;
  for (int first = thread_index() / kWarp * run - lead; first < in.width;
       first += thread_count() / kWarp * run) {
    float largest = 0;
    for (int column = first + lane * kPack; column < first + run; column += kWarp * kPack)
      largest = fmaxf(largest, largest_size(load_anywhere(row, column, in.width)));
    const float scale = scale_for(code, reduce_lanes<kWarp>(largest, Largest()), static_scale);
    for (int column = first + lane * kPack; column < first + run; column += kWarp * kPack) {
      const Floats x = decode(code, encode(code, load_anywhere(row, column, in.width), scale), scale);
      ASSAY_UNROLL
      for (int i = 0; i < kPack; ++i) {
        if (column + i >= 0 && column + i < in.width)
          row_of<T>(out, block_index().x)[column + i] = static_cast<T>(x.at[i]);
      }
    }
  }
}

template <class Sum, class T>
ASSAY_KERNEL(kStreamThreads)
void scale_kernel(Operand sums, Rescaling by, DeviceRows out) {
  const int row = block_index().x;
  const int column = (block_index().y * kStreamThreads + thread_index()) * kPack;
  if (column >= out.stride) return;
  Floats y = load(static_cast<const Sum*>(sums.data) + static_cast<int64_t>(row) * sums.stride + column);
  const Floats scales = load(by.output_scales + column);
  const Floats bias = load(by.bias + column);
  ASSAY_UNROLL
  for (int i = 0; i < kPack; ++i) y.at[i] = fmaf(y.at[i], by.row_scales[row] * scales.at[i], bias.at[i]);
  store(y, row_of<T>(out, row) + column);
}

}  // namespace

void stage_rows(const DeviceRows& in, const DeviceStaging& staging, const DeviceRows& out,
                cudaStream_t stream) {
  const Launch how = block_per_row(in.count, out.stride / kPack, stream);
  with_type(in.element,
            [&](auto type) { launch("staging rows", stage_kernel<decltype(type)>, how, in, staging, out); });
}

void code_rows(const DeviceRows& in, const DeviceStaging& staging, Code code, const Operand& out,
               float* scales, cudaStream_t stream) {
  const Launch how = block_per_row(in.count, out.stride / kPack, stream, kReductionBytes);
  with_type(in.element, [&](auto type) {
    launch("coding rows", code_kernel<decltype(type)>, how, in, staging, code, out, scales);
  });
}

void code_inputs(const DeviceRows& in, const InputCoding& coding, const DeviceRows& out,
                 cudaStream_t stream) {
  const int run = coding.run == 0 ? in.stride : static_cast<int>(coding.run);
  const auto lead = static_cast<int>(coding.lead);
  const Launch how =
      block_per_row(in.count, static_cast<int>(divide_up(lead + in.width, run)) * kWarp, stream);
  with_type(in.element, [&](auto type) {
    launch("coding inputs", code_inputs_kernel<decltype(type)>, how, in, coding.code, run, lead,
           coding.static_scale, out);
  });
}

void scale_sums(const Operand& sums, const Rescaling& by, const DeviceRows& out, cudaStream_t stream) {
  with_type(out.element, [&](auto type) {
    using T = decltype(type);
    launch("scaling sums", sums.type == CUDA_R_32I ? scale_kernel<int32_t, T> : scale_kernel<float, T>,
           blocks_along_rows(out, stream), sums, by, out);
  });
}

}  // namespace assay::cuda
