// A property: however a table is saved, its cells read back.
#include <random>
#include <span>

#include "base/text.h"
#include "tests/suites/data/reading.h"

namespace assay::testing {
namespace {

using Grid = std::vector<std::vector<std::string>>;

class Saver {
 public:
  explicit Saver(unsigned seed) : random_(seed) {}

  Grid table() {
    Grid rows = {{"question", "A", "B", "answer"}};
    for (size_t left = 1 + random_() % 6; left > 0; --left) rows.push_back({cell(), cell(), cell(), cell()});
    return rows;
  }

  // Returns the file's name and its bytes.
  std::pair<std::string, std::string> save(const Grid& rows) {
    const std::string delimiter = pick({",", ";", "\t"});
    const std::string end = pick({"\n", "\r\n", "\r"});
    const std::string empty_row = pick({"", delimiter + delimiter + delimiter}) + end;
    const bool quotes_all = happens();
    std::string text = happens() ? "Quiz 2" + empty_row + (happens() ? empty_row : "") : "";
    for (std::vector<std::string> row : rows) {
      const bool is_header = row == rows.front();
      for (std::string& cell : row)
        cell = quoted(is_header && happens() ? cell + " " : cell, delimiter, end, quotes_all);
      text += join(row, delimiter) + end + (happens() ? empty_row : "");
    }
    return {delimiter == "\t" ? pick({"q.tsv", "q.txt", "q.csv"}) : "q.csv", encoded(text)};
  }

 private:
  bool happens() { return random_() % 3 == 0; }
  std::string pick(const std::vector<std::string>& all) { return all[random_() % all.size()]; }

  std::string cell() {
    std::string text = pick({"Où", "x", "7", "€"});
    for (size_t left = random_() % 4; left > 0; --left)
      text += pick({", ", ",", ";", "\t", "\n", "\"", " ", "|"}) + pick({"café", "b", "3.5"});
    return text;
  }

  static std::string quoted(const std::string& cell, const std::string& delimiter, const std::string& end,
                            bool always) {
    if (!always && cell.find_first_of(delimiter + "\n\"") == std::string::npos) return cell;
    return '"' + join(split(join(split(cell, '"'), "\"\""), '\n'), end) + '"';
  }

  std::string encoded(const std::string& text) {
    const std::string encoding = pick({"utf-8", "marked", "1252", "le", "be"});
    if (encoding == "utf-8") return text;
    if (encoding == "marked") return "\xEF\xBB\xBF" + text;
    std::string bytes = encoding == "le" ? "\xFF\xFE" : encoding == "be" ? "\xFE\xFF" : "";
    for (size_t at = 0; at < text.size();) {
      const char32_t point = next_code_point(text, at);
      if (encoding == "be") bytes += static_cast<char>(point >> 8);
      bytes += encoding == "1252" && point == U'€' ? '\x80' : static_cast<char>(point);
      if (encoding == "le") bytes += static_cast<char>(point >> 8);
    }
    return bytes;
  }

  std::mt19937 random_;
};

TEST(Saving, ATableReadsBackInAnyDelimiterLineEndEncodingAndLayout) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Saver saver(seed);
    const Grid rows = saver.table();
    Value::List expected;
    for (const auto& row : std::span(rows).subspan(1))
      expected.emplace_back(
          Value::Map{{"question", row[0]}, {"A", row[1]}, {"B", row[2]}, {"answer", row[3]}});
    const auto file = saver.save(rows);
    std::string got;
    logged([&] { got = rows_of(read_saved(file.first, file.second)); });
    ASSERT_EQ(got, to_json(expected))
        << "seed " << seed << ", " << file.first << ": " << decode_text(file.second, "");
  }
}

TEST(Saving, OneColumnKeepsItsCommasWhereExcelDividesBySemicolons) {
  EXPECT_EQ(rows_of(read_saved("one.csv", "prompt\r\nHello, world\r\n\"a; b\"\r\nDear Sir,\r\n")),
            R"([{"prompt":"Hello, world"},{"prompt":"a; b"},{"prompt":"Dear Sir,"}])");
}

TEST(Saving, ATitleMayHaveADateInItsFarCorner) {
  EXPECT_EQ(rows_of(read_saved("quiz.csv", "Quiz 2,,,2024-05-01\n,,,\nq,a,b,c\n1,2,3,4\n")),
            R"([{"q":"1","a":"2","b":"3","c":"4"}])");
}

}  // namespace
}  // namespace assay::testing
