// Attention over the prefix tree. A tile of queries lies across the lanes, one (token, head) pair in each,
// and meets every key that any of them can see. So a shared prefix is read once for the whole tile, as a
// matrix product.
//
// No operation crosses lanes, a key that a query cannot see adds exactly zero, and the keys that it can see
// come in order of position. A query's result is therefore the same in any company.
#if defined(ASSAY_CPU_ATTENTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_CPU_ATTENTION_INL_H
#undef ASSAY_CPU_ATTENTION_INL_H
#else
#define ASSAY_CPU_ATTENTION_INL_H
#endif

#include <algorithm>
#include <array>
#include <vector>

#include "engine/cpu/coding-inl.h"
#include "engine/cpu/kernels.h"
#include "engine/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::cpu::HWY_NAMESPACE {

constexpr size_t kMostQueryVectors = 3;
constexpr size_t kMostQueries = kMostQueryVectors * kLanes;
// The weights and values of this many keys stay in L1 while every dimension of the output is summed.
constexpr size_t kKeysPerPass = 32;

// A span, and for each query the last position in it that the query may see: -1 if it is on another branch.
struct VisibleSpan {
  int32_t span;
  int32_t last_seen;  // by any query
  std::array<float, kMostQueries> last_position;
};

// One thread's working memory. It grows to the longest context and is then reused.
struct AttentionScratch {
  std::vector<VisibleSpan> visible;  // parents first
  std::vector<float*> values;
  std::vector<float> floats;
  std::vector<float> decoded;  // the keys or values in use, if the cache holds codes

  float* aligned_floats(size_t count) {
    if (floats.size() < count + kLanes) floats.resize(count + kLanes);
    const size_t misalignment = reinterpret_cast<uintptr_t>(floats.data()) / sizeof(float) % kLanes;
    return floats.data() + (kLanes - misalignment);
  }
};

// sums[i][query] += scalar(i, step) × columns[step][query], for each step in order. Both products are this.
template <size_t kHeight, size_t kVectors, class Scalar>
HWY_INLINE void accumulate(Vector (&sums)[kHeight][kVectors], const float* columns, size_t steps,
                           Scalar scalar) {
#pragma GCC unroll 4
  for (size_t step = 0; step < steps; ++step) {
    Vector column[kVectors];
    ASSAY_UNROLLED
    for (size_t v = 0; v < kVectors; ++v) column[v] = load(columns + (step * kVectors + v) * kLanes);
    ASSAY_UNROLLED
    for (size_t i = 0; i < kHeight; ++i) {
      const Vector factor = splat(scalar(i, step));
      ASSAY_UNROLLED
      for (size_t v = 0; v < kVectors; ++v) sums[i][v] = hn::MulAdd(factor, column[v], sums[i][v]);
    }
  }
}

template <size_t kHeight, size_t kVectors>
HWY_INLINE void soft_cap(Vector (&scores)[kHeight][kVectors], float cap) {
  ASSAY_UNROLLED
  for (size_t i = 0; i < kHeight * kVectors; ++i) {
    Vector& score = scores[i / kVectors][i % kVectors];
    score = soft_cap(score, cap);
  }
}

// Attention for up to kVectors × kLanes of the queries that read one KV head, counted token by token.
template <size_t kVectors>
class QueryTile {
 public:
  QueryTile(const AttentionProblem& problem, size_t kv_head, size_t first, size_t count,
            AttentionScratch& scratch)
      : problem_(problem),
        scratch_(scratch),
        kv_head_(kv_head),
        first_(first),
        count_(count),
        first_head_(problem.shape.first_reader(kv_head)),
        group_(problem.shape.first_reader(kv_head + 1) - first_head_),
        head_size_(problem.shape.head_size) {}

  void attend(const Rows& out) {
    const size_t keys = find_visible_spans();
    queries_ = scratch_.aligned_floats((2 * head_size_ + keys + kTileHeight) * kQueries);
    outputs_ = queries_ + head_size_ * kQueries;
    scores_ = outputs_ + head_size_ * kQueries;
    std::fill(queries_, scores_, 0.0F);
    largest_.fill(-kInfinity);
    if (problem_.cache.code) scratch_.decoded.resize(kKeysPerPass * round_up(head_size_, kLanes));

    for (size_t lane = 0; lane < count_; ++lane) {
      const float* query = head_of(problem_.queries, lane);
      for (size_t d = 0; d < head_size_; ++d) queries_[d * kQueries + lane] = query[d] * problem_.rule.scale;
    }
    scratch_.values.clear();
    for (const VisibleSpan& visible : scratch_.visible) score_span(visible);
    for (size_t key = 0; key < keys; key += kKeysPerPass) add_values(key, std::min(kKeysPerPass, keys - key));
    for (size_t lane = 0; lane < count_; ++lane) {
      float* output = head_of(out, lane);
      const float share = 1 / total_[lane];
      for (size_t d = 0; d < head_size_; ++d) output[d] = outputs_[d * kQueries + lane] * share;
    }
  }

 private:
  static constexpr size_t kQueries = kVectors * kLanes;
  // Keys, or dimensions of the output, that are summed at once. Fewer than eight sums would leave the
  // multipliers waiting for their own results.
  static constexpr size_t kTileHeight = kRegisters == 32 || kVectors == 1 ? 8 : 4;

  size_t row_of(size_t lane) const { return (first_ + lane) / group_; }

  float* head_of(const Rows& rows, size_t lane) const {
    return rows[row_of(lane)] + (first_head_ + (first_ + lane) % group_) * head_size_;
  }

  // Those of the span's keys that lie within some query's window.
  Slice keys_in(const VisibleSpan& visible) const {
    const Span& span = problem_.spans[visible.span];
    const int32_t end = std::min(span.key_count, visible.last_seen - span.first_position + 1);
    const int32_t first = std::clamp(first_seen_ - span.first_position, 0, end);
    return {static_cast<size_t>(first), static_cast<size_t>(end - first)};
  }

  // Returns how many keys they hold.
  size_t find_visible_spans() {
    std::vector<VisibleSpan>& visible = scratch_.visible;
    visible.clear();
    for (size_t lane = 0; lane < count_; ++lane) {
      const StepRow& row = problem_.rows[row_of(lane)];
      const int32_t last = problem_.causal ? row.position : row.position + problem_.rule.window - 1;
      const int32_t first = row.position - problem_.rule.window + 1;
      first_position_[lane] = static_cast<float>(first);
      first_seen_ = std::min(first_seen_, first);
      for (int32_t span = row.span; span != Span::kNoParent; span = problem_.spans[span].parent) {
        auto entry = std::ranges::lower_bound(visible, span, {}, &VisibleSpan::span);
        if (entry == visible.end() || entry->span != span) {
          entry = visible.insert(entry, {span, -1});
          entry->last_position.fill(-1);
        }
        entry->last_position[lane] = static_cast<float>(last);
        entry->last_seen = std::max(entry->last_seen, last);
      }
    }
    size_t keys = 0;
    for (const VisibleSpan& entry : visible) keys += keys_in(entry).count;
    return keys;
  }

  // So few queries would otherwise spend most of their time waiting for memory.
  HWY_INLINE void fetch_ahead(std::span<const Slot> slots, size_t first) const {
    constexpr size_t kAhead = 2 * kTileHeight;
    for (size_t i = first; i < std::min(first + kTileHeight, slots.size()); ++i) {
      const float* key = problem_.cache.key(kv_head_, slots[std::min(i + kAhead, slots.size() - 1)]);
      const float* value = problem_.cache.value(kv_head_, slots[i]);
      for (size_t d = 0; d < problem_.cache.entry_size; d += kCacheLine / sizeof(float)) {
        __builtin_prefetch(key + d);
        __builtin_prefetch(value + d, 0, 2);
      }
    }
  }

  // An entry of the cache as floats. `place` tells apart those that are in use together.
  HWY_INLINE const float* floats_of(float* entry, size_t place) {
    if (!problem_.cache.code) return entry;
    float* decoded = &scratch_.decoded[place * round_up(head_size_, kLanes)];
    decode_row(*problem_.cache.code, entry[0], KvLayer::codes_of(entry), head_size_, decoded);
    return decoded;
  }

  // Starts each score with what its distance adds.
  HWY_NOINLINE void start_scores(const VisibleSpan& visible, std::span<const Slot> slots, int32_t position,
                                 float* scores) const {
    const DistanceTerms& terms = *problem_.distances;
    for (size_t lane = 0; lane < count_; ++lane) {
      if (visible.last_position[lane] < 0) continue;
      const float* own = terms.of_queries[row_of(lane)];
      const int32_t* bucket = terms.buckets + (problem_.rows[row_of(lane)].position - position);
      for (size_t key = 0; key < slots.size(); ++key, --bucket)
        scores[key * kQueries + lane] =
            (own[*bucket] + terms.of_keys[slots[key]][*bucket]) * problem_.rule.scale;
    }
  }

  // Appends the span's scores and values to those before.
  HWY_NOINLINE void score_span(const VisibleSpan& visible) {
    const Span& span = problem_.spans[visible.span];
    const Slice seen = keys_in(visible);
    const std::span<const Slot> slots = problem_.key_slots.subspan(span.first_key + seen.first, seen.count);
    const int32_t position = span.first_position + static_cast<int32_t>(seen.first);
    float* scores = scores_ + scratch_.values.size() * kQueries;
    for (const Slot slot : slots) scratch_.values.push_back(problem_.cache.value(kv_head_, slot));
    const bool is_started = problem_.distances != nullptr;
    if (is_started) start_scores(visible, slots, position, scores);

    for (size_t first = 0; first < slots.size(); first += kTileHeight) {
      if constexpr (kVectors == 1) fetch_ahead(slots, first);
      // A short last group repeats its last key, which changes no maximum; the extra scores are never read.
      const float* keys[kTileHeight];
      Vector sums[kTileHeight][kVectors];
      ASSAY_UNROLLED
      for (size_t i = 0; i < kTileHeight; ++i) {
        const size_t key = std::min(first + i, slots.size() - 1);
        keys[i] = floats_of(problem_.cache.key(kv_head_, slots[key]), i);
        ASSAY_UNROLLED
        for (size_t v = 0; v < kVectors; ++v)
          sums[i][v] = is_started ? load(scores + key * kQueries + v * kLanes) : hn::Zero(kFloats);
      }
      accumulate(sums, queries_, head_size_, [&](size_t i, size_t d) HWY_ATTR { return keys[i][d]; });

      if (problem_.rule.cap > 0) soft_cap(sums, problem_.rule.cap);

      const auto first_position = static_cast<float>(position + first);
      ASSAY_UNROLLED
      for (size_t v = 0; v < kVectors; ++v) {
        const Vector reach = hn::Sub(load(&visible.last_position[v * kLanes]), splat(first_position));
        const Vector start = hn::Sub(load(&first_position_[v * kLanes]), splat(first_position));
        Vector largest = load(&largest_[v * kLanes]);
        ASSAY_UNROLLED
        for (size_t i = 0; i < kTileHeight; ++i) {
          const Vector key = splat(static_cast<float>(std::min(i, slots.size() - 1 - first)));
          const auto hidden = hn::Or(hn::Lt(reach, key), hn::Lt(key, start));
          const Vector score = hn::IfThenElse(hidden, splat(-kInfinity), sums[i][v]);
          largest = hn::Max(largest, score);
          store(score, scores + (first + i) * kQueries + v * kLanes);
        }
        store(largest, &largest_[v * kLanes]);
      }
    }
  }

  HWY_INLINE void weigh(float* scores, size_t keys) {
    Vector totals[kVectors];
    ASSAY_UNROLLED
    for (size_t v = 0; v < kVectors; ++v) totals[v] = load(&total_[v * kLanes]);
    for (float* at = scores; at < scores + keys * kQueries; at += kQueries) {
      Vector weights[kVectors];
      ASSAY_UNROLLED
      for (size_t v = 0; v < kVectors; ++v)
        weights[v] = hn::Sub(load(at + v * kLanes), load(&largest_[v * kLanes]));
      exp_of_negative(weights);
      ASSAY_UNROLLED
      for (size_t v = 0; v < kVectors; ++v) {
        totals[v] = hn::Add(totals[v], weights[v]);
        store(weights[v], at + v * kLanes);
      }
    }
    ASSAY_UNROLLED
    for (size_t v = 0; v < kVectors; ++v) store(totals[v], &total_[v * kLanes]);
  }

  // Turns these keys' scores into weights, and adds their weighted values to the outputs.
  HWY_NOINLINE void add_values(size_t first_key, size_t keys) {
    float* weights = scores_ + first_key * kQueries;
    weigh(weights, keys);
    const float* values[kKeysPerPass];
    for (size_t key = 0; key < keys; ++key) values[key] = floats_of(scratch_.values[first_key + key], key);
    size_t d = 0;
    for (; d + kTileHeight <= head_size_; d += kTileHeight)
      add_dimensions<kTileHeight>(d, weights, values, keys);
    for (; d < head_size_; ++d) add_dimensions<1>(d, weights, values, keys);
  }

  template <size_t kHeight>
  HWY_INLINE void add_dimensions(size_t first, const float* weights, const float* const* values,
                                 size_t keys) {
    float* outputs = outputs_ + first * kQueries;
    Vector sums[kHeight][kVectors];
    ASSAY_UNROLLED
    for (size_t i = 0; i < kHeight; ++i) {
      ASSAY_UNROLLED
      for (size_t v = 0; v < kVectors; ++v) sums[i][v] = load(outputs + i * kQueries + v * kLanes);
    }
    accumulate(sums, weights, keys, [&](size_t i, size_t key) HWY_ATTR { return (values[key] + first)[i]; });
    ASSAY_UNROLLED
    for (size_t i = 0; i < kHeight; ++i) {
      ASSAY_UNROLLED
      for (size_t v = 0; v < kVectors; ++v) store(sums[i][v], outputs + i * kQueries + v * kLanes);
    }
  }

  const AttentionProblem& problem_;
  AttentionScratch& scratch_;
  size_t kv_head_;
  size_t first_;
  size_t count_;
  size_t first_head_;
  size_t group_;  // query heads that read this KV head
  size_t head_size_;
  int32_t first_seen_ = INT32_MAX;  // by any query

  float* queries_ = nullptr;                      // [dimension][query]
  float* outputs_ = nullptr;                      // [dimension][query]
  float* scores_ = nullptr;                       // [key][query]
  std::array<float, kQueries> first_position_{};  // that each query may see
  std::array<float, kQueries> largest_{};
  std::array<float, kQueries> total_{};
};

inline void attend_tile(const AttentionProblem& problem, size_t kv_head, size_t first, size_t count,
                        const Rows& out) {
  thread_local AttentionScratch scratch;
  switch (divide_up(count, kLanes)) {
    case 1: return QueryTile<1>(problem, kv_head, first, count, scratch).attend(out);
    case 2: return QueryTile<2>(problem, kv_head, first, count, scratch).attend(out);
    default: return QueryTile<kMostQueryVectors>(problem, kv_head, first, count, scratch).attend(out);
  }
}

// A row with many keys that no neighbour sees, as in decoding. In a tile, all the other lanes would meet
// those keys for nothing.
inline bool is_loner(const AttentionProblem& problem, size_t row) {
  constexpr int32_t kManyKeys = 16;
  const int32_t span = problem.rows[row].span;
  return problem.spans[span].key_count >= kManyKeys && (row == 0 || problem.rows[row - 1].span != span) &&
         (row + 1 == problem.rows.size() || problem.rows[row + 1].span != span);
}

inline void attend(const AttentionProblem& problem, const Rows& out, ThreadPool& pool) {
  struct Task {
    size_t kv_head;
    size_t first;
    size_t count;
  };
  std::vector<Task> tasks;
  // Head by head, so that one head's keys and values stay in L2 from tile to tile.
  for (size_t kv_head = 0; kv_head < problem.shape.kv_heads; ++kv_head) {
    const size_t group = problem.shape.first_reader(kv_head + 1) - problem.shape.first_reader(kv_head);
    for (size_t begin = 0, end = 1; end <= problem.rows.size(); ++end) {
      if (end < problem.rows.size() && !is_loner(problem, end - 1) && !is_loner(problem, end)) continue;
      for (size_t first = begin * group; first < end * group; first += kMostQueries)
        tasks.push_back({kv_head, first, std::min(kMostQueries, end * group - first)});
      begin = end;
    }
  }
  pool.for_each(tasks.size(), [&](size_t i, size_t /*worker*/) {
    attend_tile(problem, tasks[i].kv_head, tasks[i].first, tasks[i].count, out);
  });
}

}  // namespace assay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
