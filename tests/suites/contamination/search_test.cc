#include "suites/contamination/search.h"

#include <gmock/gmock.h>
#include <zlib.h>

#include <set>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "suites/data/corpus.h"
#include "suites/definition/catalog.h"
#include "suites/suite.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// So many words that no other text has.
std::string words(const std::string& stem, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += stem + std::to_string(i) + "x ";
  return text;
}

std::vector<size_t> found_in(const std::vector<Needle>& needles, const std::string& text) {
  const Letters letters(words("before", 20) + text + " " + words("after", 20));
  std::vector<size_t> items;
  for (const Appearance& appearance : Matcher(needles, 13, 0.5).appearances_in(letters)) {
    if (appearance.is_found) items.push_back(appearance.item);
  }
  return items;
}

TEST(Letters, ReadAlikeHoweverTheyWereWritten) {
  EXPECT_EQ(Letters("Don't STOP, café: 3.14!").text(), "dontstopcafe314");
  for (const char* text : {"DON’T\u00A0stop  CAFE\u0301 ３.１４", R"(don\u2019t\nstop\tcaf\u00e9 \"3.14\")",
                           R"(don\\u2019t\\nsto\u200bp caf\\u00E9 314)", "don\x92t stop caf\xE9 3,14",
                           R"(\ud835\udc1dont stop cafe 314\)"})
    EXPECT_EQ(Letters(text).text(), "dontstopcafe314") << text;
  EXPECT_EQ(Letters(R"(<P class="q">Don&#39;t&nbsp;<b>st&#x6F;p</b> caf&eacute;<br/>3.14</p>)").text(),
            "dontstopcafe314");
  EXPECT_EQ(Letters("a<b and c>d, p<i = 2>1, R&D; Q&A <x>").text(), "abandcdpi21rdqax");
  EXPECT_EQ(Letters("Straße").text(), Letters("STRASSE").text());
  EXPECT_EQ(Letters(R"(2 \times \frac{a}{b})").text(), Letters(R"(2 \\TIMES \\frac{a}{b})").text());
  EXPECT_EQ(Letters("北京是 a city").words(), 5);
  EXPECT_EQ(Letters("ﷺﷺﷺ end").run(1, 1), "end");
}

TEST(Matcher, TellsApartItemsThatShareAPassage) {
  const std::string passage = words("passage", 90);
  const std::vector needles = {Needle::of({passage + "Who wrote it?"}),
                               Needle::of({passage + "Who read it first?"}),
                               Needle::of({passage + "Who wrote it last of all?"})};
  EXPECT_THAT(found_in(needles, passage), IsEmpty());
  EXPECT_THAT(found_in(needles, passage + "Who wrote it?"), ElementsAre(0));
  EXPECT_THAT(found_in(needles, passage + "Who read it first?"), ElementsAre(1));
  EXPECT_THAT(found_in(needles, passage + "Who wrote it last of all?"), ElementsAre(2));
  EXPECT_THAT(found_in(needles, passage + "Who wrote it last of all? " + passage + "Who wrote it?"),
              ElementsAre(2, 0));
}

TEST(Matcher, TellsApartItemsThatDifferInOneWord) {
  const auto text = [](const std::string& word) { return words("a", 20) + word + " " + words("b", 20); };
  const std::vector needles = {Needle::of({text("")}), Needle::of({text("not")}),
                               Needle::of({text("never")})};
  for (size_t i = 0; const char* word : {"", "not", "never"})
    EXPECT_THAT(found_in(needles, text(word)), ElementsAre(i++));
}

TEST(Matcher, FindsAShortQuestionOnlyWithItsChoicesInAnyLayout) {
  const std::string question = "Which of these is true?";
  const std::vector needles = {
      Needle::of({question}, {"Bats can fly", "Whales are fish", "Ice is warm", "Snow is always black"}, {0}),
      Needle::of({question}, {"Bats can fly", "Cats can bark", "Ice is warm", "Snow is always black"}, {0})};
  EXPECT_THAT(found_in(needles, question), IsEmpty());
  for (const std::string& layout :
       {question + "\nA. Bats can fly\nB. Whales are fish\nC. Ice is warm\nD. Snow is always black",
        question + " (1) Ice is warm (2) Snow is always black (3) Whales are fish (4) Bats can fly",
        R"({"choices": ["Bats can fly", "Whales are fish", "Ice is warm", "Snow is always black"], "q": ")" +
            question})
    EXPECT_THAT(found_in(needles, layout), ElementsAre(0)) << layout;
}

TEST(Matcher, LetsChoicesDecideBetweenItemsThatAskTheSame) {
  const std::string question = words("q", 15);
  const std::vector needles = {Needle::of({question}, {"red", "green", "blue"}, {0}),
                               Needle::of({question}, {"red", "green", "pink"}, {0}),
                               Needle::of({question}, {"blue", "red", "green"}, {0}),
                               Needle::of({"Short?"}, {"a", "b"})};
  EXPECT_THAT(found_in(needles, question), ElementsAre(0, 1, 2));
  EXPECT_THAT(found_in(needles, question + "A. red B. green C. pink"), ElementsAre(1));
  EXPECT_THAT(found_in(needles, "Short? a b"), IsEmpty());
  EXPECT_TRUE(duplicates_among(needles, 13).at(0).choices_differ);
  const std::vector<Duplicates> whole = duplicates_among(needles, 20);
  ASSERT_EQ(whole.size(), 1);
  EXPECT_THAT(whole[0].items, ElementsAre(0, 2));
  EXPECT_TRUE(whole[0].answers_differ);
}

TEST(Matcher, SaysHowMuchIsThere) {
  const std::vector needles = {Needle::of({words("a", 15) + words("b", 15) + words("c", 30)})};
  const Matcher matcher(needles, 13, 0.5);
  const Appearance quarter = matcher.appearances_in(Letters("So, " + words("b", 15))).at(0);
  EXPECT_EQ(std::tuple(quarter.overlap, quarter.is_found, quarter.origin), std::tuple(0.25, false, 4));
  const Appearance most = matcher.appearances_in(Letters(words("a", 15) + "[cut] " + words("c", 30))).at(0);
  EXPECT_EQ(std::tuple(most.overlap, most.is_found), std::tuple(0.75, true));
}

TEST(Needles, LeaveOutTheTemplate) {
  const TempFolder folder;
  folder.write("rows.jsonl", R"({"story": "Tom ran.", "q": "Who ran?", "options": ["Tom", "A"]})");
  const auto file = folder.write("suite.yaml", R"(data: rows.jsonl
prompt: "Read this with care: {{ story }}\nQuestion: {{ q }}\nA. {{ options[0] }}\nB. {{ options[1] }}\nAnswer:"
choices: "{{ options }}"
answer: 0
answer_format: index
metrics: [acc]
)");
  const SuiteDefinition definition = select_suites({file}, {}).at(0);
  const Needle needle = needles_of(definition, load_suite(definition, {})).at(0);
  EXPECT_EQ(needle.question.size(), 2);
  EXPECT_EQ(needle.question_key(), "tomranwhoran");
  EXPECT_EQ(needle.words(), 6);
}

class Corpus : public ::testing::Test {
 protected:
  Search search(const std::string& path, size_t threads = 2) const {
    return search_corpus(Matcher(needles, 13, 0.5), corpus_files({folder / path}), threads);
  }

  void write_gzipped(const std::string& name, const std::string& text) const {
    gzFile file = gzopen((folder / name).c_str(), "wb1");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
  }

  TempFolder folder;
  std::string item = words("item", 40);
  std::vector<Needle> needles = {Needle::of({item})};
};

TEST_F(Corpus, CountsAnItemOnceWhereverAFileIsCutAndOnAnyThreads) {
  constexpr size_t kPiece = 1 << 20;
  std::string text(3 * kPiece + 1000, '.');
  const std::vector<size_t> offsets = {kPiece - 100, 2 * kPiece, 3 * kPiece - 1};
  for (const size_t offset : offsets) text.replace(offset - 1, item.size() + 1, "\n" + item);
  folder.write("tree/b/plain.txt", text);
  folder.write("tree/.git/hidden", text);
  write_gzipped("tree/a.gz", text);
  for (const size_t threads : {1, 2, 5}) {
    const Search found = search("tree", threads);
    EXPECT_EQ(found.bytes, 2 * text.size());
    EXPECT_EQ(found.items[0].times_found, 6);
    ASSERT_EQ(found.items[0].best.size(), Traces::kMostKept);
    for (size_t i = 0; const auto& [seen, file, line] : found.items[0].best) {
      EXPECT_EQ(std::tuple(file, line, seen.origin, seen.overlap),
                std::tuple(i / 3, i % 3 + 2, offsets[i % 3], 1.0));
      ++i;
    }
  }
}

TEST_F(Corpus, ReadsUtf16AndParquet) {
  std::string wide = "\xFF\xFE";
  for (const char letter : "\r\n" + item) wide += {letter, '\0'};
  folder.write("wide.txt", wide);
  EXPECT_EQ(search("wide.txt").items[0].best.at(0).line, 2);

  if (!ASSAY_HAS_PARQUET) GTEST_SKIP() << "this build has no Parquet module";
  const std::filesystem::path file = source_path("tests/suites/builtin/arc.parquet");
  const Table table = read_table(file);
  needles = {Needle::of({table.rows.back().fields.find("question")->text()})};
  const Search found = search_corpus(Matcher(needles, needles[0].words(), 0.5), corpus_files({file}), 1);
  EXPECT_EQ(found.items[0].best.at(0).line, table.rows.size());
}

TEST_F(Corpus, RefusesWhatItCannotSearch) {
  folder.write("packed/part.zst", "\x28\xB5\x2F\xFD....");
  EXPECT_TRUE(refuses([&] { search("packed"); }, {"part.zst", "Zstandard"}));
  EXPECT_TRUE(refuses([&] { search("absent"); }, {"absent"}));
  write_gzipped("whole.gz", words("long", 100'000));
  const std::string whole = read_file(folder / "whole.gz");
  for (const char* name : {"cut/a.gz", "cut/b.gz", "cut/c.gz"})
    folder.write(name, whole.substr(0, whole.size() - 99));
  EXPECT_TRUE(refuses([&] { search("cut", 2); }, {"a.gz", "cut off"}));
}

TEST(Mmlu, OnlyPlantedItemsAndTheirDuplicatesAreFound) {
  SKIP_WITHOUT_SHARED();
  const SuiteDefinition definition = select_suites({"mmlu:high_school_us_history,mmlu:moral_scenarios,mmlu:"
                                                    "formal_logic,mmlu:college_computer_science"},
                                                   {})
                                         .at(0);
  const Suite suite = load_suite(definition, {.data = shared_path("data")});
  const std::vector<Needle> needles = needles_of(definition, suite);
  std::string corpus;
  std::set<size_t> planted;
  for (size_t i = 0; i < suite.items.size(); i += 3) {
    corpus += to_json(Value::Map{{"text", to_upper(suite.items[i].question)}}) + "\n";
    if (needles[i].is_checkable(13)) planted.insert(i);
  }
  const std::vector<size_t> all = found_in(needles, corpus);
  std::set<size_t> strays(all.begin(), all.end());
  for (const size_t item : planted) EXPECT_EQ(strays.erase(item), 1) << suite.items[item].id;
  for (const Duplicates& group : duplicates_among(needles, 13)) {
    for (const size_t item : group.choices_differ ? std::vector<size_t>() : group.items) strays.erase(item);
  }
  EXPECT_GT(planted.size(), 400);
  EXPECT_THAT(strays, IsEmpty());
}

}  // namespace
}  // namespace assay::testing
