#include "tests/suites/data/reading.h"

namespace assay::testing {
namespace {

TEST(Delimited, KeepsCellsAsWrittenAndTrimsNames) {
  EXPECT_EQ(rows_of(read_saved("t.csv", " Id ,b,c,d,e\n007,None, NA ,\"a,\"\"b\"\"\",5\" nail\n")),
            R"([{"Id":"007","b":"None","c":" NA ","d":"a,\"b\"","e":"5\" nail"}])");
}

TEST(Delimited, ReadsAFileHoweverItWasSaved) {
  const std::string clean = R"([{"q":"one, two\nthree","a":"x","note":"n"},{"q":"four","a":"y","note":""}])";
  for (const char* content : {
           "q,a,note\n\"one, two\nthree\",x,n\nfour,y,\n",
           "\xEF\xBB\xBFq,a,note\r\n\"one, two\r\nthree\",x,n\r\nfour,y,\r\n",
           "q,a,note\r\"one, two\rthree\",x,n\rfour,y",
           "q;a;note\n\"one, two\nthree\";x;n\nfour;y;\n",
           "q\ta\tnote\n\"one, two\nthree\"\tx\tn\nfour\ty\n",
           "sep=;\nq;a;note\n\"one, two\nthree\";x;n\nfour;y;\n",
           "Quiz,,\nSaved on Monday, at noon\nq,a,note\n\"one, two\nthree\",x,n\nfour,y,\n",
           "Quiz\nVersion;2\n;;\nq;a;note\n\"one, two\nthree\";x;n\nfour;y;\n",
           "\nq,a,note\n,,\n\"one, two\nthree\",x,n\n  \nfour,y,\n\n\n",
           ",q,,a,note,,\n,\"one, two\nthree\",,x,n,\n,four,,y,,,,\n",
       }) {
    for (const char* name : {"t.csv", "t.tsv", "t.txt"}) {
      EXPECT_EQ(rows_of(read_saved(name, content)), clean) << name << ":\n" << content;
    }
  }
}

TEST(Delimited, CountsLinesAsAnEditorDoes) {
  const Table table = read_saved("t.csv", "sep=,\r\nQuiz\r\n\r\nq,a\r\n\"1\r\n2\",x\r\n\r\n3,y\r\n");
  EXPECT_EQ(table.header_line, 4);
  EXPECT_EQ(lines_of(table), (std::vector{5, 8}));
}

TEST(Delimited, KeepsACarriageReturnThatIsNotTheFilesLineEnd) {
  EXPECT_EQ(rows_of(read_saved("t.csv", "q,a\n\"1\r\n2\",x\n")), R"([{"q":"1\r\n2","a":"x"}])");
}

TEST(Delimited, TakesNamesInPlaceOfAHeader) {
  const Table table = read_saved("t.csv", "1,5;x\ntwo;y\n", {.columns = {"q", "a"}});
  EXPECT_EQ(rows_of(table), R"([{"q":"1,5","a":"x"},{"q":"two","a":"y"}])");
  EXPECT_EQ(table.header_line, 0);
}

TEST(Delimited, NamesAnUnnamedColumnThatHasCells) {
  EXPECT_EQ(rows_of(read_saved("t.csv", ",text\n0,hello\n")), R"([{"column_1":"0","text":"hello"}])");
}

TEST(Delimited, ReadsOneColumnWhateverItsPunctuation) {
  EXPECT_EQ(rows_of(read_saved("t.csv", "prompt\nstop; go\n\"a, b; c\"\n")),
            R"([{"prompt":"stop; go"},{"prompt":"a, b; c"}])");
}

TEST(Delimited, SkipsATitleAboveOneColumnWithAUsualName) {
  EXPECT_EQ(rows_of(read_saved("t.csv", "My prompts\n\nPrompt\n2, 3?\ntext\n")),
            R"([{"Prompt":"2, 3?"},{"Prompt":"text"}])");
  EXPECT_EQ(rows_of(read_saved("t.csv", "word\ntext\n")), R"([{"word":"text"}])");
  EXPECT_EQ(read_saved("t.csv", "User message\nhello there\nquestion\nbye\n").rows.size(), 3);
}

TEST(Delimited, TakesNoHeaderWithColonsForATitle) {
  for (const char* content : {"Question:, Answer:\nCapital, Paris\n", "prompt,Notes:,2024\nhello,none,yes\n"})
    EXPECT_EQ(read_saved("t.csv", std::string(content) + "one,two\n").header_line, 1) << content;
}

TEST(Delimited, ASpaceAfterEveryDelimiterIsPartOfIt) {
  EXPECT_EQ(rows_of(read_saved("t.csv", "q, a\n1, \"x,y\"\n2,  z\n")),
            R"([{"q":"1","a":"x,y"},{"q":"2","a":" z"}])");
  EXPECT_EQ(rows_of(read_saved("t.csv", "q, a\n1, x\n2,y\n")), R"([{"q":"1","a":" x"},{"q":"2","a":"y"}])");
}

TEST(Delimited, ReadsTabsWithoutQuoting) {
  EXPECT_EQ(rows_of(read_saved("t.tsv", "q\ta\n\"Go,\" it said\t\"x\"\n")),
            R"([{"q":"\"Go,\" it said","a":"\"x\""}])");
}

TEST(Delimited, RefusesWhatItWouldMisread) {
  EXPECT_TRUE(refuses_file("t.csv", "q,a\n1,x\n\"2,y\n3,z\n", {"t.csv:3:", "never closed"}));
  EXPECT_TRUE(refuses_file("t.csv", "q,a\n\"1,x\n\"2\",y\n", {"t.csv:2:", "closing quote"}));
  EXPECT_TRUE(refuses_file("t.csv", "q,a,\n1,x,\n2,y,z\n", {"t.csv:3:", "3 cells"}));
  EXPECT_TRUE(refuses_file("t.csv", "q,a\nu,v,w\nx,y,z\n", {"t.csv:2:", "3 cells"}));
  EXPECT_TRUE(refuses_file("t.csv", "prompt\nWell, yes\nNo; thanks\n", {"t.csv:2:", "2 cells"}));
  EXPECT_TRUE(refuses_file("t.txt", "q\ta\n1\tx\n2\ty\tz\n", {"t.txt:3:", "3 cells"}));
  EXPECT_TRUE(refuses_file("t.csv", "\nq,a,q \n1,2,3\n", {"t.csv:2:", "more than one column"}));
  EXPECT_TRUE(refuses_file("t.csv", "q,a\n,\n", {"t.csv:1:", "no rows"}));
}

TEST(Text, GivesARowForEachLine) {
  const Table table = read_saved("t.txt", "Well, yes\r\n\r\n No, thanks \r\n");
  EXPECT_EQ(rows_of(table), R"([{"text":"Well, yes"},{"text":" No, thanks "}])");
  EXPECT_EQ(lines_of(table), (std::vector{1, 3}));
}

TEST(Text, IsNotTakenForATable) {
  for (const char* content :
       {"It cost 1,000\nNow 2,000\n", "\tIndented\n\tlines\n", "\"Open quote\nand on\n",
        "Stop; look\nWait; listen\n", "red,green\nblue\n", "Well,\u00A0yes\nNo,\u00A0thanks\n"}) {
    const Table table = read_saved("t.txt", content);
    EXPECT_EQ(table.header_line, 0) << content;
    EXPECT_EQ(lines_of(table), (std::vector{1, 2})) << content;
  }
}

TEST(Delimited, ReadsAllOfMmlu) {
  SKIP_WITHOUT_SHARED();
  size_t rows = 0;
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("data/mmlu/test"))) {
    rows += read_table(entry.path(), {.columns = {"question", "A", "B", "C", "D", "answer"}}).rows.size();
  }
  EXPECT_EQ(rows, 14042);
}

}  // namespace
}  // namespace assay::testing
