#include "engine/encoder/builtin_encoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "base/work_queue.h"
#include "engine/encoder/distances.h"
#include "engine/encoder/encoder_pass.h"
#include "engine/encoder/encoder_source.h"
#include "engine/encoder/entities.h"
#include "engine/encoder/windows.h"
#include "engine/platform/platform.h"

namespace assay {
namespace {

EngineOptions for_an_encoder(const EngineOptions& options) {
  EngineOptions own{.device = options.device,
                    .precision = Element::f32,
                    .instruction_set = options.instruction_set,
                    .threads = options.threads,
                    .batch_tokens = options.batch_tokens};
  if (!options.gpus.empty()) own.gpus = {options.gpus.front()};
  return own;
}

std::vector<float> chances_of(std::span<const float> logits, bool compete) {
  const double largest = std::ranges::max(logits);
  double sum = 0;
  for (const double logit : logits) sum += std::exp(logit - largest);
  std::vector<float> chances;
  for (const double logit : logits)
    chances.push_back(
        static_cast<float>(compete ? std::exp(logit - largest) / sum : 1 / (1 + std::exp(-logit))));
  return chances;
}

// A text as the model reads it.
struct CutText {
  size_t bytes = 0;
  std::vector<PlacedToken> tokens;
  std::vector<TokenWindow> windows;

  EncodedWindow encoded(size_t window, std::vector<float> values) const {
    return {window == 0 ? 0 : tokens[windows[window].begin].begin,
            window + 1 == windows.size() ? bytes : tokens[windows[window].end - 1].end, std::move(values)};
  }
};

// What a pass gives for one window.
struct Reading {
  size_t text = 0;
  size_t window = 0;
  std::span<const Token> tokens;  // with the markers
  std::span<const float> values;
};

class BuiltinEncoder final : public Encoder {
 public:
  BuiltinEncoder(const std::string& model, const Platform& platform)
      : source_(model), batch_tokens_(std::max(platform.batch_tokens(), body().window)) {
    platform.describe(hardware_);
    on_device([&] {
      const MemoryNeeds needs = platform.needs({body(), source_.weights.body});
      if (needs.weights + needs.workspace > platform.usable_bytes()) {
        throw bad_input({source_.files.name()}, "it does not fit in the memory that is free",
                        "Use a smaller encoder, a lower --batch-tokens, or another --device.");
      }
      std::vector<DistanceSource> distances;
      if (const auto& weights = source_.weights.distances) {
        distances = project_distances(source_.architecture, *weights,
                                      *platform.make_backend(body(), body().distance_buckets));
      }
      pass_ = std::make_unique<EncoderPass>(
          source_.architecture, source_.weights, platform.make_backend(body(), batch_tokens_), batch_tokens_,
          [&] { source_.checkpoint.release_pages(); }, distances);
    });
  }

  ~BuiltinEncoder() override {
    on_device([&] { pass_.reset(); });
  }

  EncoderHead head() const override { return source_.head; }
  const std::vector<std::string>& labels() const override { return source_.labels; }
  size_t layers() const override { return body().layers; }

  EncoderIdentity identity() const override {
    EncoderIdentity identity = source_.identity();
    identity.instruction_set = hardware_.instruction_set;
    return identity;
  }

  std::vector<EncodedText> embed(TextViews texts) override {
    const std::vector<CutText> cuts = cut(texts, source_.room_to_embed);
    std::vector<EncodedText> results(texts.size());
    read(cuts, layers(), [&](const Reading& got) {
      results[got.text].push_back(
          cuts[got.text].encoded(got.window, pool(source_.pooling, got.values, body().hidden)));
    });
    return results;
  }

  std::vector<EncodedText> classify(TextViews texts) override {
    expect_head(EncoderHead::sequence, "Sequence");
    const std::vector<CutText> cuts = cut(texts, source_.room);
    std::vector<EncodedText> results(texts.size());
    read(cuts, kLogits, [&](const Reading& got) {
      results[got.text].push_back(
          cuts[got.text].encoded(got.window, chances_of(got.values, source_.labels_compete)));
    });
    return results;
  }

  std::vector<std::vector<Entity>> find_entities(TextViews texts) override {
    expect_head(EncoderHead::token, "Token");
    const std::vector<CutText> cuts = cut(texts, source_.room);
    std::vector<std::vector<TokenLabel>> found(texts.size());
    read(cuts, kLogits, [&](const Reading& got) {
      const std::vector<TokenWindow>& windows = cuts[got.text].windows;
      const TokenWindow core = core_of(windows, got.window);
      for (size_t token = core.begin; token < core.end; ++token) {
        const size_t row = source_.tokenizer.tokens_before().size() + token - windows[got.window].begin;
        const std::vector<float> chances =
            chances_of(got.values.subspan(row * labels().size(), labels().size()), true);
        const auto best = std::ranges::max_element(chances);
        found[got.text].push_back({labels()[best - chances.begin()], *best});
      }
    });
    std::vector<std::vector<Entity>> results(texts.size());
    for (size_t text = 0; text < texts.size(); ++text)
      results[text] = group_entities(cuts[text].tokens, found[text]);
    return results;
  }

  std::vector<std::vector<TokenState>> token_states(TextViews texts, size_t layer) override {
    if (layer > layers()) {
      throw bad_input({source_.files.name()}, fmt::format("there is no layer {}", layer),
                      fmt::format("Name one from 0 to {}.", layers()));
    }
    std::vector<CutText> cuts = cut(texts, source_.room);
    for (CutText& text : cuts) text.windows.resize(1);
    const std::vector<Token> markers = source_.tokenizer.encode("");
    std::vector<std::vector<TokenState>> results(texts.size());
    read(cuts, layer, [&](const Reading& got) {
      for (size_t row = 0; row < got.tokens.size(); ++row) {
        const std::span<const float> state = got.values.subspan(row * body().hidden, body().hidden);
        results[got.text].push_back(
            {{state.begin(), state.end()}, std::ranges::count(markers, got.tokens[row]) > 0});
      }
    });
    return results;
  }

 private:
  // After how many layers the states are wanted, or else the head's logits.
  using Depth = std::optional<size_t>;
  static constexpr Depth kLogits = std::nullopt;
  using Reader = std::function<void(const Reading&)>;

  const Architecture& body() const { return source_.architecture.body; }

  void expect_head(EncoderHead wanted, std::string_view task) const {
    if (head() == wanted) return;
    throw bad_input({source_.files.name()}, fmt::format("the model has no {}Classification head", task),
                    fmt::format("Use one whose architecture ends in For{}Classification.", task));
  }

  std::vector<CutText> cut(TextViews texts, size_t room) const {
    std::vector<CutText> cuts;
    for (const std::string_view text : texts) {
      CutText& own = cuts.emplace_back(CutText{text.size(), source_.tokenizer.place(text)});
      own.windows = cut_into_windows(own.tokens, room);
    }
    return cuts;
  }

  std::vector<Token> with_markers(const CutText& text, TokenWindow window) const {
    std::vector<Token> tokens = source_.tokenizer.tokens_before();
    for (size_t i = window.begin; i < window.end; ++i) tokens.push_back(text.tokens[i].id);
    const std::vector<Token>& after = source_.tokenizer.tokens_after();
    tokens.insert(tokens.end(), after.begin(), after.end());
    return tokens;
  }

  // Hands over every window in order. Callers take turns batch by batch, so a long text holds up no other.
  void read(const std::vector<CutText>& texts, Depth depth, const Reader& take) {
    std::vector<std::vector<Token>> batch;
    std::vector<Reading> readings;
    size_t tokens = 0;
    for (size_t text = 0; text < texts.size(); ++text) {
      for (size_t window = 0; window < texts[text].windows.size(); ++window) {
        std::vector<Token> next = with_markers(texts[text], texts[text].windows[window]);
        if (tokens + next.size() > batch_tokens_) {
          read_batch(std::exchange(batch, {}), std::exchange(readings, {}), depth, take);
          tokens = 0;
        }
        tokens += next.size();
        readings.push_back({text, window, batch.emplace_back(std::move(next))});
      }
    }
    if (!batch.empty()) read_batch(batch, std::move(readings), depth, take);
  }

  void read_batch(EncoderPass::Batch batch, std::vector<Reading> readings, Depth depth, const Reader& take) {
    std::vector<float> values;
    on_device([&] { values = depth ? pass_->states(batch, *depth) : pass_->logits(batch); });
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
      throw run_failure({source_.files.name()}, "the encoder's output is not a finite number",
                        "Check the checkpoint for NaN or infinite weights.");
    }
    const size_t width = depth ? body().hidden : labels().size();
    const bool is_pooled = !depth && head() == EncoderHead::sequence;
    std::span<const float> rest = values;
    for (Reading& reading : readings) {
      reading.values = rest.first(width * (is_pooled ? 1 : reading.tokens.size()));
      rest = rest.subspan(reading.values.size());
      take(reading);
    }
  }

  // A back end belongs to one thread.
  void on_device(const std::function<void()>& action) {
    const auto task = std::make_shared<std::packaged_task<void()>>(action);
    std::future<void> done = task->get_future();
    device_.add([task] { (*task)(); });
    done.get();
  }

  const EncoderSource source_;
  size_t batch_tokens_;
  ModelIdentity hardware_;
  std::unique_ptr<EncoderPass> pass_;
  WorkQueue device_{1};
};

}  // namespace

std::unique_ptr<Encoder> open_encoder(const std::string& model, const EngineOptions& options) {
  return std::make_unique<BuiltinEncoder>(model, *choose_platform(for_an_encoder(options)));
}

}  // namespace assay
