#include "engine/cuda/cuda_backend.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <thread>
#include <utility>

#include "base/error.h"
#include "engine/cuda/device_step.h"
#include "engine/cuda/graphs.h"
#include "engine/cuda/nccl_collectives.h"
#include "engine/cuda/quantized_products.h"

namespace assay::cuda {
namespace {

// Logits are made for this many rows at a time: enough to keep the tensor cores busy.
constexpr size_t kLogitRows = 512;
constexpr size_t kDrawsAtOnce = 64;

struct DeviceMatrix {
  OwnedRows weights;
  OwnedRows bias;
  int outputs = 0;  // without the padding
  Product* product = nullptr;
  std::optional<QuantizedWeights> quantized;  // in place of all those
  std::optional<InputCoding> input_coding;
};

struct NormRows {
  OwnedRows scale;
  OwnedRows bias;
};

struct DistanceRows {
  Mirror<int32_t> buckets;
  size_t middle = 0;
  OwnedRows queries;
  OwnedRows keys;
};

// The cosines and sines of one rope for each row of a step, which all its layers use.
struct Turns {
  OwnedRows frequencies;
  float magnitude = 1;
  OwnedRows rows;
  bool are_known = false;
};

struct LayerCache {
  OwnedRows rows;
  Turns* turns = nullptr;
};

using HeldMatrix = Held<Matrix, DeviceMatrix>;
using HeldNorm = Held<Norm, NormRows>;
using HeldCache = Held<KvCache, LayerCache>;
using HeldDistances = Held<Distances, DistanceRows>;
using HeldRows = Held<Activations, OwnedRows>;

const DeviceMatrix& open(const Matrix& matrix) { return static_cast<const HeldMatrix&>(matrix).content; }
const NormRows& open(const Norm& norm) { return static_cast<const HeldNorm&>(norm).content; }
const LayerCache& open(const KvCache& cache) { return static_cast<const HeldCache&>(cache).content; }
const float* floats_of(const DeviceRows& rows) { return static_cast<const float*>(rows.data); }

size_t partial_bytes(const AttentionShape& shape) {
  return kMostPartials * shape.heads * (shape.head_size + kPartialExtra) * sizeof(float);
}

bool has_fp8(int gpu) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, gpu), "looking for GPUs");
  return properties.major * 10 + properties.minor >= kLeastFp8Capability;
}

// A slot of a coded cache, in floats.
size_t coded_width(const AttentionShape& shape) {
  return 2 * (shape.key_width() / sizeof(float) + shape.kv_heads);
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(const Architecture& architecture, const Setup& setup)
      : architecture_(architecture),
        precision_(setup.precision),
        cache_code_(setup.cache),
        most_rows_(setup.batch_tokens + AllReduce::spare_rows(setup.seat.ranks)),
        owned_stream_(open_stream(setup.gpu)),
        uploader_(setup.threads, stream_),
        quantized_(products_, uploader_, has_fp8(setup.gpu), stream_),
        step_(architecture, setup.batch_tokens, stream_),
        gathered_(precision_, most_rows_, architecture.hidden, stream_),
        logits_(Element::f32, std::min(kLogitRows, most_rows_), architecture.vocabulary, stream_),
        whole_logits_(Element::f32, kDrawsAtOnce + AllReduce::spare_rows(setup.seat.ranks),
                      architecture.whole_vocabulary(), stream_),
        partials_(allocate(partial_bytes(architecture.attention))) {
    for (const Rope& rope : architecture.ropes()) load_rope(rope);
    if (setup.seat.ranks == 1) return;
    all_reduce_.emplace(setup.nccl_id.empty() ? make_local_collectives(setup.seat, stream_)
                                              : make_nccl_collectives(setup, stream_),
                        setup.seat.ranks, std::max(gathered_.bytes(), whole_logits_.bytes()), stream_);
  }

  std::unique_ptr<Matrix> load(const MatrixSource& source, MatrixUse use) override {
    const TraceRange range("load");
    const bool is_head = use == MatrixUse::head;
    const Element output = is_head ? Element::f32 : precision_;
    if (source.input_coding)
      coded_inputs_.try_emplace(source.inputs(), precision_, most_rows_, source.inputs(), stream_);
    if (source.narrowing && use != MatrixUse::table) {
      graphs_.clear();
      return std::make_unique<HeldMatrix>(
          DeviceMatrix{.quantized = quantized_.load(source, output, is_head ? logits_.count : most_rows_),
                       .input_coding = source.input_coding});
    }
    DeviceMatrix matrix{.weights = {precision_, round_up(source.outputs(), kPack), source.inputs(), stream_},
                        .outputs = static_cast<int>(source.outputs()),
                        .input_coding = source.input_coding};
    if (!source.biases.empty())
      matrix.bias = uploader_.send_vector(widen(source.biases, source.outputs()), precision_);
    if (use != MatrixUse::table) {
      matrix.product = &products_.prepare(
          {matrix.weights.data, type_of(precision_), matrix.weights.count, matrix.weights.stride}, output,
          !source.biases.empty());
    }
    uploader_.send(source.parts, matrix.weights);
    return std::make_unique<HeldMatrix>(std::move(matrix));
  }

  std::unique_ptr<Norm> load(const NormSource& source) override {
    const size_t width = source.scale.rows;
    return std::make_unique<HeldNorm>(
        NormRows{uploader_.send_vector(architecture_.scales_of(source, width), Element::f32),
                 uploader_.send_vector(source.bias ? widen({*source.bias}, width) : std::vector<float>(width),
                                       Element::f32)});
  }

  std::unique_ptr<Distances> load(const DistanceSource& source) override {
    const auto send = [&](const std::vector<float>& vectors) {
      const TensorView view = view_of(vectors, architecture_.attention.query_width());
      OwnedRows rows(precision_, view.rows, view.columns, stream_);
      uploader_.send({view}, rows);
      return rows;
    };
    DistanceRows rows{Mirror<int32_t>(source.buckets.size()), source.buckets.size() / 2, send(source.queries),
                      send(source.keys)};
    rows.buckets.send(source.buckets, stream_);
    return std::make_unique<HeldDistances>(std::move(rows));
  }

  std::unique_ptr<KvCache> make_cache(size_t slots, LayerType type) override {
    const AttentionShape& shape = architecture_.attention;
    return std::make_unique<HeldCache>(
        LayerCache{cache_code_ ? OwnedRows(Element::f32, slots, coded_width(shape), stream_)
                               : OwnedRows(precision_, slots, 2 * shape.key_width(), stream_),
                   turns_.empty() ? nullptr : &turns_[architecture_.rope_index(type)]});
  }

  std::unique_ptr<Activations> make_activations(size_t width) override {
    return std::make_unique<HeldRows>(OwnedRows(precision_, most_rows_, width, stream_));
  }

  void begin(const Step& step) override {
    const TraceRange range("plan");
    if (step_.send(step)) graphs_.clear();
    work_on(step_.all());
  }

  void run(const std::function<void()>& pass) override {
    const TraceRange range("launch");
    if (!step_.is_one_token_step() || (all_reduce_ && !all_reduce_->collectives().can_be_captured()))
      return pass();
    graphs_.run({rows_->count, rows_->splits, step_.planned_draws().size()}, pass);
  }

  ShardResult finish() override {
    const TraceRange range("wait");
    step_.fetch_result();
    await_stream();
    return step_.result();
  }

  void keep_scored_rows(Activations& residual, Activations& normed) override {
    if (rows_ == &step_.scored()) return;
    work_on(step_.scored());
    // By way of a copy, since blocks run in no order and one could overwrite the row that another is to read.
    for (const DeviceRows& rows : {rows_of(residual), rows_of(normed)}) {
      gather(step_.scored_indices(), rows, gathered_.slice(0, rows.count), stream_);
      copy(rows.data, gathered_.data, rows.bytes(), stream_);
    }
  }

  void embed(const Matrix& tokens, const Matrix* positions, Activations& out) override {
    cuda::embed(rows_->rows.device(), open(tokens).weights.slice(0, open(tokens).outputs), first_token(),
                architecture_.embedding_scale_in(precision_),
                positions != nullptr ? DeviceRows(open(*positions).weights) : DeviceRows(), rows_of(out),
                stream_);
  }

  void add_and_normalize(const Activations* update, Activations& residual, const Norm& norm,
                         Activations& out) override {
    cuda::add_and_normalize(update != nullptr ? rows_of(*update) : DeviceRows(), rows_of(residual),
                            weights_of(norm), rows_of(out), stream_);
  }

  void normalize_heads(Activations& rows, size_t heads, const Norm& norm) override {
    cuda::normalize_heads(rows_of(rows), static_cast<int>(heads), head_size(), weights_of(norm), stream_);
  }

  void multiply(const Activations& in, const Matrix& matrix, Activations& out) override {
    multiply(rows_of(in), open(matrix), rows_of(out));
  }

  void activate(const Activations& in, Activations& out) override {
    cuda::activate(architecture_.activation, architecture_.gated, rows_of(in), rows_of(out), stream_);
  }

  void all_reduce(Activations& rows) override {
    if (all_reduce_) (*all_reduce_)(rows_of(rows));
  }

  void write_cache(Activations& keys_values, KvCache& cache) override {
    cuda::write_cache(rows_->rows.device(), turns_for(cache), rows_of(keys_values), head_size(),
                      rows_of(cache), stream_);
  }

  void attend(Activations& queries, const KvCache& cache, const AttentionRule& rule,
              Activations& out) override {
    rotate(turns_for(cache), rows_of(queries), head_size(), stream_);
    cuda::attend(problem_of(queries, cache, rule, out), stream_);
  }

  void attend_by_distance(const Activations& queries, const KvCache& cache, const Distances& distances,
                          Activations& out) override {
    const DistanceRows& rows = static_cast<const HeldDistances&>(distances).content;
    cuda::attend_by_distance(problem_of(queries, cache, architecture_.scores, out),
                             {rows.buckets.device() + rows.middle, rows.queries, rows.keys}, stream_);
  }

  void predict(const Activations& normed, const Matrix& head) override {
    for (int first = 0; first < rows_->count; first += logits_.count) {
      const DeviceRows logits = logits_.slice(0, std::min(logits_.count, rows_->count - first));
      multiply(rows_of(normed).slice(first, logits.count), open(head), logits);
      if (architecture_.logit_cap > 0) cap_logits(architecture_.logit_cap, logits, stream_);
      read_logits(rows_->rows.device() + first, logits, first_token(), step_.targets(),
                  step_.softmaxes() + first, step_.target_logits(), stream_);
      step_.fetch_shown(logits, first);
      draw(logits, first);
    }
  }

  void write(std::span<const float> values, Activations& rows) override {
    uploader_.send({view_of(values, rows_of(rows).width)}, rows_of(rows));
  }

  std::vector<float> read(const Activations& rows) override {
    const DeviceRows from = rows_of(rows);
    const PinnedBytes bytes = allocate_pinned(from.bytes());
    copy(bytes.get(), from.data, from.bytes(), stream_);
    await_stream();
    const TensorView view{
        .data = bytes.get(), .element = precision_, .row_stride = static_cast<size_t>(from.stride)};
    std::vector<float> values(static_cast<size_t>(from.count) * from.width);
    for (size_t i = 0; i < values.size(); ++i) values[i] = view.at(i / from.width, i % from.width);
    return values;
  }

 private:
  int first_token() const { return static_cast<int>(architecture_.first_token); }
  int head_size() const { return static_cast<int>(architecture_.attention.head_size); }

  DeviceNorm weights_of(const Norm& norm) const {
    return {architecture_.norm, architecture_.norm_epsilon, floats_of(open(norm).scale),
            floats_of(open(norm).bias)};
  }

  DeviceRows rows_of(const Activations& activations) const {
    return static_cast<const HeldRows&>(activations).content.slice(0, rows_->count);
  }

  DeviceCache rows_of(const KvCache& cache) const {
    return {open(cache).rows, cache_code_.has_value(), cache_code_.value_or(Code::int8)};
  }

  AttentionProblem problem_of(const Activations& queries, const KvCache& cache, const AttentionRule& rule,
                              const Activations& out) const {
    return {.shape = architecture_.attention,
            .rule = rule,
            .queries = rows_of(queries),
            .cache = rows_of(cache),
            .out = rows_of(out),
            .rows = rows_->rows.device(),
            .blocks = rows_->blocks.device(),
            .block_count = rows_->block_count,
            .runs = rows_->runs.device(),
            .slots = step_.slots(),
            .splits = rows_->splits,
            .partials = reinterpret_cast<float*>(partials_.get())};
  }

  void multiply(const DeviceRows& given, const DeviceMatrix& matrix, const DeviceRows& out) {
    const DeviceRows in = matrix.input_coding ? coded_inputs_.at(given.width).slice(0, given.count) : given;
    if (matrix.input_coding) code_inputs(given, *matrix.input_coding, in, stream_);
    if (matrix.quantized) return quantized_.multiply(in, *matrix.quantized, out);
    matrix.product->multiply(in.data, in.count, matrix.weights.data, matrix.bias.data, out.data);
  }

  void draw(const DeviceRows& logits, int first_row) {
    const std::span<const Draw> draws = draws_after(step_.planned_draws(), first_row, logits.count);
    for (size_t done = 0; done < draws.size(); done += kDrawsAtOnce) {
      const ptrdiff_t first = &draws[done] - step_.planned_draws().data();
      const DeviceRows whole =
          whole_logits_.slice(0, static_cast<int>(std::min(kDrawsAtOnce, draws.size() - done)));
      spread_logits(step_.draws() + first, logits, first_row, first_token(), whole, stream_);
      if (all_reduce_) (*all_reduce_)(whole);
      draw_tokens(step_.draws() + first, whole, step_.drawn() + first, stream_);
    }
  }

  void load_rope(const Rope& rope) {
    std::vector<float> both = rope.frequencies;
    both.insert(both.end(), rope.long_frequencies.begin(), rope.long_frequencies.end());
    turns_.push_back({uploader_.send_vector(both, Element::f32), rope.magnitude,
                      OwnedRows(Element::f32, most_rows_, rope.width(), stream_)});
  }

  void work_on(const DeviceStep::Rows& rows) {
    rows_ = &rows;
    for (Turns& turns : turns_) turns.are_known = false;
  }

  // Found on first use, so that a graph holds their kernel too.
  DeviceRows turns_for(const KvCache& cache) {
    Turns* turns = open(cache).turns;
    if (turns == nullptr) return {};
    const DeviceRows rows = turns->rows.slice(0, rows_->count);
    if (!std::exchange(turns->are_known, true))
      find_turns(rows_->rows.device(), {floats_of(turns->frequencies), turns->magnitude}, rows, stream_);
    return rows;
  }

  // By polling, since a collective with a dead peer never ends. A one-token step is over before the naps
  // begin.
  void await_stream() {
    using namespace std::chrono_literals;
    record(reached_, stream_);
    const auto start = std::chrono::steady_clock::now();
    cudaError_t status = cudaSuccess;
    while ((status = cudaEventQuery(reached_.get())) == cudaErrorNotReady) {
      const auto waited = std::chrono::steady_clock::now() - start;
      if (all_reduce_) all_reduce_->collectives().watch(waited);
      std::this_thread::sleep_for(waited > 30ms ? 100us : 0us);
    }
    check(status, "computing");
  }

  Architecture architecture_;
  Element precision_;
  std::optional<Code> cache_code_;
  size_t most_rows_;
  Stream owned_stream_;
  cudaStream_t stream_ = owned_stream_.get();
  Event reached_ = make_event();
  Uploader uploader_;
  Products products_{stream_};
  QuantizedProducts quantized_;
  DeviceStep step_;

  OwnedRows gathered_;
  OwnedRows logits_;
  OwnedRows whole_logits_;
  std::map<size_t, OwnedRows> coded_inputs_;  // by width
  DeviceBytes partials_;
  std::vector<Turns> turns_;  // one for each rope
  std::optional<AllReduce> all_reduce_;
  Graphs graphs_{stream_};  // after the communicator, which waits for the graphs that use it to be destroyed

  const DeviceStep::Rows* rows_ = nullptr;  // the step's, or only its scored ones
};

}  // namespace

std::unique_ptr<Backend> make_backend(const Architecture& architecture, const Setup& setup) {
  return std::make_unique<CudaBackend>(architecture, setup);
}

MemoryNeeds memory_needs(const Architecture& architecture, const std::vector<MatrixSource>& matrices,
                         const Setup& setup) {
  const AttentionShape& shape = architecture.attention;
  if (std::ranges::count(kHeadSizes, shape.head_size) == 0 || shape.group > kQueriesPerBlock) {
    throw bad_input(
        {"--device"},
        fmt::format(
            "this model has heads of size {} in groups of {}, and a GPU takes sizes {} in groups of up to {}",
            shape.head_size, shape.group, fmt::join(kHeadSizes, ", "), kQueriesPerBlock),
        "Use --device cpu.");
  }
  const size_t size = size_of(setup.precision);
  const bool fp8_is_native = has_fp8(setup.gpu);
  MemoryNeeds needs{.weights = architecture.distance_weights() * size,
                    .per_cached_token = setup.cache ? architecture.layers *
                                                          round_up(coded_width(shape), kPack) * sizeof(float)
                                                    : architecture.cached_per_token() * size};
  size_t staged_bytes = 0;
  size_t sum_bytes = 0;
  std::set<size_t> coded_widths;
  for (const MatrixSource& matrix : matrices) {
    if (matrix.input_coding) coded_widths.insert(matrix.inputs());
    if (!matrix.narrowing) {
      needs.weights += round_up(matrix.outputs(), kPack) * round_up(matrix.inputs(), kPack) * size;
      continue;
    }
    const QuantizedForm form(matrix, setup.precision, setup.batch_tokens, fp8_is_native);
    needs.weights += form.weight_bytes();
    staged_bytes = std::max(staged_bytes, form.staged_bytes());
    sum_bytes = std::max(sum_bytes, form.sum_bytes());
  }
  // Three more rows for gathering and for the all-reduce; the logits twice, for the trial of the head's
  // product.
  needs.workspace =
      setup.batch_tokens * (architecture.activations_per_token() + 3 * architecture.hidden) * size +
      (2 * kLogitRows * architecture.vocabulary + kDrawsAtOnce * architecture.whole_vocabulary()) *
          sizeof(float) +
      partial_bytes(shape) + kProductWorkspace + staged_bytes + sum_bytes;
  for (const size_t width : coded_widths) needs.workspace += setup.batch_tokens * width * size;
  return needs;
}

}  // namespace assay::cuda
