// WordPiece, tokenizers that are made of a vocabulary, and the places of tokens. Hugging Face's `tokenizers`
// gives the same tokens.
#include "base/text.h"
#include "engine/text/model_tokenizer.h"
#include "tests/engine/tokenizer/tiny_tokenizer.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

// The bytes that each token stands for, with "+" before one that goes on with a word.
std::string places_of(const Tokenizer& tokenizer, std::string_view text) {
  std::vector<std::string> parts;
  Ids ids;
  for (const auto& [id, begin, end, starts_word] : tokenizer.place(text)) {
    parts.push_back((starts_word ? "" : "+") + std::string(text.substr(begin, end - begin)));
    ids.push_back(id);
  }
  EXPECT_EQ(ids, tokenizer.encode_bare(text));
  return join(parts, "|");
}

class WordPieces : public ::testing::Test {
 protected:
  WordPieces() {
    folder.write("config.json", R"({"model_type": "bert"})");
    folder.write(
        "vocab.txt",
        join(split("[PAD] [UNK] [CLS] [SEP] [MASK] a ab ##a ##b ##bc ##c e É $ , 東 ᄒ ##ᅡ", ' '), "\r\n"));
  }

  Tokenizer open(const std::string& settings = "{}") const {
    folder.write("tokenizer_config.json", settings);
    return read_tokenizer(ModelFiles::open(folder.path()));
  }

  std::string cut(std::string_view text, const std::string& settings = "{}") const {
    const Tokenizer tokenizer = open(settings);
    std::vector<std::string> spellings;
    for (const Token token : tokenizer.encode_bare(text)) spellings.push_back(tokenizer.text_of(token));
    return join(spellings, " ");
  }

  TempFolder folder;
};

TEST_F(WordPieces, AreTheLongestThatFitBetweenTheMarkers) {
  EXPECT_EQ(cut("abc abbc aa"), "ab ##c ab ##bc a ##a");
  EXPECT_EQ(open().encode("a"), (Ids{2, 5, 3}));
}

TEST_F(WordPieces, LeaveAWordUnknownIfAnyOfItIsOrItIsTooLong) {
  EXPECT_EQ(cut("abx a b"), "[UNK] a [UNK]");
  EXPECT_EQ(open().encode_bare(std::string(100, 'a')).size(), 100);
  EXPECT_EQ(cut(std::string(101, 'a')), "[UNK]");
}

TEST_F(WordPieces, AreCutAtPunctuationAndIdeographsButNotAtControls) {
  EXPECT_EQ(cut("a$a,,a東a\u00A0a\u200Bb\tab€"), "a $ a , , a 東 a ab [UNK]");
  EXPECT_EQ(cut("a東", R"({"tokenize_chinese_chars": false})"), "[UNK]");
}

TEST_F(WordPieces, LoseCaseAndAccentsAsTheSettingsSay) {
  EXPECT_EQ(cut("É AB 하"), "e ab ᄒ ##ᅡ");
  EXPECT_EQ(cut("É AB", R"({"do_lower_case": false})"), "É [UNK]");
  EXPECT_EQ(cut("é", R"({"do_lower_case": false, "strip_accents": true})"), "e");
  EXPECT_EQ(cut("é", R"({"strip_accents": false})"), "[UNK]");
}

TEST_F(WordPieces, GiveWayToSpecialAndAddedTokens) {
  folder.write("added_tokens.json", R"({"later": 19, "new": 18})");
  EXPECT_EQ(open().encode_bare("a[MASK]NEW later [mask]"), (Ids{5, 4, 18, 19, 1, 1, 1}));
}

TEST_F(WordPieces, ArePlacedInTheTextAsItWasGiven) {
  EXPECT_EQ(places_of(open(), " ÀBç\u200B, 東xyz[SEP]e\u0301 하\xFF a"),
            "ÀB|+ç|,|東|xyz|[SEP]|e\u0301|하|+하|a");
}

TEST_F(WordPieces, AreRefusedForALanguageModel) {
  EXPECT_TRUE(refuses([&] { ModelTokenizer{ModelFiles::open(folder.path())}; }, {"WordPiece", "BPE"}));
}

TEST(BytePairs, ArePlacedOnWholeCharactersWithoutTheirSpaces) {
  EXPECT_EQ(places_of(load({.merges = R"(["Ġ a"])"}), "ab aé  a"), "a|+b|a|+é|+é||a");
  EXPECT_EQ(places_of(load({.pre_tokenizer = R"({"type": "ByteLevel", "add_prefix_space": true})"}), "ac b"),
            "a|+c||+b");
}

}  // namespace
}  // namespace assay::testing
