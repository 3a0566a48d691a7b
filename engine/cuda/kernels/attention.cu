// Flash attention over the paged cache. A block takes the queries of a few tokens that read one KV head, and
// walks their runs of keys tile by tile, so a prefix that they share is read once for them all.
#include <climits>
#include <numeric>
#include <utility>

#include "engine/cuda/kernels/coded_tiles.cuh"
#include "engine/cuda/kernels/running_softmax.cuh"
#include "engine/cuda/kernels/tile_products.cuh"

namespace assay::cuda {
namespace {

constexpr int kThreads = kQueriesPerBlock / kQueriesPerWarp * kWarp;

struct KeyTile {
  int position = 0;
  int keys = 0;  // 0 after the last
  const int32_t* slots = nullptr;
  uint64_t rows = 0;
};

// The tiles of a block's runs that lie between two positions.
template <int kKeys>
struct TileWalk {
  const KeyRun* run;
  const KeyRun* end;
  const int32_t* slots;
  int low;
  int high;
  int position = 0;

  ASSAY_DEVICE KeyTile next() {
    for (; run != end; ++run, position = 0) {
      const int first = max(position, max(run->first_position, low));
      const int keys = min(kKeys, min(run->end_position, high) - first);
      if (keys <= 0) continue;
      position = first + kKeys;
      return {first, keys, slots + run->first_slot + (first - run->first_position), run->rows};
    }
    return {};
  }
};

// One of a block's places for a query. With uneven shards or too few rows, some stay empty.
struct Query {
  bool present;
  int member;  // its row in the block
  int head;
};

ASSAY_DEVICE float* partial_of(const AttentionProblem& problem, int row, int head, int split) {
  const size_t index = (row * problem.shape.heads + head) * problem.splits + split;
  return problem.partials + index * (problem.shape.head_size + kPartialExtra);
}

template <class T, int kSize, bool kCoded>
class BlockAttention {
 public:
  // Two sets of outputs must fit in the registers, so two blocks share a head of 256.
  static constexpr int kOutputs = kSize > 128 ? 128 : kSize;
  static constexpr int kParts = kSize / kOutputs;
  // Few enough for any card's shared memory.
  static constexpr int kKeys = std::is_same_v<T, float> ? 16 : kKeysPerTile;

  struct Shared {
    SharedRow<T, kSize> queries[kQueriesPerBlock];
    SharedRow<T, kSize> keys[kKeys];
    SharedRow<T, kOutputs> values[kKeys];
  };

  ASSAY_DEVICE BlockAttention(const AttentionProblem& problem, const QueryBlock& block)
      : problem_(problem), block_(block), shared_(*shared_memory<Shared>()) {}

  ASSAY_DEVICE void run() {
    TileWalk<kKeys> walk = start_walk();
    KeyTile tile = walk.next();
    load_queries();
    load_keys(tile);
    // Values arrive while the keys are used, and the next keys while the values are.
    while (tile.keys > 0) {
      await_copies();
      if constexpr (kCoded) coded_keys().widen(problem_.cache.code);
      sync_block();
      load_values(tile);
      float scores[kKeys / 8][4] = {};
      if (warp_has_queries())
        add_scores<T, kSize, kKeys>(scores, shared_.queries + first_query(), shared_.keys);

      await_copies();
      if constexpr (kCoded) coded_values().widen(problem_.cache.code);
      sync_block();
      const KeyTile next = walk.next();
      load_keys(next);
      if (warp_has_queries()) {
        weigh(scores, tile);
        add_values<T, kOutputs, kKeys>(state_.chunk, scores, shared_.values);
      }
      tile = next;
    }
    await_copies();
    ASSAY_UNROLL
    for (int half = 0; half < 2; ++half) finish(half);
  }

 private:
  static constexpr int kPiece = 16 / sizeof(T);

  ASSAY_DEVICE static int kv_head() { return block_index().y / kParts; }
  ASSAY_DEVICE static int first_output() { return block_index().y % kParts * kOutputs; }
  ASSAY_DEVICE static int first_query() { return thread_index() / kWarp * kQueriesPerWarp; }
  ASSAY_DEVICE static int own_column() { return thread_index() % 4 * 2; }
  ASSAY_DEVICE int group() const { return static_cast<int>(problem_.shape.group); }
  ASSAY_DEVICE int kv_heads() const { return static_cast<int>(problem_.shape.kv_heads); }
  ASSAY_DEVICE bool warp_has_queries() const { return first_query() < block_.rows * group(); }

  ASSAY_DEVICE Query query_at(int place) const {
    const int member = place / group();
    const int head = kv_head() * group() + place % group() - static_cast<int>(problem_.shape.skipped);
    return {member < block_.rows && head >= 0 && head < static_cast<int>(problem_.shape.heads), member, head};
  }

  ASSAY_DEVICE Query own_query(int half) const {
    return query_at(first_query() + thread_index() % kWarp / 4 + 8 * half);
  }

  ASSAY_DEVICE TileWalk<kKeys> start_walk() const {
    const int chunk = block_index().z * kKeysPerChunk;
    const int earliest = max(chunk, block_.least_position - problem_.rule.window + 1);
    return {problem_.runs + block_.first_run, problem_.runs + block_.end_run, problem_.slots,
            earliest / kKeys * kKeys, problem_.splits > 0 ? chunk + kKeysPerChunk : INT_MAX};
  }

  // Also notes which keys this lane's two queries may see.
  ASSAY_DEVICE void load_queries() {
    for (int piece = thread_index(); piece < kQueriesPerBlock * kSize / kPiece; piece += kThreads) {
      const int place = piece / (kSize / kPiece);
      const int column = piece % (kSize / kPiece) * kPiece;
      const Query query = query_at(place);
      const T* from = row_of<T>(problem_.queries, block_.first_row);
      if (query.present) from += query.member * problem_.queries.stride + query.head * kSize + column;
      copy_async(&shared_.queries[place][column], from, query.present);
    }
    ASSAY_UNROLL
    for (int half = 0; half < 2; ++half) {
      const Query query = own_query(half);
      const PlannedRow& row = problem_.rows[block_.first_row + (query.present ? query.member : 0)];
      member_[half] = query.member;
      first_key_[half] = row.position - problem_.rule.window + 1;
      last_key_[half] = query.present ? min(row.last_key, row.position + problem_.rule.window - 1) : -1;
    }
  }

  // A few threads share each key, so that a thread has few slots to look up and few addresses to hold. Keys
  // beyond the tile's last are zeroed: stale memory might hold a NaN, which a weight of 0 would not hide.
  template <int kWidth>
  ASSAY_DEVICE void load_tile(SharedRow<T, kWidth>* to, const KeyTile& tile, int first_column) const {
    constexpr int kSharers = std::gcd(kWidth / kPiece, 8);
    static_assert(kKeys * kSharers % kThreads == 0);
    const int own = thread_index() % kSharers * kPiece;
    ASSAY_UNROLL
    for (int first = 0; first < kKeys; first += kThreads / kSharers) {
      const int key = first + thread_index() / kSharers;
      const T* from =
          row_of<T>(problem_.cache.rows, tile.slots[min(key, tile.keys - 1)]) + first_column + own;
      ASSAY_UNROLL
      for (int column = 0; column < kWidth; column += kSharers * kPiece)
        copy_async(&to[key][own + column], from + column, key < tile.keys);
    }
  }

  ASSAY_DEVICE CodedTile<T, kSize, kKeys, kThreads> coded_keys() const {
    return {shared_.keys, 2 * kv_heads() * kSize / 4 + kv_head()};
  }

  ASSAY_DEVICE CodedTile<T, kOutputs, kKeys, kThreads> coded_values() const {
    return {shared_.values, coded_keys().scale + kv_heads()};
  }

  ASSAY_DEVICE void load_keys(const KeyTile& tile) const {
    if (tile.keys == 0) return;
    if constexpr (kCoded) {
      coded_keys().start_copies(problem_.cache.rows, tile.slots, tile.keys, kv_head() * kSize);
    } else {
      load_tile<kSize>(shared_.keys, tile, kv_head() * kSize);
    }
  }

  ASSAY_DEVICE void load_values(const KeyTile& tile) const {
    const int first_column = (kv_heads() + kv_head()) * kSize + first_output();
    if constexpr (kCoded) {
      coded_values().start_copies(problem_.cache.rows, tile.slots, tile.keys, first_column);
    } else {
      load_tile<kOutputs>(shared_.values, tile, first_column);
    }
  }

  ASSAY_DEVICE void weigh(float (&scores)[kKeys / 8][4], const KeyTile& tile) {
    const AttentionRule& rule = problem_.rule;
    if (rule.cap > 0) {
      ASSAY_UNROLL
      for (auto& eight : scores) {
        ASSAY_UNROLL
        for (float& score : eight) score = tanhf(score * (rule.scale / rule.cap));
      }
    }
    const float scale = (rule.cap > 0 ? rule.cap : rule.scale) * kLog2e;
    ASSAY_UNROLL
    for (int half = 0; half < 2; ++half) {
      const bool on_path = (tile.rows >> member_[half] & 1) != 0;
      if (tile.position % kKeysPerChunk == 0) state_.end_chunk(half, on_path);
      const int first = first_key_[half] - tile.position - own_column();
      const int last = on_path ? last_key_[half] - tile.position - own_column() : -1;
      ASSAY_UNROLL
      for (int n = 0; n < kKeys / 8; ++n) {
        ASSAY_UNROLL
        for (int i = 0; i < 2; ++i) {
          float& score = scores[n][2 * half + i];
          score = n * 8 + i >= first && n * 8 + i <= last ? score * scale : -kInfinity;
        }
      }
      state_.weigh(scores, half);
    }
  }

  ASSAY_DEVICE void finish(int half) {
    state_.end_chunk(half, true);
    const Query query = own_query(half);
    if (!query.present) return;
    const int row = block_.first_row + query.member;
    const Mass& mass = state_.total_mass[half];
    if (problem_.splits == 0)
      return write(half, 1 / mass.sum, row_of<T>(problem_.out, row) + query.head * kSize);
    float* partial = partial_of(problem_, row, query.head, block_index().z);
    write(half, 1, partial);
    if (first_output() + own_column() > 0) return;
    partial[kSize] = mass.largest;
    partial[kSize + 1] = mass.sum;
  }

  template <class Out>
  ASSAY_DEVICE void write(int half, float factor, Out* head) const {
    struct alignas(2 * sizeof(Out)) Pair {
      Out first;
      Out second;
    };
    ASSAY_UNROLL
    for (int n = 0; n < kOutputs / 8; ++n) {
      *reinterpret_cast<Pair*>(head + first_output() + n * 8 + own_column()) = {
          static_cast<Out>(state_.total[n][2 * half] * factor),
          static_cast<Out>(state_.total[n][2 * half + 1] * factor)};
    }
  }

  const AttentionProblem& problem_;
  const QueryBlock& block_;
  Shared& shared_;
  RunningSoftmax<kOutputs> state_;
  int member_[2];
  int first_key_[2];
  int last_key_[2];
};

// Left to itself, ptxas spills a few registers of the coded form to fit one more block.
template <class T, int kSize, bool kCoded>
ASSAY_KERNEL(kThreads, kCoded ? 1 : 0)
void attention_kernel(AttentionProblem problem) {
  // Later blocks have more keys, so they start first.
  const QueryBlock block = problem.blocks[problem.block_count - 1 - block_index().x];
  if (block_index().z * kKeysPerChunk <= block.last_key)
    BlockAttention<T, kSize, kCoded>(problem, block).run();
}

// A block for each row and head, and a thread for each dimension.
template <class T>
ASSAY_KERNEL(kMostRowThreads)
void merge_kernel(AttentionProblem problem) {
  const int row = block_index().x;
  const int head = block_index().y;
  Mass mass;
  float total = 0;
  for (int split = 0; split <= problem.rows[row].last_key / kKeysPerChunk; ++split) {
    const float* partial = partial_of(problem, row, head, split);
    total =
        fold(mass, {partial[thread_count()], partial[thread_count() + 1]})(total, partial[thread_index()]);
  }
  row_of<T>(problem.out, row)[head * thread_count() + thread_index()] =
      static_cast<T>(total * (1 / mass.sum));
}

template <class T, int kSize>
void attend_if_size(const AttentionProblem& problem, cudaStream_t stream) {
  using Block = BlockAttention<T, kSize, false>;
  const AttentionShape& shape = problem.shape;
  if (shape.head_size != kSize) return;
  const dim3 blocks(problem.block_count, shape.kv_heads * Block::kParts, std::max(problem.splits, 1));
  launch("attending",
         problem.cache.is_coded ? attention_kernel<T, kSize, true> : attention_kernel<T, kSize, false>,
         {blocks, kThreads, sizeof(typename Block::Shared), stream}, problem);
  if (problem.splits == 0) return;
  launch("attending", merge_kernel<T>, {dim3(problem.queries.count, shape.heads), kSize, 0, stream}, problem);
}

template <class T, size_t... kIndex>
void attend_any_size(const AttentionProblem& problem, cudaStream_t stream,
                     std::index_sequence<kIndex...> /*sizes*/) {
  (attend_if_size<T, kHeadSizes[kIndex]>(problem, stream), ...);
}

}  // namespace

void attend(const AttentionProblem& problem, cudaStream_t stream) {
  with_type(problem.out.element, [&](auto type) {
    attend_any_size<decltype(type)>(problem, stream, std::make_index_sequence<kHeadSizes.size()>());
  });
}

}  // namespace assay::cuda
