// `quant_method: fp8`: one scale for a matrix or for each output, or one for each block of weights.
#include "engine/formats/coded_matrix.h"

namespace assay {
namespace {

class Fp8 final : public Packing {
 public:
  explicit Fp8(const Field& settings) {
    if (const auto scheme = settings.find("activation_scheme"))
      is_static_ = scheme->one_of({"dynamic", "static"}) == 1;
    if (const auto format = settings.find("fmt")) format->one_of({"e4m3"});
    if (const auto format = settings.find("scale_fmt")) format->one_of({"float"});
    if (const auto block = settings.find("weight_block_size")) block_ = read_block(*block);
    if (block_ && !is_static_) expect_codable_run(settings.at("weight_block_size"), block_->inputs);
  }

  std::optional<Scheme> usual_scheme() const override {
    return block_ ? std::nullopt : std::optional(Scheme{Code::fp8});
  }

  std::unique_ptr<EncodedMatrix> read(StoredTensors& tensors, const Module& module) const override {
    const std::string name = module.tensor("weight");
    if (module.is_bias || !tensors.peek(name).type.starts_with("F8")) return nullptr;
    // Despite its name, weights are multiplied by this one too.
    const std::string inverse = module.tensor("weight_scale_inv");
    const std::string scales = tensors.has(inverse) ? inverse : module.tensor("weight_scale");
    const std::vector<size_t>& shape = tensors.take(scales).shape;
    const bool is_per_output = !shape.empty() && shape[0] > 1;
    const Block block = block_.value_or(Block{is_per_output ? 1 : module.outputs, module.inputs});

    InputCoding inputs{.code = Code::fp8};
    if (is_static_) {
      inputs.static_scale = read_static_scale(tensors, module);
    } else if (block_) {
      inputs.run = block_->inputs;
    }
    CodedParts parts = scaled_in_blocks(tensors, scales, module, block);
    parts.codes = byte_table(tensors, name, "F8_E4M3", {module.outputs, module.inputs});
    parts.input_coding = inputs;
    return coded_matrix(std::move(parts));
  }

 private:
  bool is_static_ = false;
  std::optional<Block> block_;
};

}  // namespace

std::unique_ptr<Packing> fp8_packing(const Field& settings) { return std::make_unique<Fp8>(settings); }

}  // namespace assay
