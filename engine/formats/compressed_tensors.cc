#include <algorithm>

#include "base/pattern.h"
#include "base/text.h"
#include "engine/formats/coded_matrix.h"

namespace assay {
namespace {

constexpr size_t kWhole = size_t{1} << 30;  // more outputs or inputs than any matrix has

bool is_set(const std::optional<Field>& field) {
  return field && !(field->value().is_map() && field->members().empty());
}

void expect_known_format(const Field& holder) {
  if (const auto format = holder.find("format")) {
    format->one_of(
        {"pack-quantized", "int-quantized", "float-quantized", "naive-quantized", "mixed-precision"});
  }
}

bool is_float(const Field& numbers) {
  const auto type = numbers.find("type");
  return type && type->one_of({"int", "float"}) == 1;
}

// Those of its weights that share a scale.
Block block_of(const Field& weights) {
  const auto size = weights.find("group_size");
  const auto strategy = weights.find("strategy");
  // The oldest configs leave it to the group size.
  const int implied = !size ? 0 : size->integer() > 0 ? 2 : 1;
  switch (strategy ? strategy->one_of({"tensor", "channel", "group", "block"}) : implied) {
    case 0: return {kWhole, kWhole};
    case 1: return {1, kWhole};
    case 2: return {1, static_cast<size_t>(weights.at("group_size").integer_from(1))};
    default: return read_block(weights.at("block_structure"));
  }
}

// One of `config_groups`.
struct Group {
  explicit Group(const Field& group) : targets(group.at("targets").items()) {
    expect_known_format(group);
    const Field weights = group.at("weights");
    is_fp8 = is_float(weights);
    bits = is_fp8 ? 8 + weights.at("num_bits").one_of({"8"}) : weights.at("num_bits").count_between(2, 8);
    is_symmetric = is_fp8 || weights.boolean_or("symmetric", true);
    block = block_of(weights);
    if (const auto outputs = group.find("output_activations"))
      throw outputs->error("quantized outputs are not supported", "Quantize only weights and inputs.");
    if (const auto numbers = group.find("input_activations")) read_inputs(*numbers);
  }

  void read_inputs(const Field& numbers) {
    numbers.at("num_bits").one_of({"8"});
    if (!numbers.boolean_or("symmetric", true)) {
      throw numbers.at("symmetric")
          .error("inputs with a zero point are not supported", "Quantize the inputs symmetrically.");
    }
    InputCoding& coding = inputs.emplace(InputCoding{is_float(numbers) ? Code::fp8 : Code::int8});
    has_static_inputs = !numbers.boolean_or("dynamic", false);
    const Field strategy = numbers.at("strategy");
    // A dynamic scale for a whole tensor would depend on the batch, so each token has its own.
    if (has_static_inputs) {
      strategy.one_of({"tensor"});
    } else if (strategy.one_of({"token", "tensor", "group"}) == 2) {
      coding.run = numbers.at("group_size").integer_from(1);
      expect_codable_run(numbers.at("group_size"), coding.run);
    }
  }

  // A module's own name goes before a pattern, and that before its class. 0 is no match.
  int affinity_to(const std::string& module) const {
    int best = 0;
    for (const Field& target : targets) {
      const std::string text = target.text();
      const bool is_pattern = text.starts_with("re:");
      if (text == module) return 3;
      if (is_pattern && Pattern("^(?:" + text.substr(3) + ")", target.place()).occurs_in(module)) best = 2;
      if (text == (module.ends_with("embed_tokens") ? "Embedding" : "Linear")) best = std::max(best, 1);
    }
    return best;
  }

  std::vector<Field> targets;
  size_t bits;
  bool is_fp8;
  bool is_symmetric;
  Block block;
  std::optional<InputCoding> inputs;
  bool has_static_inputs = false;
};

class CompressedTensors final : public Packing {
 public:
  explicit CompressedTensors(const Field& settings) {
    if (const auto sparsity = settings.find("sparsity_config"); is_set(sparsity))
      sparsity.value().at("format").one_of({"dense"});
    if (is_set(settings.find("transform_config"))) {
      throw settings.at("transform_config")
          .error("rotated weights (transform_config) are not supported", "Quantize the model without them.");
    }
    expect_known_format(settings);
    for (const Field& group : settings.at("config_groups").members()) groups_.emplace_back(group);
    if (groups_.empty()) throw settings.at("config_groups").error("config_groups is empty", kSameModel);
  }

  std::optional<Scheme> usual_scheme() const override {
    const Group& group = groups_.front();
    if (group.bits <= 4) return four_bit_scheme(group.bits, group.block.inputs);
    if (!group.inputs || group.block.inputs != kWhole) return std::nullopt;
    return Scheme{group.inputs->code};
  }

  // Whatever `ignore` names has no scales.
  std::unique_ptr<EncodedMatrix> read(StoredTensors& tensors, const Module& module) const override {
    const std::string scales = module.tensor("weight_scale");
    if (module.is_bias || !tensors.has(scales)) return nullptr;
    const Group& group = groups_.size() == 1 ? groups_.front() : group_of(tensors, module);
    CodedParts parts = scaled_in_blocks(tensors, scales, module, group.block);
    if (tensors.has(module.tensor("weight_packed"))) {
      read_words(tensors, group, parts);
    } else {
      parts.codes = byte_table(tensors, module.tensor("weight"), group.is_fp8 ? "F8_E4M3" : "I8",
                               {module.outputs, module.inputs});
    }
    if (!group.is_symmetric) read_zeros(tensors, group, parts);
    parts.group_of = read_group_order(tensors, module.tensor("weight_g_idx"), parts);
    parts.input_coding = group.inputs;
    if (group.has_static_inputs) parts.input_coding.value().static_scale = read_static_scale(tensors, module);
    return coded_matrix(std::move(parts));
  }

 private:
  const Group& group_of(const StoredTensors& tensors, const Module& module) const {
    const auto affinity = [&](const Group& group) { return group.affinity_to(module.name); };
    const Group& nearest = *std::ranges::max_element(groups_, {}, affinity);
    if (affinity(nearest) > 0) return nearest;
    throw tensors.error(module.tensor("weight_scale"), "belongs to none of the config_groups", kSameModel);
  }

  // Signed codes are raised by half their range.
  static void read_words(StoredTensors& tensors, const Group& group, CodedParts& parts) {
    const Module& module = parts.module;
    const size_t words = divide_up(module.inputs * group.bits, kWordBits);
    parts.codes = {
        .data = tensors.take(module.tensor("weight_packed"), {"I32"}, {module.outputs, words}).bytes.data(),
        .bits = group.bits,
        .line_stride = words};
    parts.zero = 1 << (group.bits - 1);
    if (tensors.has(module.tensor("weight_shape"))) tensors.take(module.tensor("weight_shape"));
  }

  static void read_zeros(StoredTensors& tensors, const Group& group, CodedParts& parts) {
    const std::string name = parts.module.tensor("weight_zero_point");
    const size_t groups = parts.scales.columns;
    if (tensors.take(name).type != "I32") {
      parts.zeros = byte_table(tensors, name, "I8", tensors.take(parts.module.tensor("weight_scale")).shape);
      return;
    }
    const size_t words = divide_up(parts.scales.rows * group.bits, kWordBits);
    parts.zeros = {.data = tensors.take(name, {"I32"}, {words, groups}).bytes.data(),
                   .bits = group.bits,
                   .line_stride = 1,
                   .word_stride = groups,
                   .lines_are_columns = true};
    // They are raised as the codes are.
    parts.zero = 0;
  }

  std::vector<Group> groups_;
};

}  // namespace

std::unique_ptr<Packing> compressed_tensors_packing(const Field& settings) {
  return std::make_unique<CompressedTensors>(settings);
}

}  // namespace assay
