#include "engine/formats/gguf/blocks.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace assay::gguf {
namespace {

constexpr size_t kRun = 32;  // the weights of a small block, and of each part of a large one
constexpr size_t kLarge = 256;

// Reads a block's fields in order.
class Fields {
 public:
  explicit Fields(const std::byte* block) : next_(block) {}

  template <class T>
  T take() {
    T value;
    std::memcpy(&value, next_, sizeof value);
    next_ += sizeof value;
    return value;
  }
  template <size_t kCount, class T = uint8_t>
  std::array<T, kCount> bytes() {
    return take<std::array<T, kCount>>();
  }
  float half() { return widen(take<uint16_t>(), Element::f16); }

 private:
  const std::byte* next_;
};

// The low halves of the bytes come first, and then the high halves.
template <size_t kBytes>
int nibble(const std::array<uint8_t, kBytes>& bytes, size_t index, size_t run) {
  return bytes[index / (2 * run) * run + index % run] >> (index / run % 2 * 4) & 15;
}

void decode_f32(const std::byte* block, float* to) { *to = Fields(block).take<float>(); }

template <Element kElement>
void decode_half(const std::byte* block, float* to) {
  *to = widen(Fields(block).take<uint16_t>(), kElement);
}

void decode_q8_0(const std::byte* block, float* to) {
  Fields fields(block);
  const float scale = fields.half();
  for (const int8_t code : fields.bytes<kRun, int8_t>()) *to++ = scale * static_cast<float>(code);
}

// Q4_0 and Q5_0 centre their codes; Q4_1 and Q5_1 add a least value.
template <int kBits, bool kHasLeast>
void decode_small(const std::byte* block, float* to) {
  Fields fields(block);
  const float scale = fields.half();
  const float least = kHasLeast ? fields.half() : 0;
  const uint32_t fifth_bits = kBits == 5 ? fields.take<uint32_t>() : 0;
  const auto low_bits = fields.bytes<kRun / 2>();
  for (size_t i = 0; i < kRun; ++i) {
    const int code = nibble(low_bits, i, kRun / 2) | static_cast<int>(fifth_bits >> i & 1) << 4;
    to[i] = kHasLeast ? scale * static_cast<float>(code) + least
                      : scale * static_cast<float>(code - (1 << (kBits - 1)));
  }
}

// Q4_K and Q5_K: each run of 32 has a scale and a least value of its own, in 6 bits each.
template <int kBits>
void decode_large(const std::byte* block, float* to) {
  Fields fields(block);
  const float of_scales = fields.half();
  const float of_leasts = fields.half();
  const auto packed = fields.bytes<12>();
  const auto fifth_bits = kBits == 5 ? fields.bytes<kRun>() : std::array<uint8_t, kRun>{};
  const auto low_bits = fields.bytes<kLarge / 2>();
  for (size_t run = 0; run < kLarge / kRun; ++run) {
    const int scale = run < 4 ? packed[run] & 63 : (packed[run + 4] & 15) | packed[run - 4] >> 6 << 4;
    const int least = run < 4 ? packed[run + 4] & 63 : packed[run + 4] >> 4 | packed[run] >> 6 << 4;
    for (size_t i = 0; i < kRun; ++i) {
      const int code = nibble(low_bits, run * kRun + i, kRun) | (fifth_bits[i] >> run & 1) << 4;
      *to++ = of_scales * static_cast<float>(scale) * static_cast<float>(code) -
              of_leasts * static_cast<float>(least);
    }
  }
}

void decode_q6_k(const std::byte* block, float* to) {
  Fields fields(block);
  const auto low_bits = fields.bytes<kLarge / 2>();
  const auto high_bits = fields.bytes<kLarge / 4>();
  const auto scales = fields.bytes<kLarge / 16, int8_t>();
  const float of_scales = fields.half();
  for (size_t i = 0; i < kLarge; ++i) {
    const int high = high_bits[i / (4 * kRun) * kRun + i % kRun] >> (i / kRun % 4 * 2) & 3;
    const int code = nibble(low_bits, i, 2 * kRun) | high << 4;
    to[i] = of_scales * static_cast<float>(scales[i / 16]) * static_cast<float>(code - 32);
  }
}

constexpr auto kReadable = std::to_array<BlockType>({
    {"F32", 1, 4, Element::f32, decode_f32},
    {"F16", 1, 2, Element::f16, decode_half<Element::f16>},
    {"BF16", 1, 2, Element::bf16, decode_half<Element::bf16>},
    {"Q8_0", kRun, 34, Element::f32, decode_q8_0},
    {"Q4_0", kRun, 18, Element::f32, decode_small<4, false>},
    {"Q4_1", kRun, 20, Element::f32, decode_small<4, true>},
    {"Q5_0", kRun, 22, Element::f32, decode_small<5, false>},
    {"Q5_1", kRun, 24, Element::f32, decode_small<5, true>},
    {"Q4_K", kLarge, 144, Element::f32, decode_large<4>},
    {"Q5_K", kLarge, 176, Element::f32, decode_large<5>},
    {"Q6_K", kLarge, 210, Element::f32, decode_q6_k},
});

// By id. The gaps were withdrawn.
constexpr auto kNames = std::to_array<std::string_view>(
    {"F32",   "F16",    "Q4_0",  "Q4_1", "",     "",        "Q5_0",   "Q5_1",    "Q8_0",  "Q8_1",   "Q2_K",
     "Q3_K",  "Q4_K",   "Q5_K",  "Q6_K", "Q8_K", "IQ2_XXS", "IQ2_XS", "IQ3_XXS", "IQ1_S", "IQ4_NL", "IQ3_S",
     "IQ2_S", "IQ4_XS", "I8",    "I16",  "I32",  "I64",     "F64",    "IQ1_M",   "BF16",  "",       "",
     "",      "TQ1_0",  "TQ2_0", "",     "",     "",        "MXFP4",  "NVFP4"});

}  // namespace

std::string type_name(uint32_t id) {
  return id < kNames.size() && !kNames[id].empty() ? std::string(kNames[id]) : "type " + std::to_string(id);
}

const BlockType* find_block_type(std::string_view name) {
  const auto* found = std::ranges::find(kReadable, name, &BlockType::name);
  return found == kReadable.end() ? nullptr : found;
}

std::vector<std::string> block_type_names() {
  std::vector<std::string> names(kReadable.size());
  std::ranges::transform(kReadable, names.begin(), &BlockType::name);
  return names;
}

float unpack_q4_0(const std::byte* block, uint8_t* codes) {
  Fields fields(block);
  const float scale = fields.half();
  const auto bits = fields.bytes<kRun / 2>();
  for (size_t i = 0; i < kRun; ++i) codes[i] = static_cast<uint8_t>(nibble(bits, i, kRun / 2));
  return scale;
}

}  // namespace assay::gguf
