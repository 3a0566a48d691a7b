#include "engine/formats/gguf/weights.h"

#include "base/text.h"
#include "engine/formats/gguf/blocks.h"

namespace assay::gguf {
namespace {

using enum ArchitectureName;

bool is_gemma(ArchitectureName architecture) { return architecture == gemma2 || architecture == gemma3; }

using Names = std::map<std::string_view, std::string_view>;

// "blk" stands for a layer.
Names names_in(ArchitectureName architecture) {
  if (architecture == gpt2) {
    return {{"token_embd", "transformer.wte"},
            {"position_embd", "transformer.wpe"},
            {"output_norm", "transformer.ln_f"},
            {"output", "lm_head"},
            {"blk", "transformer.h"},
            {"attn_norm", "ln_1"},
            {"attn_qkv", "attn.c_attn"},
            {"attn_output", "attn.c_proj"},
            {"ffn_norm", "ln_2"},
            {"ffn_up", "mlp.c_fc"},
            {"ffn_down", "mlp.c_proj"}};
  }
  return {{"token_embd", "model.embed_tokens"},
          {"output_norm", "model.norm"},
          {"output", "lm_head"},
          {"blk", "model.layers"},
          {"attn_norm", "input_layernorm"},
          {"attn_q", "self_attn.q_proj"},
          {"attn_k", "self_attn.k_proj"},
          {"attn_v", "self_attn.v_proj"},
          {"attn_qkv", "self_attn.qkv_proj"},
          {"attn_q_norm", "self_attn.q_norm"},
          {"attn_k_norm", "self_attn.k_norm"},
          {"attn_output", "self_attn.o_proj"},
          {"post_attention_norm", "post_attention_layernorm"},
          {"ffn_norm", is_gemma(architecture) ? "pre_feedforward_layernorm" : "post_attention_layernorm"},
          {"ffn_gate", "mlp.gate_proj"},
          {"ffn_up", architecture == phi3 ? "mlp.gate_up_proj" : "mlp.up_proj"},
          {"ffn_down", "mlp.down_proj"},
          {"post_ffw_norm", "post_feedforward_layernorm"}};
}

// What the converter did to a tensor.
struct Conversion {
  size_t interleaved_head = 0;  // the two halves of each head of this size were interleaved, row by row
  float added = 0;
};

class BlockMatrix final : public EncodedMatrix {
 public:
  BlockMatrix(const Module& module, const StoredTensor& stored, const BlockType& type, Conversion conversion)
      : EncodedMatrix({.rows = module.outputs,
                       .columns = module.inputs,
                       .element = conversion.added == 0 ? type.element : Element::f32,
                       .is_quantized = type.weights > 1,
                       .scheme = type.name == "Q4_0" ? std::optional(Scheme{Code::int4, kFourBitWeights})
                                                     : std::nullopt}),
        data_(stored.bytes.data()),
        type_(type),
        conversion_(conversion) {}

  void decode(size_t row, float* to) const override {
    const std::byte* block = start_of(row);
    for (size_t i = 0; i < traits().columns; i += type_.weights, block += type_.bytes)
      type_.decode(block, to + i);
    for (size_t i = 0; conversion_.added != 0 && i < traits().columns; ++i) to[i] -= conversion_.added;
  }

  void copy_codes(size_t row, size_t output, QuantizedMatrix& to) const override {
    const std::byte* block = start_of(row);
    for (size_t group = 0; group < traits().columns / kFourBitWeights; ++group, block += type_.bytes) {
      const size_t index = output * to.groups() + group;
      to.scales[index] = unpack_q4_0(block, &to.codes[index * kFourBitWeights]);
      to.zeros[index] = kFourBitZero;
    }
  }

 private:
  const std::byte* start_of(size_t row) const {
    if (const size_t head = conversion_.interleaved_head; head != 0)
      row = row / head * head + row % (head / 2) * 2 + row % head / (head / 2);
    return data_ + row * (traits().columns / type_.weights) * type_.bytes;
  }

  const std::byte* data_;
  const BlockType& type_;
  Conversion conversion_;
};

class BlockPacking final : public Packing {
 public:
  BlockPacking(ArchitectureName architecture, const Field& config)
      : architecture_(architecture),
        head_size_(architecture == llama ? config.at("head_dim").integer_from(2) : 0) {}

  std::optional<Scheme> usual_scheme() const override { return std::nullopt; }

  std::unique_ptr<EncodedMatrix> read(StoredTensors& tensors, const Module& module) const override {
    const std::string name = module.tensor(module.is_bias ? "bias" : "weight");
    const StoredTensor& stored = tensors.take(name);
    const BlockType* type = find_block_type(stored.type);
    if (type == nullptr) {
      throw tensors.error(name, "is " + stored.type + ", which is not supported",
                          "Use a file whose tensors are all of " + join(block_type_names(), ", ") + ".");
    }
    const bool is_rotated = module.name.ends_with("q_proj") || module.name.ends_with("k_proj");
    const Conversion conversion{is_rotated ? head_size_ : 0,
                                is_gemma(architecture_) && module.name.ends_with("norm") ? 1.0F : 0.0F};
    if (type->weights == 1 && conversion.interleaved_head == 0 && conversion.added == 0) return nullptr;
    // A vector has its blocks along its one dimension, where each row here is one number.
    if (module.inputs == 1) {
      tensors.floats(name, {module.outputs});
    } else {
      tensors.expect_shape(name, {module.outputs, module.inputs});
    }
    return std::make_unique<BlockMatrix>(module, stored, *type, conversion);
  }

 private:
  ArchitectureName architecture_;
  size_t head_size_;
};

}  // namespace

std::map<std::string, StoredTensor> renamed(ArchitectureName architecture,
                                            const std::map<std::string, StoredTensor>& tensors) {
  const Names names = names_in(architecture);
  std::map<std::string, StoredTensor> result;
  for (const auto& [name, tensor] : tensors) {
    if (name.starts_with("rope_")) continue;
    std::vector<std::string> parts = split(name, '.');
    for (std::string& part : parts) {
      if (const auto known = names.find(part); known != names.end()) part = known->second;
    }
    result.emplace(join(parts, "."), tensor);
  }
  return result;
}

std::unique_ptr<Packing> block_packing(ArchitectureName architecture, const Field& config) {
  return std::make_unique<BlockPacking>(architecture, config);
}

}  // namespace assay::gguf
