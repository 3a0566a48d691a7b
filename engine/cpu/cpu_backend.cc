#include "engine/cpu/cpu_backend.h"

#include <algorithm>
#include <map>
#include <utility>
#include <variant>

#include "engine/cpu/distances.h"
#include "engine/cpu/draw.h"

namespace assay::cpu {
namespace {

// Logits are made for this many rows at a time: the fewest that keep the matrix product busy.
constexpr size_t kLogitRows = 96;
constexpr size_t kDrawsAtOnce = 16;
// Enough rows to be worth handing to another thread.
constexpr size_t kRowsPerTask = 16;

// The cosines and sines of one rope for each row of a step, which all its layers use.
struct Turns {
  Rope rope;
  std::vector<float> values;

  std::span<float> of(size_t row) { return std::span(values).subspan(row * rope.width(), rope.width()); }
};

struct LayerCache {
  KvLayer entries;
  Turns* turns = nullptr;
};

struct Product {
  std::variant<PackedMatrix, PackedCodes> weights;
  std::optional<InputCoding> input_coding;
};

using HeldMatrix = Held<Matrix, Product>;
using HeldNorm = Held<Norm, NormWeights>;
using HeldCache = Held<KvCache, LayerCache>;
using HeldDistances = Held<Distances, PackedDistances>;
using HeldRows = Held<Activations, Rows>;

const Product& open(const Matrix& matrix) { return static_cast<const HeldMatrix&>(matrix).content; }
const PackedMatrix& open_table(const Matrix& matrix) { return std::get<PackedMatrix>(open(matrix).weights); }
const NormWeights& open(const Norm& norm) { return static_cast<const HeldNorm&>(norm).content; }
const LayerCache& open(const KvCache& cache) { return static_cast<const HeldCache&>(cache).content; }

class CpuBackend final : public Backend {
 public:
  CpuBackend(const Architecture& architecture, const Setup& setup)
      : architecture_(architecture),
        kernels_(setup.kernels),
        batch_tokens_(setup.batch_tokens),
        seat_(setup.seat),
        precision_(setup.precision),
        cache_code_(setup.cache),
        pool_(setup.threads),
        logits_(allocate_rows(dense_, kLogitRows, architecture.vocabulary)),
        whole_logits_(allocate_rows(sparse_, kDrawsAtOnce, architecture.whole_vocabulary())) {
    for (const Rope& rope : architecture.ropes()) turns_.push_back({rope});
  }

  std::unique_ptr<Matrix> load(const MatrixSource& source, MatrixUse /*use*/) override {
    if (source.input_coding && !coded_inputs_.contains(source.inputs()))
      coded_inputs_[source.inputs()] = allocate_rows(dense_, batch_tokens_, source.inputs());
    Product product{.input_coding = source.input_coding};
    if (source.narrowing) {
      product.weights =
          pack(source.narrowing->produce(pool_), source.biases, kernels_.panel_width, dense_, pool_);
    } else {
      product.weights = pack(source, kernels_.panel_width, dense_, pool_, precision_);
    }
    return std::make_unique<HeldMatrix>(std::move(product));
  }

  std::unique_ptr<Norm> load(const NormSource& source) override {
    const size_t padded = round_up(source.scale.rows, kRowPadding);
    return std::make_unique<HeldNorm>(
        NormWeights{architecture_.norm, architecture_.norm_epsilon, architecture_.scales_of(source, padded),
                    source.bias ? widen({*source.bias}, padded) : std::vector<float>(padded)});
  }

  std::unique_ptr<Distances> load(const DistanceSource& source) override {
    return std::make_unique<HeldDistances>(pack(source, shape(), kernels_.panel_width, dense_, pool_));
  }

  std::unique_ptr<KvCache> make_cache(size_t slots, LayerType type) override {
    KvLayer cache{.slots = slots, .head_size = shape().head_size, .code = cache_code_};
    // Codes are read a vector at a time.
    const size_t floats = slots * shape().kv_heads * cache.entry_size + kRowPadding;
    cache.keys = sparse_.allocate<float>(floats);
    cache.values = sparse_.allocate<float>(floats);
    return std::make_unique<HeldCache>(
        LayerCache{cache, turns_.empty() ? nullptr : &turns_[architecture_.rope_index(type)]});
  }

  std::unique_ptr<Activations> make_activations(size_t width) override {
    return std::make_unique<HeldRows>(allocate_rows(dense_, batch_tokens_, width));
  }

  void begin(const Step& step) override {
    step_ = &step;
    rows_ = step.rows;
    for (Turns& turns : turns_) {
      turns.values.resize(rows_.size() * turns.rope.width());
      for_each_row(
          [&](size_t row) { turns.rope.turn_at(rows_[row].position, rows_[row].long_rope, turns.of(row)); });
    }
  }

  ShardResult finish() override { return std::exchange(result_, {}); }

  void keep_scored_rows(Activations& residual, Activations& normed) override {
    // The scored rows ascend, so moving each one up overwrites none that is still needed.
    for (size_t to = 0; to < step_->scored_rows.size(); ++to) {
      const auto from = static_cast<size_t>(step_->scored_rows[to]);
      if (from == to) continue;
      rows_[to] = rows_[from];
      for (Turns& turns : turns_) std::ranges::copy(turns.of(from), turns.of(to).begin());
      for (const Rows& rows : {rows_of(residual), rows_of(normed)})
        std::copy_n(rows[from], rows.width, rows[to]);
    }
    rows_.resize(step_->scored_rows.size());
  }

  void embed(const Matrix& tokens, const Matrix* positions, Activations& out) override {
    const Rows embedded = rows_of(out);
    const float scale = architecture_.embedding_scale_in(precision_);
    for_each_row([&](size_t row) {
      const auto add = [&](const TensorView& entry, float factor) {
        for (size_t i = 0; i < embedded.width; ++i) embedded[row][i] += entry.at(i) * factor;
      };
      std::fill_n(embedded[row], embedded.width, 0.0F);
      if (const auto token = own_index(rows_[row].token)) add(open_table(tokens).row(*token), scale);
      if (positions != nullptr) add(open_table(*positions).row(rows_[row].position), 1);
      round(embedded, row);
    });
  }

  void add_and_normalize(const Activations* update, Activations& residual, const Norm& norm,
                         Activations& out) override {
    const Rows stream = rows_of(residual);
    for_each_row([&](size_t row) {
      if (update != nullptr) kernels_.add(rows_of(*update)[row], stream[row], stream.width);
      round(stream, row);
      kernels_.normalize(stream[row], open(norm), rows_of(out)[row], stream.width);
      round(rows_of(out), row);
    });
  }

  void normalize_heads(Activations& rows, size_t heads, const Norm& norm) override {
    const size_t size = shape().head_size;
    for_each_row([&](size_t row) {
      // The kernel writes whole vectors, which would run into the next head.
      thread_local std::vector<float> normed;
      normed.resize(round_up(size, kRowPadding));
      for (size_t head = 0; head < heads; ++head) {
        kernels_.normalize(rows_of(rows)[row] + head * size, open(norm), normed.data(), size);
        std::copy_n(normed.data(), size, rows_of(rows)[row] + head * size);
      }
      round(rows_of(rows), row);
    });
  }

  void multiply(const Activations& in, const Matrix& matrix, Activations& out) override {
    multiply(rows_of(in), matrix, rows_of(out));
    round(rows_of(out));
  }

  void activate(const Activations& in, Activations& out) override {
    for_each_row([&](size_t row) {
      const float* gate = rows_of(in)[row];
      const float* up = architecture_.gated ? gate + architecture_.mlp : nullptr;
      kernels_.activate(architecture_.activation, gate, up, rows_of(out)[row], architecture_.mlp);
      round(rows_of(out), row);
    });
  }

  void all_reduce(Activations& rows) override {
    if (seat_.ranks == 1) return;
    sum_over_ranks(rows_of(rows));
    round(rows_of(rows));
  }

  void write_cache(Activations& keys_values, KvCache& cache) override {
    const size_t size = shape().head_size;
    for_each_row([&](size_t row) {
      float* keys = rows_of(keys_values)[row];
      const float* values = keys + shape().key_width();
      rotate_heads(open(cache).turns, row, keys, shape().kv_heads);
      round(rows_of(keys_values), row);
      for (size_t head = 0; head < shape().kv_heads; ++head) {
        store_head(keys + head * size, open(cache).entries.key(head, rows_[row].slot));
        store_head(values + head * size, open(cache).entries.value(head, rows_[row].slot));
      }
    });
  }

  void attend(Activations& queries, const KvCache& cache, const AttentionRule& rule,
              Activations& out) override {
    for_each_row([&](size_t row) {
      rotate_heads(open(cache).turns, row, rows_of(queries)[row], shape().heads);
      round(rows_of(queries), row);
    });
    kernels_.attend(problem_of(queries, cache, rule), rows_of(out), pool_);
    round(rows_of(out));
  }

  void attend_by_distance(const Activations& queries, const KvCache& cache, const Distances& distances,
                          Activations& out) override {
    cpu::attend_by_distance(problem_of(queries, cache, architecture_.scores),
                            static_cast<const HeldDistances&>(distances).content, kernels_, rows_of(out),
                            pool_);
    round(rows_of(out));
  }

  void predict(const Activations& normed, const Matrix& head) override {
    result_ = {std::vector<Softmax>(rows_.size()), std::vector<float>(step_->targets.size())};
    for (size_t first = 0; first < rows_.size(); first += kLogitRows) {
      const size_t count = std::min(kLogitRows, rows_.size() - first);
      multiply(rows_of(normed).slice(first, count), head, logits_);
      pool_.for_each(count, [&](size_t i, size_t /*worker*/) { read_logits(logits_[i], first + i); });
      draw(draws_after(step_->draws, first, count), first);
      show_logits(first, count);
    }
  }

  void write(std::span<const float> values, Activations& rows) override {
    const Rows to = rows_of(rows);
    for (size_t row = 0; row < to.count; ++row) std::copy_n(&values[row * to.width], to.width, to[row]);
    round(to);
  }

  std::vector<float> read(const Activations& rows) override {
    const Rows from = rows_of(rows);
    std::vector<float> values;
    for (size_t row = 0; row < from.count; ++row)
      values.insert(values.end(), from[row], from[row] + from.width);
    return values;
  }

 private:
  const AttentionShape& shape() const { return architecture_.attention; }

  Rows rows_of(const Activations& activations) const {
    return static_cast<const HeldRows&>(activations).content.slice(0, rows_.size());
  }

  AttentionProblem problem_of(const Activations& queries, const KvCache& cache,
                              const AttentionRule& rule) const {
    return {shape(),
            rule,
            rows_of(queries),
            rows_,
            step_->spans,
            step_->key_slots,
            open(cache).entries,
            architecture_.causal};
  }

  template <class Action>
  void for_each_row(const Action& action, size_t rows) {
    pool_.for_each(divide_up(rows, kRowsPerTask), [&](size_t task, size_t /*worker*/) {
      const size_t end = std::min(rows, (task + 1) * kRowsPerTask);
      for (size_t row = task * kRowsPerTask; row < end; ++row) action(row);
    });
  }

  template <class Action>
  void for_each_row(const Action& action) {
    for_each_row(action, rows_.size());
  }

  void multiply(const Rows& given, const Matrix& matrix, const Rows& out) {
    const auto& [weights, input_coding] = open(matrix);
    const Rows in = input_coding ? coded(given, *input_coding) : given;
    if (const auto* codes = std::get_if<PackedCodes>(&weights))
      return kernels_.multiply_codes(in, *codes, out, pool_);
    kernels_.multiply(in, std::get<PackedMatrix>(weights), out, pool_);
  }

  Rows coded(const Rows& in, const InputCoding& coding) {
    const Rows out = coded_inputs_.at(in.width).slice(0, in.count);
    const auto code = [&](size_t row) {
      kernels_.code_inputs(coding, in[row], in.width, out[row]);
      round(out, row);
    };
    for_each_row(code, in.count);
    return out;
  }

  // Wherever a GPU would store an activation.
  void round(const Rows& rows, size_t row) const {
    if (precision_ != Element::f32) kernels_.round(precision_, rows[row], rows.width);
  }

  void round(const Rows& rows) {
    if (precision_ != Element::f32) for_each_row([&](size_t row) { round(rows, row); });
  }

  void store_head(const float* head, float* entry) const {
    if (cache_code_) {
      entry[0] = kernels_.encode(*cache_code_, head, shape().head_size, KvLayer::codes_of(entry));
    } else {
      std::copy_n(head, shape().head_size, entry);
    }
  }

  // Each rank adds up a share of the rows for all.
  void sum_over_ranks(const Rows& own) {
    if (seat_.ranks == 1) return;
    const std::vector<float*> parts = seat_.rendezvous->share(seat_.rank, own.data);
    const auto add_up = [&](size_t row) {
      if (row * seat_.ranks / own.count != seat_.rank) return;
      const size_t offset = row * own.stride;
      for (float* part : std::span(parts).subspan(1))
        kernels_.add(part + offset, parts[0] + offset, own.width);
      for (float* part : std::span(parts).subspan(1))
        std::copy_n(parts[0] + offset, own.width, part + offset);
    };
    for_each_row(add_up, own.count);
    seat_.rendezvous->meet(seat_.rank);
  }

  void rotate_heads(Turns* turns, size_t row, float* heads, size_t count) const {
    if (turns == nullptr) return;
    for (size_t head = 0; head < count; ++head)
      kernels_.rotate(turns->of(row), heads + head * shape().head_size);
  }

  // Where a token stands in this shard's part of the vocabulary, if it is there.
  std::optional<size_t> own_index(Token token) const {
    const size_t index = token - architecture_.first_token;
    return index < architecture_.vocabulary ? std::optional(index) : std::nullopt;
  }

  void read_logits(float* logits, size_t row) {
    if (architecture_.logit_cap > 0) kernels_.cap(architecture_.logit_cap, logits, logits_.width);
    result_.softmaxes[row] = kernels_.softmax(logits, logits_.width);
    result_.softmaxes[row].likeliest += static_cast<Token>(architecture_.first_token);
    const std::vector<Target>& targets = step_->targets;
    auto target = std::ranges::lower_bound(targets, static_cast<int32_t>(row), {}, &Target::scored_row);
    for (; target != targets.end() && target->scored_row == static_cast<int32_t>(row); ++target) {
      if (const auto index = own_index(target->token))
        result_.target_logits[target - targets.begin()] = logits[*index];
    }
  }

  void show_logits(size_t first_row, size_t rows) {
    result_.logits.reserve(step_->shown_rows.size() * logits_.width);
    for (const int32_t shown : step_->shown_rows) {
      if (const size_t row = shown - first_row; row < rows)
        result_.logits.insert(result_.logits.end(), logits_[row], logits_[row] + logits_.width);
    }
  }

  // Each rank puts its logits in their place in a row of zeros, so that the sum is the whole row.
  void draw(std::span<const Draw> draws, size_t first_row) {
    while (!draws.empty()) {
      const Rows whole = whole_logits_.slice(0, std::min(kDrawsAtOnce, draws.size()));
      for (size_t i = 0; i < whole.count; ++i) {
        std::fill_n(whole[i], whole.width, 0.0F);
        std::copy_n(logits_[draws[i].scored_row - first_row], logits_.width,
                    whole[i] + architecture_.first_token);
      }
      sum_over_ranks(whole);
      const size_t done = result_.drawn.size();
      result_.drawn.resize(done + whole.count);
      pool_.for_each(whole.count, [&](size_t i, size_t /*worker*/) {
        result_.drawn[done + i] = draw_token(draws[i], {whole[i], whole.width});
      });
      draws = draws.subspan(whole.count);
    }
  }

  Architecture architecture_;
  Kernels kernels_;
  size_t batch_tokens_;
  Seat seat_;
  Element precision_;
  std::optional<Code> cache_code_;
  ThreadPool pool_;
  Arena dense_{Arena::Pages::huge};
  Arena sparse_{Arena::Pages::small};
  Rows logits_;
  Rows whole_logits_;
  std::map<size_t, Rows> coded_inputs_;  // by width

  const Step* step_ = nullptr;
  std::vector<StepRow> rows_;  // the step's, or only its scored ones
  std::vector<Turns> turns_;   // one for each rope
  ShardResult result_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const Architecture& architecture, const Setup& setup) {
  return std::make_unique<CpuBackend>(architecture, setup);
}

MemoryNeeds memory_needs(const Architecture& architecture, const std::vector<MatrixSource>& matrices,
                         const Setup& setup) {
  MemoryNeeds needs{.weights = architecture.distance_weights() * sizeof(float)};
  for (const MatrixSource& matrix : matrices) {
    const bool is_rounded = setup.precision != Element::f32 && !matrix.narrowing;
    needs.weights +=
        is_rounded ? matrix.outputs() * matrix.inputs() * size_of(setup.precision) : matrix.bytes();
  }
  needs.workspace =
      (setup.batch_tokens * architecture.activations_per_token() + kLogitRows * architecture.vocabulary) *
      sizeof(float);
  const KvLayer cache{.head_size = architecture.attention.head_size, .code = setup.cache};
  needs.per_cached_token =
      architecture.cached_per_token() / cache.head_size * cache.entry_size * sizeof(float);
  return needs;
}

}  // namespace assay::cpu
