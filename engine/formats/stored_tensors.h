#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "engine/backend/tensor.h"

namespace assay {

struct StoredTensor {
  std::string file;
  std::string type;  // as the file's format spells it: F32, I32, Q4_K, ...
  std::vector<size_t> shape;
  std::span<const std::byte> bytes;
};

constexpr const char* kFetchAgain = "Delete the file, and copy or download it again.";

// For a file that ends before its own header says.
Error cut_off(const std::string& file, size_t size, uint64_t needed);
// A clone without Git LFS has a few lines of text in place of each large file.
void expect_no_lfs_pointer(std::span<const std::byte> content, const std::string& file);

// The tensors of some files by name. It checks those that are asked for, and knows which never were.
class StoredTensors {
 public:
  // The listing is the file that says which tensors there are.
  explicit StoredTensors(std::string listing = "", std::map<std::string, StoredTensor> tensors = {})
      : listing_(std::move(listing)), tensors_(std::move(tensors)) {}

  const std::string& listing() const { return listing_; }
  bool has(const std::string& name) const { return tensors_.contains(name); }
  std::vector<std::string> unused() const;

  // Unchecked. Peeking does not count as a use.
  const StoredTensor& peek(const std::string& name) const;
  const StoredTensor& take(const std::string& name);
  // Of one of those types of safetensors', with that shape and all its bytes.
  const StoredTensor& take(const std::string& name, const std::vector<std::string>& types,
                           const std::vector<size_t>& shape);
  // A vector or a matrix.
  TensorView floats(const std::string& name, const std::vector<size_t>& shape);
  // Such a matrix, though the file may leave out its dimensions of 1.
  TensorView squeezed_floats(const std::string& name, size_t rows, size_t columns);

  void expect_shape(const std::string& name, const std::vector<size_t>& shape);
  Error error(const std::string& name, const std::string& problem, const std::string& remedy) const;

 private:
  std::string listing_;
  std::map<std::string, StoredTensor> tensors_;
  std::set<std::string> used_;
};

constexpr const char* kSameModel = "Check that config.json and the weights belong to the same model.";

}  // namespace assay
