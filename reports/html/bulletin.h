#pragma once

#include <string>
#include <vector>

#include "reports/run/text_table.h"

namespace assay {

// The result of a check that is no run: a headline, and the tables behind it.
struct Bulletin {
  struct Tile {
    std::string label;
    std::string value;
  };

  struct Table {
    std::string title;
    std::string explanation;
    size_t text_columns = 1;
    std::vector<TableLine> lines;  // the headings first; with no others, it is not shown
    bool is_printed = true;        // in a terminal too
  };

  std::string tone = "plain";  // or good, bad or unsure
  std::string headline;
  std::string lead;
  std::vector<Tile> tiles;
  std::vector<std::string> cautions;
  std::vector<Table> tables;
};

std::string bulletin_page(const Bulletin& bulletin);

// For a terminal: the first lines of the tables, and the headline.
std::string bulletin_text(const Bulletin& bulletin);

}  // namespace assay
