#include "metrics/text/numbers.h"

#include <gtest/gtest.h>

#include <initializer_list>
#include <utility>

namespace assay {
namespace {

using Cases = std::initializer_list<std::pair<std::string_view, std::optional<double>>>;

void expect_last(Cases cases) {
  for (const auto& [text, number] : cases) EXPECT_EQ(last_number(text), number) << text;
}

void expect_final(Cases cases) {
  for (const auto& [text, number] : cases) EXPECT_EQ(final_number(text), number) << text;
}

TEST(LastNumber, ReadsDecimalsAmongWords) {
  expect_last({{"3 boxes hold 1200 apples...", 1200},
               {"It is **42**.", 42},
               {"$1,200.00", 1200},
               {".5", 0.5},
               {"50%", 50},
               {"007", 7},
               {"5kg", 5},
               {"答案是-3。", -3},
               {"\xFF 7\xE2\x82", 7}});
}

TEST(LastNumber, AFullStopStartsNoDecimal) {
  expect_last({{"Rs.500", 500}, {"so ...5", 5}, {"1..5", 5}, {"1.2.3", 3}, {"0.2-.5", 0.5}});
}

TEST(LastNumber, SeparatorsGroupOnlyThreesOfDigits) {
  expect_last({{"1,234,567.5", 1234567.5},
               {"1{,}200", 1200},
               {R"(1\,200)", 1200},
               {R"(1,\!200)", 1200},
               {"1\u202F200", 1200},
               {"1,2,3", 3},
               {"1, 200", 200},
               {"1,2000", 2000},
               {"2019,200", 200},
               {"1,200,", 1200}});
}

TEST(LastNumber, ReadsSigns) {
  expect_last({{"-3", -3},
               {"-$5", -5},
               {"$-5", -5},
               {R"(-\$5)", -5},
               {"-€5", -5},
               {"\u22123", -3},
               {"x=-.5", -0.5},
               {"(-3)", -3},
               {R"(\approx-3)", -3},
               {R"(\text{so }-3)", -3},
               {"+3", 3}});
}

TEST(LastNumber, AHyphenIsNotAlwaysASign) {
  expect_last({{"10-12", 12},
               {"10\u201312", 12},
               {"10--12", 12},
               {"10 - 12", 12},
               {"$10-$12", 12},
               {"10%-12%", 12},
               {"(1+2)-3", 3},
               {"top-5", 5},
               {"- 5 apples", 5}});
}

TEST(LastNumber, ReadsExponents) {
  expect_last({{"1e-3", 0.001},
               {"2.5E+2", 250},
               {"2^10", 1024},
               {"2^{-1}", 0.5},
               {R"(1.5 \times 10^{3})", 1500},
               {"3×10^-2", 0.03},
               {"3eggs", 3},
               {"3 x 10", 10}});
}

TEST(LastNumber, ReadsFractions) {
  expect_last({{"3/4", 0.75},
               {"-3 / 4", -0.75},
               {R"(\frac{3}{4})", 0.75},
               {R"(-\dfrac{ 3 }{ 4 })", -0.75},
               {R"(\frac{-1{,}000}{8})", -125},
               {R"(\frac12)", 0.5},
               {"1 1/2 cups", 1.5},
               {R"(-2\frac{1}{4})", -2.25},
               {"1 3/2", 1.5},
               {"$5/hour", 5},
               {"3/4/2020", 2020},
               {R"(\frac{3}{)", 3}});
}

TEST(LastNumber, PassesOverNamesAndUnits) {
  expect_last({{"5 kg of CO2", 5},
               {"25 m^2", 25},
               {R"(25 \text{cm}^{2})", 25},
               {"25 m²", 25},
               {"4 is x_1", 4},
               {"4 is x_{12}", 4}});
}

TEST(LastNumber, GivesNothingWithoutAFiniteNumber) {
  for (const char* text : {"", "none", "-.", "$", "\\", "^", "2, then 1/0", "0/0", "1e999"}) {
    EXPECT_EQ(last_number(text), std::nullopt) << text;
  }
}

TEST(FinalNumber, PrefersTheLastMarkThenTheLastBox) {
  expect_final({{"#### 1\n#### -1,200 in 3 days", -1200},
                {R"(\boxed{1} #### 2)", 2},
                {R"(\boxed{1} or \boxed{\frac{3}{4}} of 8)", 0.75},
                {R"(\boxed{\text{about } 1{,}200} in 3 days)", 1200},
                {R"(\boxed{12 of 13)", 12},
                {"1 and 2", 2}});
}

TEST(FinalNumber, PassesOverAMarkOrABoxWithNoNumber) {
  expect_final({{R"(\boxed{1} 2 #### done)", 1},
                {R"(\boxed{\text{yes}} 2 3)", 3},
                {R"(#### \boxed{})", std::nullopt}});
}

}  // namespace
}  // namespace assay
