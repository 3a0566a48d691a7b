#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"

namespace assay {

struct Item;

// Text that was generated elsewhere: rows of `id` and `outputs`, and `suite` if it serves several. A run's
// journal is such a file.
class OutputsFile {
 public:
  // Keeps the rows that are for this suite. `path` may be a run's folder.
  OutputsFile(const std::filesystem::path& path, const std::string& suite);

  const std::string& digest() const { return digest_; }

  // Never empty. An item that has none is an error, not a wrong answer.
  const std::vector<std::string>& of(const Item& item) const;

  // The places among those whose entry in `finish_reasons` is "length".
  const std::vector<size_t>& cut_off(const Item& item) const { return entry_of(item).cut_off; }

  // An id that no item has means that the file is another suite's, or counts from 1.
  void expect_only(const std::vector<Item>& items) const;

 private:
  struct Entry {
    std::vector<std::string> outputs;
    std::vector<size_t> cut_off;
    int line;
    std::string question;
  };

  const Entry& entry_of(const Item& item) const;

  std::string file_;
  std::string digest_;
  std::map<std::string, Entry> by_id_;
};

}  // namespace assay
