// Rotary positions, the cache write and attention together, against their slow twins.
#include "engine/cuda/kernels/plan.h"
#include "tests/engine/cuda/emulated_gpu.h"
#include "tests/engine/cuda/workbench.h"

namespace assay::testing {
namespace {

// A random tree whose keys and values are in the cache, on the device and on the host.
class CachedTree {
 public:
  CachedTree(const Architecture& model, Element precision, int32_t trunk, std::optional<Code> code)
      : model_(model),
        code_(code),
        bench_(model, {.precision = precision, .batch_tokens = kSlots, .cache = code}, sequence_of(1)),
        tree_(RandomInputs(trunk).tree(trunk)),
        twin_(bench_.random.attention(model.attention, tree_)),
        cache_(bench_->make_cache(kSlots)) {
    twin_.rule = model.scores;
    twin_.causal = model.causal;
    write_every_key();
    bench_.begin(tree_);
    queries_ = bench_.noise(model.attention.query_width(), 4);
    for (size_t row = 0; row < rows(); ++row)
      rotate(queries_[row], tree_.rows[row].position, twin_.queries[row]);
  }

  size_t rows() const { return tree_.rows.size(); }
  cpu::slow::Doubles expected(size_t row) const { return cpu::slow::attend(twin_, row); }

  // As a step of those rows alone.
  std::vector<float> attend(size_t first, size_t count) {
    Step step = tree_;
    step.rows.assign(&tree_.rows[first], &tree_.rows[first] + count);
    bench_.begin(step);
    Filled out = bench_.blank(queries_.width);
    const Filled queries = bench_.filled({queries_[first].data(), count * out.width}, out.width);
    bench_->attend(*queries.rows, *cache_, model_.scores, *out.rows);
    return bench_.read(out).values;
  }

 private:
  static constexpr size_t kSlots = 1021;

  void write_every_key() {
    Step step = tree_;
    step.rows.clear();
    for (int32_t index = 0; const Span& span : step.spans) {
      for (int32_t key = 0; key < span.key_count; ++key)
        step.rows.push_back({0, span.first_position + key, index, step.key_slots[span.first_key + key]});
      ++index;
    }
    bench_.begin(step);
    const AttentionShape& shape = model_.attention;
    const Filled written = bench_.noise(2 * shape.key_width());
    bench_->write_cache(*written.rows, *cache_);
    for (size_t row = 0; row < step.rows.size(); ++row) {
      const StepRow& token = step.rows[row];
      for (size_t head = 0; head < shape.kv_heads; ++head) {
        const auto key = written[row].subspan(head * shape.head_size, shape.head_size);
        rotate(key, token.position, twin_.cache.key(head, token.slot));
        std::copy_n(key.data() + shape.key_width(), key.size(), twin_.cache.value(head, token.slot));
        if (!code_) continue;
        for (float* numbers : {twin_.cache.key(head, token.slot), twin_.cache.value(head, token.slot)})
          cpu::slow::round_to_codes(*code_, {numbers, key.size()});
      }
    }
  }

  void rotate(std::span<const float> heads, int32_t position, float* out) const {
    std::ranges::copy(heads, out);
    if (!model_.rope) return;
    std::vector<float> turn(model_.rope->width());
    model_.rope->turn_at(position, false, turn);
    for (size_t first = 0; first < heads.size(); first += model_.attention.head_size)
      std::ranges::copy(cpu::slow::rotate(turn, heads.subspan(first, turn.size())), out + first);
  }

  Architecture model_;
  std::optional<Code> code_;
  Workbench bench_;
  Step tree_;
  cpu::AttentionProblem twin_;
  std::unique_ptr<KvCache> cache_;
  Filled queries_;
};

class CudaAttention : public InEachPrecision {
 protected:
  static Architecture model_of(const AttentionShape& shape) {
    return {
        .window = 1024, .attention = shape, .scores = {1 / std::sqrt(static_cast<float>(shape.head_size))}};
  }

  void check(const Architecture& model, int32_t trunk, std::optional<Code> code = {}) const {
    SCOPED_TRACE("heads of " + std::to_string(model.attention.head_size) + ", trunk of " +
                 std::to_string(trunk));
    CachedTree tree(model, GetParam(), trunk, code);
    const std::vector<float> all = tree.attend(0, tree.rows());
    const size_t width = model.attention.query_width();
    // Values are below 1. Rotated queries and keys, weights and the result are each rounded once.
    const double tolerance = 3 * rounding + 2e-6;
    for (size_t row = 0; row < tree.rows(); ++row)
      ASSERT_TRUE(near(std::span(all).subspan(row * width), tree.expected(row), 0, tolerance))
          << "row " << row;
    // Steps this small have their keys split among blocks, as in decoding.
    for (size_t first = 8, count = 1; first + count <= tree.rows(); first += count + 13, count += 2) {
      const std::vector<float> few = tree.attend(first, count);
      ASSERT_TRUE(std::equal(few.begin(), few.end(), &all[first * width])) << "from row " << first;
    }
  }
};

INSTANTIATE_IN_EACH_PRECISION(CudaAttention);

TEST_P(CudaAttention, HasEveryHeadSizeWithRotaryPositions) {
  for (const size_t size : cuda::kHeadSizes) {
    Architecture model = model_of({2, 1, size});
    Rope& rope = model.rope.emplace(Rope{.magnitude = 0.9F});
    for (size_t pair = 0; pair < size / 2; ++pair)
      rope.frequencies.push_back(1 / static_cast<float>(1 + pair * pair));
    check(model, 70);
  }
}

TEST_P(CudaAttention, ReadsEveryHeadSizeFromACodedCache) {
  for (size_t turn = static_cast<size_t>(GetParam()); const size_t size : cuda::kHeadSizes) {
    // With three KV heads, the values' scales begin in the middle of 16 bytes.
    Architecture model = model_of(size == 32 ? AttentionShape{4, 3, size, 2, 1} : AttentionShape{2, 1, size});
    if (size != 64) model.rope = Rope{std::vector(size / 2, 0.37F)};
    check(model, size == 64 ? 260 : 30, turn++ % 2 == 0 ? Code::int8 : Code::fp8);
  }
}

TEST_P(CudaAttention, RotatesOnlyTheStartOfAHead) {
  Architecture model = model_of({2, 2, 32});
  model.rope = Rope{std::vector(12, 0.37F), 0.9F};
  check(model, 20);
  check(model, 20, Code::int8);
  model.rope->frequencies.resize(8);  // whole packs
  check(model, 20, Code::int8);
}

TEST_P(CudaAttention, ForksAtTheBordersOfPagesTilesAndChunks) {
  for (const int32_t trunk : {1, 16, 63, 64, 65, 250, 256, 257, 515}) check(model_of({1, 1, 32}), trunk);
}

TEST_P(CudaAttention, GroupsHeadsEvenlyOrAsAShardCutsThem) {
  for (const AttentionShape& shape :
       {AttentionShape{9, 3, 32}, {7, 1, 32}, {4, 3, 32, 2, 1}, {2, 1, 32, 64, 40}})
    check(model_of(shape), 30);
}

TEST_P(CudaAttention, HonoursWindowsSoftCapsAndTwoWayAttention) {
  for (const bool causal : {true, false}) {
    for (const int32_t window : {1, 11, 300}) {
      Architecture model = model_of({2, 2, 32});
      model.causal = causal;
      model.scores = {model.scores.scale, window == 11 ? 1.5F : 0, window};
      check(model, 330);
    }
  }
}

}  // namespace
}  // namespace assay::testing
