// Windows, entities and pools, on inputs that can be followed by hand.
#include <gmock/gmock.h>

#include "base/text.h"
#include "engine/encoder/entities.h"
#include "engine/encoder/pooling.h"
#include "engine/encoder/windows.h"
#include "tests/engine/encoder/slow_encoder.h"

namespace assay::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::FloatEq;

// A token for each letter. A capital starts a word.
std::vector<PlacedToken> tokens_of(std::string_view letters) {
  std::vector<PlacedToken> tokens;
  for (size_t i = 0; i < letters.size(); ++i) tokens.push_back({0, i, i + 1, letters[i] < 'a'});
  return tokens;
}

TEST(EncoderWindows, StartWithAWordIfOneIsNear) {
  EXPECT_THAT(cut_into_windows(tokens_of("AaaaaBbbbb"), 8), ElementsAre(FieldsAre(0, 8), FieldsAre(5, 10)));
  EXPECT_THAT(cut_into_windows(tokens_of("AaaBbbbbbb"), 8), ElementsAre(FieldsAre(0, 8), FieldsAre(6, 10)));
  EXPECT_THAT(cut_into_windows({}, 8), ElementsAre(FieldsAre(0, 0)));
}

TEST(EncoderWindows, HaveCoresThatHoldEachTokenOnce) {
  std::string letters;
  for (size_t length = 0; length < 60; letters += length * length % 7 < 2 ? 'A' : 'a', ++length) {
    for (size_t room = kLeastWindowTokens; room < 20; ++room) {
      const std::vector<TokenWindow> windows = cut_into_windows(tokens_of(letters), room);
      size_t done = 0;
      for (size_t i = 0; i < windows.size(); ++i) {
        const TokenWindow core = core_of(windows, i);
        ASSERT_LE(windows[i].end - windows[i].begin, room);
        ASSERT_EQ(core.begin, done);
        ASSERT_TRUE(windows[i].begin <= core.begin && core.begin <= core.end && core.end <= windows[i].end);
        done = core.end;
      }
      ASSERT_EQ(done, length);
    }
  }
}

// The labels' chances are 1, 1/2, 1/3 and so on.
std::vector<Entity> entities_of(std::string_view letters, std::string_view labels) {
  const std::vector<std::string> names = split(labels, ' ');
  std::vector<TokenLabel> found(names.size());
  for (size_t i = 0; i < names.size(); ++i) found[i] = {names[i], 1 / static_cast<float>(i + 1)};
  return group_entities(tokens_of(letters), found);
}

TEST(Entities, TakeEachWordsFirstLabelAndTheMeanOfTheirChances) {
  EXPECT_THAT(entities_of("AaaBCc", "B-PER O B-LOC I-PER O B-LOC"),
              ElementsAre(FieldsAre("PER", 0, 4, FloatEq((1 + 0.25F) / 2))));
}

TEST(Entities, EndWhereALabelOrAnotherTypeSaysSo) {
  const auto entity = [](const char* type, size_t begin, size_t end) {
    return FieldsAre(type, begin, end, ::testing::_);
  };
  EXPECT_THAT(entities_of("ABCDE", "I-X B-X I-Y O I-Y"),
              ElementsAre(entity("X", 0, 1), entity("X", 1, 2), entity("Y", 2, 3), entity("Y", 4, 5)));
  EXPECT_THAT(entities_of("ABCDEF", "B-X E-X I-X S-X X X"),
              ElementsAre(entity("X", 0, 2), entity("X", 2, 3), entity("X", 3, 4), entity("X", 4, 6)));
}

TEST(Pools, AreJoinedAndThenScaledToUnitLength) {
  const std::vector<float> states = {1, 8, 3, -4, 2, 0, 6, 4};
  const Pooling all{
      {Pool::first, Pool::max, Pool::mean, Pool::mean_by_root, Pool::weighted_mean, Pool::last}};
  EXPECT_TRUE(near(pool(all, states, 2), of_unit_length({1, 8, 6, 8, 3, 2, 6, 4, 3.7, 1.6, 6, 4})));
}

}  // namespace
}  // namespace assay::testing
