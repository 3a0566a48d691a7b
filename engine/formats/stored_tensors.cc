#include "engine/formats/stored_tensors.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace assay {
namespace {

std::string describe_shape(const std::vector<size_t>& shape) {
  std::vector<std::string> sizes(shape.size());
  for (size_t i = 0; i < shape.size(); ++i) sizes[i] = std::to_string(shape[i]);
  return "[" + join(sizes, ", ") + "]";
}

size_t bytes_of(const std::string& type) { return type.ends_with("32") ? 4 : type.ends_with("16") ? 2 : 1; }

}  // namespace

Error cut_off(const std::string& file, size_t size, uint64_t needed) {
  const auto bytes = [](uint64_t count) {
    return with_commas(static_cast<int64_t>(std::min<uint64_t>(count, INT64_MAX)));
  };
  return bad_input(
      {file},
      fmt::format("the checkpoint is cut off: it has {} bytes of at least {}", bytes(size), bytes(needed)),
      kFetchAgain);
}

void expect_no_lfs_pointer(std::span<const std::byte> content, const std::string& file) {
  const std::string_view text(reinterpret_cast<const char*>(content.data()), content.size());
  if (!text.starts_with("version https://git-lfs")) return;
  throw bad_input({file}, "this is a Git LFS pointer, not the weights", "Run `git lfs pull` in its folder.");
}

std::vector<std::string> StoredTensors::unused() const {
  std::vector<std::string> names;
  for (const auto& [name, tensor] : tensors_) {
    if (!used_.contains(name)) names.push_back(name);
  }
  return names;
}

const StoredTensor& StoredTensors::peek(const std::string& name) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) throw bad_input({listing_}, "there is no tensor '" + name + "'", kSameModel);
  return found->second;
}

const StoredTensor& StoredTensors::take(const std::string& name) {
  used_.insert(name);
  return peek(name);
}

const StoredTensor& StoredTensors::take(const std::string& name, const std::vector<std::string>& types,
                                        const std::vector<size_t>& shape) {
  const StoredTensor& stored = take(name);
  if (std::ranges::count(types, stored.type) == 0) {
    throw error(name, "is " + excerpt(stored.type) + ", which is not supported",
                "Use a checkpoint that has it in " + join(types, ", ") +
                    ". One that is quantized must say how in config.json's quantization_config.");
  }
  expect_shape(name, shape);
  size_t bytes = bytes_of(stored.type);
  bool overflows = false;
  for (const size_t size : shape) overflows |= __builtin_mul_overflow(bytes, size, &bytes);
  if (overflows || bytes != stored.bytes.size())
    throw error(name, "does not have as many bytes as its shape needs", kFetchAgain);
  return stored;
}

TensorView StoredTensors::floats(const std::string& name, const std::vector<size_t>& shape) {
  const StoredTensor& stored = take(name, {"F32", "BF16", "F16"}, shape);
  const Element element = stored.type == "F32"   ? Element::f32
                          : stored.type == "F16" ? Element::f16
                                                 : Element::bf16;
  const size_t columns = shape.size() == 2 ? shape[1] : 1;
  return {stored.bytes.data(), element, shape.empty() ? 1 : shape[0], columns, columns};
}

TensorView StoredTensors::squeezed_floats(const std::string& name, size_t rows, size_t columns) {
  std::vector<size_t> shape = {rows, columns};
  while (shape.size() > take(name).shape.size() && shape.back() == 1) shape.pop_back();
  return floats(name, shape);
}

void StoredTensors::expect_shape(const std::string& name, const std::vector<size_t>& shape) {
  if (take(name).shape == shape) return;
  throw error(name,
              fmt::format("has shape {}, but the config implies {}", describe_shape(take(name).shape),
                          describe_shape(shape)),
              kSameModel);
}

Error StoredTensors::error(const std::string& name, const std::string& problem,
                           const std::string& remedy) const {
  return bad_input({tensors_.at(name).file}, fmt::format("tensor '{}' {}", name, problem), remedy);
}

}  // namespace assay
