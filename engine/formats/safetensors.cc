#include "engine/formats/safetensors.h"

#include <cstdint>
#include <cstring>

#include "base/field.h"
#include "base/json.h"

namespace assay {
namespace {

constexpr uint64_t kMostHeaderBytes = 100'000'000;  // the format's own limit

Field read_header(std::string_view text, const std::string& file) {
  try {
    // No lines: the header is not something to mend in an editor.
    return {parse_json(text, {file}), file};
  } catch (const Error& error) {
    throw bad_input({file}, "the checkpoint's header is " + error.problem(), kFetchAgain);
  }
}

}  // namespace

std::map<std::string, StoredTensor> parse_safetensors(std::span<const std::byte> content,
                                                      const std::string& file) {
  const std::string_view text(reinterpret_cast<const char*>(content.data()), content.size());
  expect_no_lfs_pointer(content, file);
  uint64_t header_size = 0;
  if (content.size() < sizeof header_size) throw cut_off(file, content.size(), sizeof header_size);
  std::memcpy(&header_size, content.data(), sizeof header_size);
  if (header_size > kMostHeaderBytes) throw bad_input({file}, "this is not a safetensors file", kFetchAgain);
  const size_t data_start = sizeof header_size + header_size;
  if (content.size() < data_start) throw cut_off(file, content.size(), data_start);

  std::map<std::string, StoredTensor> tensors;
  for (const Field& entry : read_header(text.substr(sizeof header_size, header_size), file).members()) {
    if (entry.key() == "__metadata__") continue;
    const std::vector<Field> offsets = entry.at("data_offsets").items();
    if (offsets.size() != 2 || offsets[0].integer() < 0 || offsets[1].integer() < offsets[0].integer()) {
      throw entry.error("tensor " + entry.name() + " has impossible offsets", kFetchAgain);
    }
    const size_t begin = data_start + offsets[0].integer();
    const size_t end = data_start + offsets[1].integer();
    if (end > content.size()) throw cut_off(file, content.size(), end);

    StoredTensor tensor{file, entry.at("dtype").text(), {}, content.subspan(begin, end - begin)};
    for (const Field& size : entry.at("shape").items()) tensor.shape.push_back(size.integer_from(0));
    tensors.emplace(entry.key(), std::move(tensor));
  }
  return tensors;
}

}  // namespace assay
