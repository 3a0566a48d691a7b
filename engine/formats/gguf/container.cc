#include "engine/formats/gguf/container.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/text.h"
#include "engine/formats/gguf/blocks.h"

namespace assay::gguf {
namespace {

// The largest vocabularies have half a million merges.
constexpr uint64_t kMostValues = uint64_t{1} << 23;
constexpr uint64_t kMostTensors = uint64_t{1} << 20;
constexpr uint32_t kMostDimensions = 4;
constexpr int kDeepestList = 8;

class Reader {
 public:
  Reader(std::span<const std::byte> content, const std::string& file) : content_(content), file_(file) {}

  size_t offset() const { return offset_; }

  template <class T>
  T number() {
    T value{};
    std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    return value;
  }

  std::string text() { return mend_utf8(bytes(number<uint64_t>())); }

  Value value(uint32_t type, int depth = 0) {
    if (++values_ > kMostValues) throw broken("its header has over " + with_commas(kMostValues) + " values");
    switch (type) {
      case 0: return number<uint8_t>();
      case 1: return number<int8_t>();
      case 2: return number<uint16_t>();
      case 3: return number<int16_t>();
      case 4: return number<uint32_t>();
      case 5: return number<int32_t>();
      case 6: return double{number<float>()};
      case 7: return number<uint8_t>() != 0;
      case 8: return text();
      case 9: return list(depth);
      case 10: return number<uint64_t>();
      case 11: return number<int64_t>();
      case 12: return number<double>();
      default: throw broken(fmt::format("its header has a value of type {}, and GGUF has 0 to 12", type));
    }
  }

  Error broken(const std::string& problem) const { return bad_input({file_}, problem, kFetchAgain); }

 private:
  std::string_view bytes(uint64_t count) {
    if (count > content_.size() - offset_)
      throw cut_off(file_, content_.size(), std::max(count, offset_ + count));
    offset_ += count;
    return {reinterpret_cast<const char*>(content_.data()) + offset_ - count, count};
  }

  Value list(int depth) {
    if (depth == kDeepestList) throw broken(fmt::format("its header nests lists over {} deep", kDeepestList));
    const auto type = number<uint32_t>();
    Value::List items;
    for (auto left = number<uint64_t>(); left > 0; --left) items.push_back(value(type, depth + 1));
    return items;
  }

  std::span<const std::byte> content_;
  const std::string& file_;
  size_t offset_ = 0;
  uint64_t values_ = 0;
};

void expect_known_version(Reader& reader, const std::string& file) {
  if (reader.number<std::array<char, 4>>() != std::array{'G', 'G', 'U', 'F'})
    throw reader.broken("this is not a GGUF file");
  const auto version = reader.number<uint32_t>();
  if (version == 2 || version == 3) return;
  const bool is_swapped = version % 0x10000 == 0;
  throw bad_input(
      {file},
      (is_swapped ? "big-endian GGUF" : fmt::format("GGUF version {}", version)) + " is not supported",
      "Convert the model again, to little-endian version 2 or 3.");
}

struct Record {
  std::string name;
  std::vector<size_t> shape;
  uint32_t type = 0;
  uint64_t offset = 0;
};

Record read_record(Reader& reader) {
  Record record{reader.text()};
  const auto dimensions = reader.number<uint32_t>();
  if (dimensions == 0 || dimensions > kMostDimensions)
    throw reader.broken(fmt::format("tensor {} has {} dimensions", excerpt(record.name), dimensions));
  for (uint32_t i = 0; i < dimensions; ++i)
    record.shape.insert(record.shape.begin(), reader.number<uint64_t>());
  record.type = reader.number<uint32_t>();
  record.offset = reader.number<uint64_t>();
  return record;
}

size_t alignment_of(const Value::Map& metadata, const Reader& reader) {
  const auto stated = std::ranges::find(metadata, "general.alignment", &Value::Map::value_type::first);
  if (stated == metadata.end()) return 32;
  const Value& size = stated->second;
  if (size.is_integer() && size.integer() <= INT32_MAX && size.integer() > 0) return size.integer();
  throw reader.broken("its general.alignment is not a size");
}

}  // namespace

Container parse(std::span<const std::byte> content, const std::string& file) {
  expect_no_lfs_pointer(content, file);
  Reader reader(content, file);
  expect_known_version(reader, file);
  const auto tensors = reader.number<uint64_t>();
  if (tensors > kMostTensors) throw reader.broken("it lists over " + with_commas(kMostTensors) + " tensors");

  Container container;
  for (auto left = reader.number<uint64_t>(); left > 0; --left) {
    std::string key = reader.text();
    container.metadata.emplace_back(std::move(key), reader.value(reader.number<uint32_t>()));
  }
  std::vector<Record> records;
  while (records.size() < tensors) records.push_back(read_record(reader));

  const size_t data_start = round_up(reader.offset(), alignment_of(container.metadata, reader));
  for (const Record& record : records) {
    StoredTensor& tensor = container.tensors[record.name] = {file, type_name(record.type), record.shape};
    const BlockType* type = find_block_type(tensor.type);
    if (type == nullptr) continue;
    uint64_t size = type->bytes;
    uint64_t end = 0;
    bool is_impossible = record.shape.back() % type->weights != 0;
    for (const size_t& count : record.shape)
      is_impossible |=
          __builtin_mul_overflow(size, &count == &record.shape.back() ? count / type->weights : count, &size);
    if (is_impossible || __builtin_add_overflow(data_start, record.offset, &end) ||
        __builtin_add_overflow(end, size, &end))
      throw reader.broken("tensor " + excerpt(record.name) + " has an impossible shape or place");
    if (end > content.size()) throw cut_off(file, content.size(), end);
    tensor.bytes = content.subspan(end - size, size);
  }
  return container;
}

}  // namespace assay::gguf
