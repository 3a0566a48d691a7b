#include "engine/platform/self_check.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/cpu/cpu_backend.h"
#include "engine/cuda/kernels/plan.h"
#include "engine/model/random_weights.h"
#include "engine/quantize/nearest.h"

namespace assay {
namespace {

using Floats = std::vector<float>;

constexpr size_t kSlots = 353;  // a prime, so that multiples of any number visit them all

// No width is a multiple of a vector, and the heads are an uneven shard's.
Architecture miniature_of(Architecture model, const CodedPart& coded) {
  model.hidden = coded.weights ? 600 : 300;
  model.mlp = 43;
  model.vocabulary = 301;
  model.first_token = 7;
  model.window = kSlots;
  model.attention = {3, 2, model.attention.head_size, 2, 1};
  // Both small enough to bite.
  if (!model.layer_types.empty()) model.scores.window = 200;
  if (model.logit_cap > 0) model.logit_cap = 2;
  if (model.distance_buckets > 0) model.distance_buckets = 13;
  return model;
}

// A trunk that runs just past a chunk of keys, and branches that end in its last tile and in the next.
Step tree_step() {
  Step step{.spans = {{Span::kNoParent, 0, 0, 270}, {0, 270, 270, 5}, {0, 270, 275, 53}, {1, 275, 328, 1}}};
  for (int32_t index = 0; index < std::ssize(step.spans); ++index) {
    const Span& span = step.spans[index];
    for (int32_t key = 0; key < span.key_count; ++key) {
      const auto row = static_cast<int32_t>(step.rows.size());
      step.key_slots.push_back(step.rows.size() * 100 % kSlots);
      step.rows.push_back({row % 320, span.first_position + key, index, step.key_slots.back()});
      if (key + 1 < span.key_count && row != 100) continue;
      for (const Token token : {3, 7 + row % 301})
        step.targets.push_back({static_cast<int32_t>(step.scored_rows.size()), token});
      const auto scored = static_cast<int32_t>(step.scored_rows.size());
      step.draws.push_back(
          {scored, 2 * scored, 0.3F, scored % 2 * 40, scored < 2 ? 1 : 0.8F, subkey(0, row)});
      step.scored_rows.push_back(row);
    }
  }
  return step;
}

// Every row is scored and shown.
Step plain_step(int32_t rows) {
  Step step{.spans = {{.key_count = rows}}};
  for (int32_t row = 0; row < rows; ++row) {
    step.rows.push_back({0, row, 0, step.key_slots.emplace_back(row)});
    step.shown_rows.push_back(step.scored_rows.emplace_back(row));
  }
  return step;
}

// Both back ends are driven by this, and so get the same inputs. Each output is a row for each row of the
// step.
class Trial {
 public:
  struct Output {
    std::string operation;
    Floats values;
    size_t width;
  };

  Trial(const Architecture& model, Element precision, const CodedPart& coded,
        std::unique_ptr<Backend> backend, const Step& step)
      : model_(model), bits_(precision == Element::f32 ? 24 : 8), backend_(std::move(backend)), step_(step) {
    backend_->begin(step_);
    if (coded.weights) {
      try_coded_weights(*coded.weights);
    } else if (coded.cache) {
      try_attention(fmt::format("attend to an {} cache", name_of(*coded.cache)));
    } else {
      try_rowwise();
      try_products();
      try_attention("write_cache and attend");
      if (model.distance_buckets > 0) try_distances();
    }
  }

  std::vector<Output> outputs;
  // What the scored rows gave alone, and what they gave among all the rows.
  std::vector<std::pair<Output, Floats>> alone_and_together;

 private:
  using Rows = std::unique_ptr<Activations>;

  // Between -2 and 2, with all the bits that the precision holds exactly. Fewer would hide a product in tf32.
  Floats noise(size_t width) { return noise(step_.rows.size(), width); }

  Floats noise(size_t rows, size_t width) {
    Floats values(rows * width);
    for (float& value : values) {
      state_ = state_ * 1664525 + 1013904223;
      value = std::ldexp(static_cast<float>(state_ >> (32 - bits_)), 2 - bits_) - 2;
    }
    return values;
  }

  Rows rows_of(const Floats& values, size_t width) {
    Rows rows = backend_->make_activations(width);
    backend_->write(values, *rows);
    return rows;
  }

  Rows random_rows(size_t width) { return rows_of(noise(width), width); }

  std::unique_ptr<Matrix> matrix(size_t outputs_wanted, MatrixUse use) {
    return backend_->load(weights_.stack({{"", outputs_wanted}}, model_.hidden, use == MatrixUse::product),
                          use);
  }

  Output result_of(const std::string& operation, size_t width,
                   const std::function<void(Activations&)>& action) {
    const Rows out = backend_->make_activations(width);
    action(*out);
    return {operation, backend_->read(*out), width};
  }

  Floats scored_part(const Floats& values, size_t width) const {
    Floats part;
    for (const int32_t row : step_.scored_rows)
      part.insert(part.end(), &values[row * width], &values[row * width] + width);
    return part;
  }

  void try_rowwise() {
    const size_t hidden = model_.hidden;
    const auto tokens = matrix(model_.vocabulary, MatrixUse::table);
    const auto positions = model_.rope ? nullptr : matrix(model_.window, MatrixUse::table);
    outputs.push_back(result_of("embed", hidden,
                                [&](Activations& out) { backend_->embed(*tokens, positions.get(), out); }));

    const auto norm =
        backend_->load(NormSource{weights_.tensor("", {hidden}), weights_.tensor("", {hidden})});
    const Rows update = random_rows(hidden);
    const Rows residual = random_rows(hidden);
    outputs.push_back(result_of("add_and_normalize", hidden, [&](Activations& out) {
      backend_->add_and_normalize(update.get(), *residual, *norm, out);
    }));
    outputs.push_back({"add_and_normalize", backend_->read(*residual), hidden});

    const Rows expanded = random_rows(model_.gated ? 2 * model_.mlp : model_.mlp);
    outputs.push_back(
        result_of("activate", model_.mlp, [&](Activations& out) { backend_->activate(*expanded, out); }));

    if (!model_.head_norms) return;
    const size_t width = model_.attention.query_width();
    const auto head_norm = backend_->load(NormSource{weights_.tensor("", {model_.attention.head_size})});
    const Rows heads = random_rows(width);
    backend_->normalize_heads(*heads, model_.attention.heads - 1, *head_norm);
    outputs.push_back({"normalize_heads", backend_->read(*heads), width});
  }

  void try_attention(const std::string& operation) {
    const AttentionShape& shape = model_.attention;
    const auto cache =
        backend_->make_cache(kSlots, model_.sliding_rope ? LayerType::sliding : LayerType::full);
    const Rows keys_values = random_rows(2 * shape.key_width());
    backend_->write_cache(*keys_values, *cache);
    const auto attend = [&](const Floats& values) {
      const Rows queries = rows_of(values, shape.query_width());
      return result_of(operation, shape.query_width(),
                       [&](Activations& out) { backend_->attend(*queries, *cache, model_.scores, out); });
    };
    const Floats queries = noise(shape.query_width());
    const Output& together = outputs.emplace_back(attend(queries));
    const Rows residual = backend_->make_activations(model_.hidden);
    const Rows normed = backend_->make_activations(model_.hidden);
    backend_->keep_scored_rows(*residual, *normed);
    alone_and_together.emplace_back(attend(scored_part(queries, together.width)),
                                    scored_part(together.values, together.width));
  }

  // On a step of its own, which is long enough for a warp to take its keys in two goes.
  void try_distances() {
    constexpr int32_t kRows = 37;
    const size_t width = model_.attention.query_width();
    const size_t cached = 2 * model_.attention.key_width();
    DistanceSource source{std::vector<int32_t>(2 * kRows - 1), noise(model_.distance_buckets, width),
                          noise(model_.distance_buckets, width)};
    for (size_t i = 0; i < source.buckets.size(); ++i)
      source.buckets[i] = static_cast<int32_t>(i / 3 % model_.distance_buckets);
    const auto distances = backend_->load(source);
    const auto cache = backend_->make_cache(kRows);

    backend_->finish();
    const Step step = plain_step(kRows);
    backend_->begin(step);
    const Rows keys_values = rows_of(noise(kRows, cached), cached);
    const Rows queries = rows_of(noise(kRows, width), width);
    backend_->write_cache(*keys_values, *cache);
    outputs.push_back(result_of("attend_by_distance", width, [&](Activations& out) {
      backend_->attend_by_distance(*queries, *cache, *distances, out);
    }));
  }

  // As a shard that begins inside a run. Products take many rows, some and a few in different ways.
  void try_coded_weights(Scheme scheme) {
    Staging staging{.lead = 21, .factors = noise(model_.hidden), .rotated = true};
    for (float& factor : staging.factors) factor += 3;
    const MatrixSource layer = weights_.stack({{"", model_.mlp}}, staging.lead + model_.hidden, true);
    const auto product = backend_->load(quantized_shard(layer, scheme, staging), MatrixUse::product);
    std::unique_ptr<Matrix> head;
    if (scheme.code == Code::int8) {  // no model has one in the other codes
      const MatrixSource tokens = weights_.stack({{"", model_.vocabulary}}, model_.hidden, false);
      head = backend_->load(quantized_shard(tokens, scheme, {.static_scale = 0.012F}), MatrixUse::head);
    }
    const Rows in = random_rows(model_.hidden);
    const auto multiply = [&] {
      return result_of(fmt::format("multiply by {}", name_of(scheme.code)), model_.mlp,
                       [&](Activations& out) { backend_->multiply(*in, *product, out); });
    };
    const Floats together = outputs.emplace_back(multiply()).values;
    backend_->finish();
    for (const int32_t rows : {19, 3}) {
      const Step fewer = plain_step(rows);
      backend_->begin(fewer);
      alone_and_together.emplace_back(multiply(), Floats(together.data(), &together[rows * model_.mlp]));
      if (head) backend_->predict(*in, *head);
      const ShardResult result = backend_->finish();
      if (head) outputs.push_back({"predict by int8", result.logits, model_.vocabulary});
    }
  }

  // Ends with the step begun anew.
  void try_products() {
    const auto product = matrix(model_.mlp, MatrixUse::product);
    const auto head = matrix(model_.vocabulary, MatrixUse::head);
    const Rows in = random_rows(model_.hidden);
    const Rows other = random_rows(model_.hidden);
    const auto multiply = [&] {
      return result_of("multiply", model_.mlp,
                       [&](Activations& out) { backend_->multiply(*in, *product, out); });
    };
    const Floats together = outputs.emplace_back(multiply()).values;
    backend_->keep_scored_rows(*other, *in);
    outputs.push_back({"keep_scored_rows", backend_->read(*other), model_.hidden});
    alone_and_together.emplace_back(multiply(), scored_part(together, model_.mlp));

    backend_->predict(*in, *head);
    const ShardResult result = backend_->finish();
    outputs.push_back({"predict", result.target_logits, result.target_logits.size()});
    for (const Softmax& row : result.softmaxes) {
      outputs.push_back({"predict", {row.max, row.log_sum}, 2});
      outputs.push_back({"predict", {static_cast<float>(row.likeliest)}, 1});
    }
    outputs.push_back({"draw", {result.drawn.begin(), result.drawn.end()}, 1});
    backend_->begin(step_);
  }

  const Architecture& model_;
  int bits_;
  std::unique_ptr<Backend> backend_;
  const Step& step_;
  RandomWeights weights_;
  uint32_t state_ = 1;
};

double worst_row_error(const Trial::Output& got, const Floats& expected) {
  double worst = 0;
  for (size_t first = 0; first < expected.size(); first += got.width) {
    double error = 0;
    double length = 1e-12;
    for (size_t i = first; i < first + got.width; ++i) {
      error += std::pow(got.values[i] - expected[i], 2);
      length += std::pow(expected[i], 2);
    }
    worst = std::isnan(error) ? INFINITY : std::max(worst, std::sqrt(error / length));
  }
  return worst;
}

constexpr double kSingle = 2e-5;

double tolerance_of(Element precision, const CodedPart& coded) {
  // A last bit's difference can move a number to the next 8-bit code, and fp8's tensor cores add in fewer
  // bits than fp32.
  if (coded.cache || (coded.weights && coded.weights->code != Code::int4)) return 0x1p-5;
  // Four roundings of the precision. In fp32 the orders of the sums matter more; tf32 would be ten times
  // over.
  return precision == Element::f32 ? kSingle : precision == Element::f16 ? 0x1p-9 : 0x1p-6;
}

}  // namespace

MatrixSource quantized_shard(MatrixSource whole, Scheme scheme, Staging staging) {
  const Slice inputs{staging.lead, whole.inputs() - staging.lead};
  staging.lead = 0;
  if (!staging.factors.empty()) staging.factors.resize(round_up(whole.inputs(), scheme.unit()), 1);
  whole.narrowing = nearest_narrowing(whole, scheme, staging);
  whole.narrowing->inputs = inputs;
  for (TensorView& part : whole.parts)
    part = part.transposed().slice_rows(inputs.first, inputs.count).transposed();
  return whole;
}

std::vector<OperationCheck> compare_with_cpu(const Architecture& architecture, Element precision,
                                             const CodedPart& coded, const MiniatureMaker& make_backend) {
  const Architecture model = miniature_of(architecture, coded);
  const Step step = coded.weights ? plain_step(67) : tree_step();
  const cpu::Setup setup{
      .kernels = cpu::choose_kernels("auto"), .batch_tokens = step.rows.size(), .cache = coded.cache};
  const Trial cpu(model, precision, coded, cpu::make_backend(model, setup), step);
  const Trial device(model, precision, coded, make_backend(model, step.rows.size()), step);

  const double rounding = tolerance_of(precision, coded);
  std::vector<OperationCheck> checks;
  const auto note = [&](const std::string& operation, double error, double tolerance) {
    if (checks.empty() || checks.back().operation != operation) checks.push_back({operation, 0, tolerance});
    checks.back().error = std::max(checks.back().error, error);
  };
  for (size_t i = 0; i < cpu.outputs.size(); ++i) {
    const Trial::Output& output = device.outputs[i];
    const bool is_single = output.operation == "predict" || output.operation == "draw";
    note(output.operation, worst_row_error(output, cpu.outputs[i].values), is_single ? kSingle : rounding);
  }
  for (const auto& [alone, together] : device.alone_and_together)
    note(alone.operation + ", in any batch", worst_row_error(alone, together), 0);
  return checks;
}

std::vector<Architecture> sample_architectures() {
  std::vector<Architecture> samples;
  for (const size_t size : cuda::kHeadSizes) {
    const size_t index = samples.size();
    Architecture& model = samples.emplace_back();
    model.attention.head_size = size;
    model.causal = index != 0;
    model.scores.scale = 1 / std::sqrt(static_cast<float>(size));
    if (index == 0 || index == 2) model.scores.window = 40;
    if (index == 4) model.scores.cap = 2;
    model.norm_epsilon = 1e-5F;
    model.gated = index >= 2;
    model.norm = model.gated ? NormKind::rms : NormKind::layer;
    model.activation = index == 2 || index == 3 ? Activation::silu : Activation::gelu_tanh;
    if (!model.causal) model.activation = Activation::gelu_erf;
    if (index == 1) model.distance_buckets = 1;
    if (!model.gated) continue;
    Rope& rope = model.rope.emplace(Rope{.magnitude = 1.1F});
    for (size_t pair = 0; pair < (index == 2 ? size * 3 / 8 : size / 2); ++pair)
      rope.frequencies.push_back(std::pow(0.8F, static_cast<float>(pair)));
    if (index != 4) continue;
    model.head_norms = true;
    model.sliding_rope = Rope{{rope.frequencies.rbegin(), rope.frequencies.rend()}};
    model.norm_offset = 1;
    model.embedding_scale = 17.3F;
    model.logit_cap = 30;
  }
  return samples;
}

}  // namespace assay
