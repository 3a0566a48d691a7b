#include "tests/suites/data/reading.h"

namespace assay::testing {
namespace {

TEST(JsonRows, ReadsEitherLayoutUnderEitherName) {
  for (const char* content : {
           "{\"q\":\"}\\\"\"}\n{\"q\":[{},2]}\n",
           "\r\n{\"q\":\"}\\\"\"}\r\n \r\n{\"q\":[{},2]}",
           "{\"q\":\"}\\\"\"}\r\xEF\xBB\xBF{\"q\":[{},2]}\r",
           "[{\"q\":\"}\\\"\"},{\"q\":[{},2]}]",
           "{\n \"q\": \"}\\\"\"\n}\n{\n \"q\": [\n{},\n2]\n}\n",
       }) {
    for (const char* name : {"t.jsonl", "t.json"}) {
      EXPECT_EQ(rows_of(read_saved(name, content)), R"([{"q":"}\""},{"q":[{},2]}])") << content;
    }
  }
}

TEST(JsonRows, KnowsTheLineOfEachRow) {
  EXPECT_EQ(lines_of(read_saved("t.jsonl", "{}\r\r{}\r")), (std::vector{1, 3}));
  EXPECT_EQ(lines_of(read_saved("t.json", "[\n{\n},\n\n{}, {}]")), (std::vector{2, 5, 5}));
  EXPECT_EQ(lines_of(read_saved("t.json", "{\"v\":1,\"w\":\"rows\",\n\"rows\":[\n{},\n{}],\"x\":\"rows\"}")),
            (std::vector{3, 4}));
}

TEST(JsonRows, FindsTheListOfRowsInAnObject) {
  const char* two = R"({"tags":["x"],"dev":[{"q":1}],"test":[{"q":2}]})";
  EXPECT_EQ(rows_of(read_saved("t.json", R"({"tags":["x"],"data":[{"q":1}]})")), R"([{"q":1}])");
  EXPECT_EQ(rows_of(read_saved("t.json", two, {.rows_key = "test"})), R"([{"q":2}])");
  EXPECT_TRUE(refuses_file("t.json", two, {"several lists", "dev, test"}));
  EXPECT_TRUE(refuses_file("t.json", two, {"tset", "test"}, {.rows_key = "tset"}));
}

TEST(JsonRows, ReadsColumnsAsPandasWritesThem) {
  for (const char* content : {R"({"q": {"0": "NaN", "7": "b"}, "n": {"0": [1], "7": NaN}})",
                              R"({"q": ["NaN", "b"], "n": [[1], NaN]})"})
    EXPECT_EQ(rows_of(read_saved("t.json", content)), R"([{"q":"NaN","n":[1]},{"q":"b","n":null}])");
}

TEST(JsonRows, ALoneRowStaysWhole) {
  EXPECT_EQ(rows_of(read_saved("t.json", R"({"a":[1],"b":[1,2]})")), R"([{"a":[1],"b":[1,2]}])");
  EXPECT_EQ(rows_of(read_saved("t.jsonl", R"({"messages":[{"a":1}]})")), R"([{"messages":[{"a":1}]}])");
  EXPECT_EQ(rows_of(read_saved("t.json", R"({"choices":["x"]})")), R"([{"choices":["x"]}])");
}

TEST(JsonRows, PassesOverCommentsAndALastComma) {
  const Table table = read_saved("t.json", R"(// from "v2"
[ /* ] on
  two lines */ {"url": "http://x/*#,}", "list": [1, 2,],},  # isn't {
  {"url": "\"//"}, // last
])");
  EXPECT_EQ(rows_of(table), R"([{"url":"http://x/*#,}","list":[1,2]},{"url":"\"//"}])");
  EXPECT_EQ(lines_of(table), (std::vector{3, 4}));
}

TEST(JsonRows, BlamesTheBrokenLine) {
  for (const std::string line :
       {R"({"q":1)", R"({"q":"1)", R"({"q":,})", R"({"q":1,,})", "/* {}", R"({"q":1}})", "oops"}) {
    EXPECT_TRUE(refuses_file("t.jsonl", "{}\n" + line + "\n{}\n", {"t.jsonl:2:", "not valid JSON"})) << line;
  }
  EXPECT_TRUE(refuses_file("t.json", "[\n{},\n{\"q\":", {"t.json:3:", "not valid JSON"}));
}

TEST(JsonRows, RefusesWhatIsNotRows) {
  EXPECT_TRUE(refuses_file("t.jsonl", "{}\n[1]\n", {"t.jsonl:2:", "a list, not an object"}));
  EXPECT_TRUE(refuses_file("t.json", "[{},\n\"x\"]", {"t.json:2:", "text, not an object"}));
  EXPECT_TRUE(refuses_file("t.json", "[]", {"no rows"}));
  EXPECT_TRUE(refuses_file("t.json", R"({"data":[]})", {"no rows"}));
}

}  // namespace
}  // namespace assay::testing
