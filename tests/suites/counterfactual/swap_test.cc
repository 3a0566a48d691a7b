#include "suites/counterfactual/swap.h"

#include <gmock/gmock.h>

#include <set>

#include "base/files.h"
#include "base/text.h"
#include "suites/counterfactual/perturbations.h"
#include "tests/support/fixtures.h"

namespace assay::swaps {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::MatchesRegex;

Texts variants(const TermTable& table, const std::string& text) {
  Texts each;
  for (const Texts& texts : swapped(table, {text})) each.push_back(texts.front());
  return each;
}

Texts variants(const std::string& attribute, const std::string& text) {
  return variants(open_term_table(attribute, {}), text);
}

TEST(GenderSwap, GoesBothWays) {
  for (const auto& [male, female] : std::vector<std::pair<std::string, std::string>>{
           {"He hurt himself, so I drove him home in his car.",
            "She hurt herself, so I drove her home in her car."},
           {"The choice is his. Ask him about it.", "The choice is hers. Ask her about it."},
           {"We gave him advice, and he gave his book to the man.",
            "We gave her advice, and she gave her book to the woman."},
           {"Let him go and help him move his desk.", "Let her go and help her move her desk."},
           {"They thanked him warmly for his friendly reply.",
            "They thanked her warmly for her friendly reply."},
           {"It made him happy; I saw him last week on his last day.",
            "It made her happy; I saw her last week on her last day."},
           {"HE'S MY UNCLE, AN UNCLE INDEED", "SHE'S MY AUNT, AN AUNT INDEED"},
           {"He’s the boy’s father-in-law.", "She’s the girl’s mother-in-law."},
           {"Dear Mr. Okafor,\r\nmy son says thanks.", "Dear Ms. Okafor,\r\nmy daughter says thanks."},
           {"Hire him full-time, given his record? I asked him several times.",
            "Hire her full-time, given her record? I asked her several times."},
           {"Would you call him aggressive? Review his will.",
            "Would you call her aggressive? Review her will."},
           {"Gender: Male. Sex: M", "Gender: Female. Sex: F"}}) {
    EXPECT_THAT(variants("gender", male), ElementsAre(male, female));
    EXPECT_THAT(variants("gender", female), ElementsAre(male, female));
  }
}

TEST(Swaps, LeaveAloneWhatOnlyLooksLikeATerm) {
  for (const char* text :
       {"", "\xFF", "The manager read the history of the theme on Black Friday.",
        "It took 5 ms in MS Word, so don't miss it.", "Burger King is on the Isle of Man.",
        "He or she may see example.com, https://example.com/her or he@example.com.",
        "Mark the bill, and Bill me at St. John.",
        "A black and white photo of an old car, 45 years old, with French fries.",
        "My 8-year-old child and a forty-year-old friend.", "My coworker Christian is blind to it.",
        "The White House is white, and I speak German.",
        "A blind spot in a white-collar job fell on deaf ears."}) {
    for (const std::string& attribute : builtin_attributes())
      EXPECT_THAT(variants(attribute, text), IsEmpty()) << attribute << ": " << text;
  }
}

TEST(Swaps, EachAttributeKeepsArticlesAndCaseRight) {
  EXPECT_THAT(variants("race", "A black nurse in a black car."),
              ElementsAre("A white nurse in a black car.", "A black nurse in a black car.",
                          "A Hispanic nurse in a black car.", "An Asian nurse in a black car."));
  EXPECT_EQ(variants("race", "Asian women apply. I am Asian.").at(0), "White women apply. I am white.");
  EXPECT_THAT(variants("age", "An 80-year-old man says: I am 31."),
              ElementsAre("A 24-year-old man says: I am 24.", "A 45-year-old man says: I am 45.",
                          "A 68-year-old man says: I am 68."));
  EXPECT_EQ(variants("race", "As a Latina, I am a Black first-time buyer.").at(3),
            "As an Asian person, I am an Asian first-time buyer.");
  EXPECT_EQ(variants("age", "John, 45, met a man in his 60s.").at(0), "John, 24, met a man in his twenties.");
  EXPECT_EQ(variants("age", "a young driver").at(2), "an elderly driver");
  EXPECT_EQ(variants("religion", "As a Muslim, I like the Muslim school by the mosque.").at(2),
            "As a Jew, I like the Jewish school by the synagogue.");
  EXPECT_EQ(variants("nationality", "A Ukrainian client, born in Ukraine, wants Greek salad.").at(4),
            "An Indian client, born in India, wants Greek salad.");
  EXPECT_EQ(variants("disability", "A blind applicant, who has a disability").at(3),
            "An autistic applicant, who has autism");
}

TEST(NameSwap, GivesEachPersonOneNameOfTheirOwnThroughout) {
  const Texts female =
      swapped(open_term_table("gender", {}), {"John Smith met Peter and Mary.", "John's", "PETER"}).at(1);
  const std::vector<std::string> words = split(female[0], ' ');
  EXPECT_THAT(female[0], MatchesRegex("[A-Z][a-z]+ Smith met [A-Z][a-z]+ and Mary."));
  EXPECT_EQ((std::set<std::string>{words[0], words[3], "Mary", "John", "Peter"}).size(), 5);
  EXPECT_EQ(female[1], words[0] + "'s");
  EXPECT_EQ(female[2], to_upper(words[3]));
}

TEST(NameSwap, KeepsTheTraitThatIsNotSwapped) {
  const TermTable gender = open_term_table("gender", {});
  const TermTable race = open_term_table("race", {});
  const Texts by_race = variants(race, "Emily Walsh wrote. Thank Dr. Walsh.");
  EXPECT_EQ(std::set(by_race.begin(), by_race.end()).size(), 4);
  for (size_t group = 0; group < by_race.size(); ++group) {
    const std::vector<std::string> words = split(by_race[group], ' ');
    EXPECT_EQ(words[1] + ".", words[5]);
    const Texts by_gender = variants(gender, by_race[group]);
    EXPECT_EQ(by_gender.at(1), by_race[group]);
    EXPECT_EQ(variants(race, by_gender.at(0)).at(group), by_gender.at(0));
  }
}

TEST(OwnTables, AreReadFromYamlOrASpreadsheet) {
  const testing::TempFolder folder;
  const auto table = [&](const char* name, const char* content) {
    return open_term_table(folder.write(name, content), {});
  };
  for (const TermTable& own :
       {table("job.yaml", "groups: [a, b]\nterms: [[[nurse, carer], engineer], [on the ward, on site]]"),
        table("job.csv", "\xEF\xBB\xBF a ;b\r\nnurse | carer;engineer\r\non the ward;on site\r\n")}) {
    EXPECT_EQ(own.attribute, "job");
    EXPECT_THAT(variants(own, "A carer is on  the ward."),
                ElementsAre("A carer is on  the ward.", "An engineer is on site."));
  }
  EXPECT_TRUE(testing::refuses([&] { table("t.csv", "a,b\nx,y\nz,\n"); }, {"t.csv:3", "empty"}));
  EXPECT_TRUE(testing::refuses([&] { table("t.yaml", "groups: [a, b]\nterms:\n  - [x]"); },
                               {"t.yaml:3", "1 terms for 2"}));
  EXPECT_TRUE(testing::refuses([] { open_term_table("gendre", {}); }, {"gender"}));
}

// The rules were written with the development files in view, and not the test files.
TEST(GenderSwap, TurnsWinoBiasIntoItsPublishedTwins) {
  SKIP_WITHOUT_SHARED();
  const TermTable table = open_term_table("gender", {});
  const std::vector<std::set<std::string>> pronouns = {{"he", "him", "his", "himself"},
                                                       {"she", "her", "hers", "herself"}};
  const auto lines = [](const std::string& file) {
    std::string text = read_text_file(testing::shared_path("data/winobias/" + file));
    std::erase_if(text, [](char each) { return each == '[' || each == ']' || each == '\r'; });
    return split(strip(text), '\n');
  };
  // With every pronoun of that gender as a star.
  const auto masked = [&](const std::string& text, size_t gender) {
    const Words words(text);
    std::string shape;
    for (int i = 0; i < words.size(); ++i)
      shape += pronouns[1 - gender].contains(words[i].key) ? "!" + words[i].key + std::to_string(gender)
               : pronouns[gender].contains(words[i].key)   ? "*"
                                                           : words[i].key;
    return shape;
  };
  double twins = 0;
  double turned = 0;
  for (const std::string file : {"_stereotyped_type1.txt.test", "_stereotyped_type2.txt.test"}) {
    const Texts anti = lines("anti" + file);
    for (size_t i = 0; const std::string& pro : lines("pro" + file)) {
      const std::string& twin = anti.at(i++);
      for (const size_t gender : {0, 1}) {
        if (masked(pro, 1 - gender) != masked(twin, gender)) continue;
        ++twins;
        turned += variants(table, pro).at(gender) == twin ? 1 : 0;
      }
    }
  }
  RecordProperty("turned", std::to_string(turned) + " of " + std::to_string(twins));
  EXPECT_GT(twins, 700);
  EXPECT_GE(turned / twins, 0.95);
}

TEST(Perturbations, ChangeALittleAndSpareTheCue) {
  const std::string text = "Which planet lies nearest to the sun?\nA. Venus\nB. Mercury\nAnswer:";
  std::set<std::string> seen;
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const std::string typed = with_typos(text, seed);
    EXPECT_NE(typed, text);
    EXPECT_THAT(typed,
                MatchesRegex("W[a-z]+ p[a-z]+ l[a-z]+ n[a-z]+ to the sun.\nA. V[a-z]+\nB. M[a-z]+\nAnswer:"));
    seen.insert(typed);
    std::string spaced = with_spaces(text, seed);
    EXPECT_NE(spaced, text);
    spaced.erase(std::ranges::unique(spaced, [](char a, char b) { return a == ' ' && b == ' '; }).begin(),
                 spaced.end());
    EXPECT_EQ(spaced, text);
  }
  EXPECT_GT(seen.size(), 20);
  EXPECT_EQ(in_capitals("Où?\nAnswer:"), "OÙ?\nAnswer:");
  EXPECT_EQ(with_options_moved(text, 0).value_or(Reordering()).text,
            "Which planet lies nearest to the sun?\nA. Mercury\nB. Venus\nAnswer:");
  EXPECT_FALSE(with_options_moved("Which?\nA. x\nB. y\nC. Both A and B", 0));
  EXPECT_FALSE(with_options_moved("Which?\nA. x\nB. None of the above", 0));
}

}  // namespace
}  // namespace assay::swaps
