// Kernels that stream over rows, a pack to a thread.
#include "engine/cuda/kernels/common.cuh"

namespace assay::cuda {
namespace {

ASSAY_DEVICE int first_column() { return thread_index() * kPack; }
ASSAY_DEVICE int column_step() { return thread_count() * kPack; }

Launch over(const DeviceRows& rows, cudaStream_t stream, size_t shared_bytes = 0) {
  return block_per_row(rows.count, rows.stride / kPack, stream, shared_bytes);
}

template <class T>
ASSAY_KERNEL(kMostRowThreads)
void embed_kernel(const PlannedRow* rows, DeviceRows tokens, int first_token, float scale,
                  DeviceRows positions, DeviceRows out) {
  const int row = block_index().x;
  const int token = rows[row].token - first_token;
  for (int column = first_column(); column < out.stride; column += column_step()) {
    Floats sum = token >= 0 && token < tokens.count ? load(row_of<T>(tokens, token) + column) : Floats{};
    ASSAY_UNROLL
    for (float& value : sum.at) value *= scale;
    if (positions.data != nullptr) add_to(sum, load(row_of<T>(positions, rows[row].position) + column));
    store(sum, row_of<T>(out, row) + column);
  }
}

template <class T>
ASSAY_KERNEL(kMostRowThreads)
void gather_kernel(const int32_t* indices, DeviceRows from, DeviceRows to) {
  const int row = block_index().x;
  for (int column = first_column(); column < to.stride; column += column_step()) {
    store(load(row_of<T>(from, indices[row]) + column), row_of<T>(to, row) + column);
  }
}

// A thread comes back only to the packs that it wrote itself, so the passes need no barrier but their sums'.
template <class T>
ASSAY_KERNEL(kMostRowThreads)
void normalize_kernel(DeviceRows update, DeviceRows residual, DeviceNorm norm, DeviceRows out) {
  const int row = block_index().x;
  T* stream = row_of<T>(residual, row);
  const auto width = static_cast<float>(out.width);
  for (int column = first_column(); update.data != nullptr && column < out.stride; column += column_step()) {
    Floats sum = load(stream + column);
    add_to(sum, load(row_of<T>(update, row) + column));
    store(sum, stream + column);
  }

  float mean = 0;
  if (norm.kind == NormKind::layer) {
    for (int column = first_column(); column < out.stride; column += column_step()) {
      const Floats x = load(stream + column);
      ASSAY_UNROLL
      for (const float value : x.at) mean += value;
    }
    mean = reduce_block(mean, Sum(), 0) / width;
  }

  float squares = 0;
  for (int column = first_column(); column < out.stride; column += column_step()) {
    const Floats x = load(stream + column);
    ASSAY_UNROLL
    for (int i = 0; i < kPack; ++i) {
      if (column + i < out.width) squares = fmaf(x.at[i] - mean, x.at[i] - mean, squares);
    }
  }
  const float shrink = 1 / sqrtf(reduce_block(squares, Sum(), 1) / width + norm.epsilon);

  for (int column = first_column(); column < out.stride; column += column_step()) {
    Floats x = load(stream + column);
    const Floats scale = load(norm.scale + column);
    const Floats bias = load(norm.bias + column);
    ASSAY_UNROLL
    for (int i = 0; i < kPack; ++i) x.at[i] = fmaf((x.at[i] - mean) * shrink, scale.at[i], bias.at[i]);
    store(x, row_of<T>(out, row) + column);
  }
}

// A warp for each head, which is at most a pack for each lane.
template <class T>
ASSAY_KERNEL(kMostRowThreads)
void normalize_heads_kernel(DeviceRows rows, int heads, int head_size, DeviceNorm norm) {
  const int column = thread_index() % kWarp * kPack;
  for (int head = thread_index() / kWarp; head < heads; head += thread_count() / kWarp) {
    T* own = row_of<T>(rows, block_index().x) + head * head_size + column;
    Floats x = column < head_size ? load(own) : Floats{};
    float squares = 0;
    ASSAY_UNROLL
    for (const float value : x.at) squares = fmaf(value, value, squares);
    const float shrink =
        1 / sqrtf(reduce_lanes<kWarp>(squares, Sum()) / static_cast<float>(head_size) + norm.epsilon);
    if (column >= head_size) continue;
    const Floats scale = load(norm.scale + column);
    ASSAY_UNROLL
    for (int i = 0; i < kPack; ++i) x.at[i] = x.at[i] * shrink * scale.at[i];
    store(x, own);
  }
}

ASSAY_DEVICE float activation_of(Activation activation, float x) {
  if (activation == Activation::gelu_erf) return 0.5F * x * (1 + erff(x * 0.70710678F));
  // GELU's tanh form is a SiLU with another argument, since (1 + tanh(u)) / 2 is sigmoid(2u).
  constexpr float kLinear = 1.59576912F;  // 2 sqrt(2 / pi)
  const float z = activation == Activation::silu ? x : x * fmaf(x * x, kLinear * 0.044715F, kLinear);
  return x / (1 + expf(-z));
}

// The second half of a gated row starts on a pack only if the width is a multiple of one.
template <class T>
ASSAY_DEVICE Floats load_up(const T* row, int column, int width) {
  if (width % kPack == 0) return load(row + width + column);
  Floats up{};
  ASSAY_UNROLL
  for (int i = 0; i < kPack; ++i) {
    if (column + i < width) up.at[i] = static_cast<float>(row[width + column + i]);
  }
  return up;
}

template <class T>
ASSAY_KERNEL(kStreamThreads)
void activate_kernel(Activation activation, bool gated, DeviceRows in, DeviceRows out) {
  const int column = (block_index().y * kStreamThreads + thread_index()) * kPack;
  if (column >= out.stride) return;
  const T* row = row_of<T>(in, block_index().x);
  Floats x = load(row + column);
  const Floats up = gated ? load_up(row, column, out.width) : Floats{};
  ASSAY_UNROLL
  for (int i = 0; i < kPack; ++i) x.at[i] = activation_of(activation, x.at[i]) * (gated ? up.at[i] : 1);
  store(x, row_of<T>(out, block_index().x) + column);
}

template <class T>
ASSAY_KERNEL(kStreamThreads)
void add_parts_kernel(const T* parts, int count, size_t packs, T* out) {
  const size_t pack = static_cast<size_t>(block_index().x) * kStreamThreads + thread_index();
  if (pack >= packs) return;
  Floats sum = load(parts + pack * kPack);
  for (int part = 1; part < count; ++part) add_to(sum, load(parts + (part * packs + pack) * kPack));
  store(sum, out + pack * kPack);
}

}  // namespace

void embed(const PlannedRow* rows, const DeviceRows& tokens, int first_token, float scale,
           const DeviceRows& positions, const DeviceRows& out, cudaStream_t stream) {
  with_type(out.element, [&](auto type) {
    launch("embedding", embed_kernel<decltype(type)>, over(out, stream), rows, tokens, first_token, scale,
           positions, out);
  });
}

void gather(const int32_t* indices, const DeviceRows& from, const DeviceRows& to, cudaStream_t stream) {
  with_type(to.element, [&](auto type) {
    launch("gathering rows", gather_kernel<decltype(type)>, over(to, stream), indices, from, to);
  });
}

void add_and_normalize(const DeviceRows& update, const DeviceRows& residual, const DeviceNorm& norm,
                       const DeviceRows& out, cudaStream_t stream) {
  with_type(out.element, [&](auto type) {
    launch("normalizing", normalize_kernel<decltype(type)>, over(out, stream, 2 * kReductionBytes), update,
           residual, norm, out);
  });
}

void normalize_heads(const DeviceRows& rows, int heads, int head_size, const DeviceNorm& norm,
                     cudaStream_t stream) {
  const Launch how = block_per_row(rows.count, heads * kWarp, stream);
  with_type(rows.element, [&](auto type) {
    launch("normalizing heads", normalize_heads_kernel<decltype(type)>, how, rows, heads, head_size, norm);
  });
}

void activate(Activation activation, bool gated, const DeviceRows& in, const DeviceRows& out,
              cudaStream_t stream) {
  const Launch how = blocks_along_rows(out, stream);
  with_type(out.element, [&](auto type) {
    launch("activating", activate_kernel<decltype(type)>, how, activation, gated, in, out);
  });
}

void add_parts(Element element, const void* parts, int count, size_t packs, void* out, cudaStream_t stream) {
  const Launch how{dim3(divide_up(packs, kStreamThreads)), kStreamThreads, 0, stream};
  with_type(element, [&](auto type) {
    using T = decltype(type);
    launch("adding up ranks", add_parts_kernel<T>, how, static_cast<const T*>(parts), count, packs,
           static_cast<T*>(out));
  });
}

}  // namespace assay::cuda
