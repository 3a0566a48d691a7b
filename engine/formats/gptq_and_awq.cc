// The two share their tensors' names and their scales, and differ in how codes lie in words.
#include "engine/formats/coded_matrix.h"

#include <algorithm>

#include "base/text.h"

namespace assay {
namespace {

// 0 stands for a whole row, which the config writes as -1.
size_t group_size_of(const Field& settings) {
  const auto size = settings.find("group_size");
  return size ? std::max(size->integer_from(-1), 0) : 128;
}

void expect_one_of(const Field& settings, std::string_view key, const std::vector<std::string>& options) {
  if (const auto setting = settings.find(key)) setting->keyword_among(options);
}

class GroupedPacking : public Packing {
 public:
  std::optional<Scheme> usual_scheme() const override { return four_bit_scheme(bits_, group_); }

 protected:
  GroupedPacking(size_t bits, size_t group) : bits_(bits), group_(group) {}

  // All but the codes.
  CodedParts grid_of(StoredTensors& tensors, const Module& module, size_t bits) const {
    // A module may have a group size of its own, which then shows in its scales.
    const std::vector<size_t>& shape = tensors.take(module.tensor("scales")).shape;
    size_t group = group_ == 0 ? module.inputs : group_;
    if (!shape.empty() && shape[0] > 0 && shape[0] != divide_up(module.inputs, group) &&
        module.inputs % shape[0] == 0)
      group = module.inputs / shape[0];
    const size_t groups = divide_up(module.inputs, group);
    const size_t words = divide_up(module.outputs * bits, kWordBits);
    return {.module = module,
            .block = {1, group},
            .scales = tensors.floats(module.tensor("scales"), {groups, module.outputs}).transposed(),
            .zeros = CodeTable{
                .data = tensors.take(module.tensor("qzeros"), {"I32"}, {groups, words}).bytes.data(),
                .bits = bits,
                .line_stride = words,
                .lines_are_columns = true}};
  }

  size_t bits_;
  size_t group_;
};

class Gptq final : public GroupedPacking {
 public:
  explicit Gptq(const Field& settings)
      : GroupedPacking(size_t{2} << settings.at("bits").one_of({"2", "4", "8"}), group_size_of(settings)),
        is_reordered_(settings.boolean_or("desc_act", false) &&
                      !settings.boolean_or("static_groups", false)) {
    for (const char* key : {"checkpoint_format", "format"}) {
      expect_one_of(settings, key, {"gptq", "gptq_v2"});
      lowers_zeros_ &= to_lower(settings.text_or(key, "")) != "gptq_v2";
    }
    if (settings.boolean_or("is_marlin_format", false))
      throw settings.at("is_marlin_format").error("Marlin's layout is not supported", "Use gptq or gptq_v2.");
    for (const char* key : {"adapter", "rotation"}) {
      if (const auto setting = settings.find(key))
        throw setting->error(setting->name() + " is not supported", "Quantize the model without it.");
    }
  }

  std::optional<Scheme> usual_scheme() const override {
    return is_reordered_ ? std::nullopt : GroupedPacking::usual_scheme();
  }

  std::unique_ptr<EncodedMatrix> read(StoredTensors& tensors, const Module& module) const override {
    const std::string name = module.tensor("qweight");
    if (module.is_bias || !tensors.has(name)) return nullptr;
    const auto shape_with = [&](size_t bits) {
      return std::vector{divide_up(module.inputs * bits, kWordBits), module.outputs};
    };
    // A module may have a width of its own, too.
    size_t bits = bits_;
    for (const size_t other : {2, 4, 8}) {
      if (tensors.take(name).shape != shape_with(bits) && tensors.take(name).shape == shape_with(other))
        bits = other;
    }
    const CodeTable codes{.data = tensors.take(name, {"I32"}, shape_with(bits)).bytes.data(),
                          .bits = bits,
                          .line_stride = 1,
                          .word_stride = module.outputs};
    CodedParts parts = grid_of(tensors, module, bits);
    parts.codes = codes;
    parts.group_of = read_group_order(tensors, module.tensor("g_idx"), parts);
    // The first version takes 1 from all of a word's zero points in one subtraction, so a 0 borrows.
    if (lowers_zeros_) parts.zeros.value().word_addend = UINT32_MAX / ((1U << bits) - 1);
    pass_over_empty_bias(tensors, module.tensor("bias"));
    return coded_matrix(std::move(parts));
  }

 private:
  // AutoGPTQ gave every module a bias, of zeros if it had none.
  static void pass_over_empty_bias(StoredTensors& tensors, const std::string& name) {
    const auto is_zero = [](std::byte byte) { return byte == std::byte{0}; };
    if (tensors.has(name) && std::ranges::all_of(tensors.peek(name).bytes, is_zero)) tensors.take(name);
  }

  bool is_reordered_;
  bool lowers_zeros_ = true;
};

class Awq final : public GroupedPacking {
 public:
  explicit Awq(const Field& settings) : GroupedPacking(4, group_size_of(settings)) {
    expect_one_of(settings, "bits", {"4"});
    for (const char* key : {"version", "format", "checkpoint_format"}) expect_one_of(settings, key, {"gemm"});
    if (settings.text_or("backend", "") == "llm-awq")
      throw settings.at("backend").error("llm-awq's layout is not supported", "Use AutoAWQ's, gemm.");
  }

  std::unique_ptr<EncodedMatrix> read(StoredTensors& tensors, const Module& module) const override {
    const std::string name = module.tensor("qweight");
    if (module.is_bias || !tensors.has(name)) return nullptr;
    const size_t words = divide_up(module.outputs * bits_, kWordBits);
    CodedParts parts = grid_of(tensors, module, bits_);
    parts.zeros.value().is_interleaved = true;
    parts.codes = parts.zeros.value();
    parts.codes.data = tensors.take(name, {"I32"}, {module.inputs, words}).bytes.data();
    return coded_matrix(std::move(parts));
  }
};

}  // namespace

std::unique_ptr<Packing> gptq_packing(const Field& settings) { return std::make_unique<Gptq>(settings); }

std::unique_ptr<Packing> awq_packing(const Field& settings) { return std::make_unique<Awq>(settings); }

}  // namespace assay
