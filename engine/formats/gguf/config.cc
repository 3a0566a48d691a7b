#include "engine/formats/gguf/config.h"

#include "base/text.h"

namespace assay::gguf {
namespace {

using enum ArchitectureName;

class Translation {
 public:
  Translation(const Field& metadata, StoredTensors tensors)
      : metadata_(metadata),
        tensors_(std::move(tensors)),
        architecture_(architecture_of(metadata)),
        prefix_(metadata.at("general.architecture").text() + ".") {}

  Value config() {
    if (const auto experts = find("expert_count"); experts && experts->integer() > 1)
      throw experts->error("a mixture of experts is not supported", "Use a dense model.");
    set("model_type", architecture_ == gemma3 ? "gemma3_text" : metadata_.at("general.architecture").text());
    set("vocab_size", tensors_.peek("token_embd.weight").shape.front());
    set("tie_word_embeddings", !tensors_.has("output.weight"));
    if (architecture_ == gpt2) {
      describe_gpt2();
    } else {
      describe_layers();
      describe_rope();
    }
    if (architecture_ == gemma2 || architecture_ == gemma3) describe_gemma();
    return std::move(config_);
  }

 private:
  std::optional<Field> find(const char* key) const { return metadata_.find(prefix_ + key); }
  int size(const char* key) const { return metadata_.at(prefix_ + key).integer_from(1); }
  int size_or(const char* key, int fallback) const { return find(key) ? size(key) : fallback; }
  Value value_or_null(const char* key) const { return find(key) ? find(key).value().value() : Value(); }
  void set(const char* key, Value value) { config_.emplace_back(key, std::move(value)); }

  int head_size() const {
    return size_or("attention.key_length", size("embedding_length") / size("attention.head_count"));
  }

  void describe_gpt2() {
    set("n_layer", size("block_count"));
    set("n_embd", size("embedding_length"));
    set("n_inner", size("feed_forward_length"));
    set("n_head", size("attention.head_count"));
    set("n_positions", size("context_length"));
    set("layer_norm_epsilon", value_or_null("attention.layer_norm_epsilon"));
  }

  void describe_layers() {
    set("num_hidden_layers", size("block_count"));
    set("hidden_size", size("embedding_length"));
    set("intermediate_size", size("feed_forward_length"));
    set("max_position_embeddings", size("context_length"));
    set("num_attention_heads", size("attention.head_count"));
    set("num_key_value_heads", size_or("attention.head_count_kv", size("attention.head_count")));
    set("head_dim", head_size());
    set("rms_norm_eps", value_or_null("attention.layer_norm_rms_epsilon"));
    set("attention_bias", tensors_.has("blk.0.attn_output.bias"));
    set("mlp_bias", tensors_.has("blk.0.ffn_down.bias"));
    const auto window = find("attention.sliding_window");
    if (window && window->integer() > 0) set("sliding_window", window->integer());
  }

  void describe_gemma() {
    // The file does not say. As llama.cpp does, this knows the two models of 27B by their depth.
    const bool is_largest = size("block_count") == (architecture_ == gemma2 ? 46 : 62);
    set("query_pre_attn_scalar",
        is_largest ? size("embedding_length") / size("attention.head_count") : head_size());
    set("attn_logit_softcapping", value_or_null("attn_logit_softcapping"));
    set("final_logit_softcapping", value_or_null("final_logit_softcapping"));
    if (architecture_ == gemma2) return;
    set("rope_local_base_freq", value_or_null("rope.freq_base_swa"));
    const auto pattern = find("attention.sliding_window_pattern");
    if (!find("attention.sliding_window")) {
      set("sliding_window_pattern", 1);
    } else if (pattern && !pattern->value().is_list()) {
      set("sliding_window_pattern", pattern->value());
    } else if (pattern) {
      Value::List types;
      for (const Field& slides : pattern->items())
        types.emplace_back(slides.boolean() ? "sliding_attention" : "full_attention");
      set("layer_types", std::move(types));
    }
  }

  void describe_rope() {
    set("rope_theta", value_or_null("rope.freq_base"));
    const int turned = size_or("rope.dimension_count", head_size());
    // The half keeps the product from rounding down.
    if (turned != head_size()) set("partial_rotary_factor", (turned + 0.5) / head_size());

    const Value original_window = value_or_null("rope.scaling.original_context_length");
    // Llama 3's scaling is shipped as its result: a divisor for each frequency, as LongRoPE has two.
    if (tensors_.has("rope_freqs.weight")) return divide_frequencies("rope_freqs", "rope_freqs", 1, {});
    if (tensors_.has("rope_factors_long.weight")) {
      return divide_frequencies("rope_factors_short", "rope_factors_long",
                                value_or_null("rope.scaling.attn_factor"), original_window);
    }
    if (const auto factor = find("rope.scaling.attn_factor"); factor && factor->number() != 1)
      throw factor->error(factor->name() + " is not supported without LongRoPE",
                          "Use the model's safetensors.");
    // Older files have another key, and no type. A factor of 0 is none.
    const auto factor = find("rope.scaling.factor") ? find("rope.scaling.factor") : find("rope.scale_linear");
    const auto type = find("rope.scaling.type");
    if ((type && type->one_of({"none", "linear", "yarn"}) == 0) || !factor || factor->number() == 0) return;
    set("rope_scaling", Value::Map{{"rope_type", type ? type->text() : "linear"},
                                   {"factor", factor->value()},
                                   {"original_max_position_embeddings", original_window},
                                   {"attention_factor", value_or_null("rope.scaling.yarn_attn_factor")},
                                   {"beta_fast", value_or_null("rope.scaling.yarn_beta_fast")},
                                   {"beta_slow", value_or_null("rope.scaling.yarn_beta_slow")},
                                   {"truncate", value_or_null("rope.scaling.yarn_truncate")}});
  }

  void divide_frequencies(const std::string& near, const std::string& far, const Value& magnitude,
                          const Value& original_window) {
    const auto divisors = [&](const std::string& name) {
      const size_t pairs = size_or("rope.dimension_count", head_size()) / 2;
      return Value::list_of(widen({tensors_.floats(name + ".weight", {pairs})}, pairs));
    };
    set("original_max_position_embeddings", original_window);
    set("rope_scaling", Value::Map{{"rope_type", "longrope"},
                                   {"short_factor", divisors(near)},
                                   {"long_factor", divisors(far)},
                                   {"attention_factor", magnitude}});
  }

  const Field& metadata_;
  StoredTensors tensors_;
  ArchitectureName architecture_;
  std::string prefix_;
  Value::Map config_;
};

}  // namespace

ArchitectureName architecture_of(const Field& metadata) {
  if (const auto type = metadata.find("general.type"); type && type->text() != "model") {
    throw type->error("this file holds no language model: its general.type is " + excerpt(type->text()),
                      "Give a model's GGUF file. --adapter takes a LoRA adapter as PEFT saves it.");
  }
  return static_cast<ArchitectureName>(
      metadata.at("general.architecture")
          .one_of({"llama", "qwen2", "qwen3", "gemma2", "gemma3", "phi3", "gpt2"}));
}

Value config_of(const Field& metadata, StoredTensors tensors) {
  return Translation(metadata, std::move(tensors)).config();
}

}  // namespace assay::gguf
