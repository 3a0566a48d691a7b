#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/value.h"

namespace assay {

// A cell's text, or any other value as JSON.
std::string spelling(const Value& cell);

// A row whose columns go by name: in any case, and with a space or a hyphen for an underscore.
class Cells {
 public:
  using Names = std::initializer_list<std::string_view>;

  // `row` is a map.
  Cells(Value row, Place place);

  const Place& place() const { return place_; }

  // Null if there is no such column. Of several names, the first that there is counts.
  const Value* column(std::string_view name) const;
  const Value* column(Names names) const;

  // The same, but an empty cell is no cell.
  const Value* find(std::string_view name) const;
  const Value* find(Names names) const;

  // The columns' names as they were written, for a message.
  std::string names() const;

 private:
  Value row_;
  std::vector<std::string> plain_names_;
  Place place_;
};

// The list or the map that a spreadsheet's cell spells, as JSON or as Python prints one. Any other cell comes
// back as it is.
Value unpacked(const Value& cell);

}  // namespace assay
