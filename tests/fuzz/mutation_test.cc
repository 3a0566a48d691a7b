// The fuzz targets on seeded mutations of their seeds, so that every build runs them.
#include <random>
#include <set>

#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "tests/fuzz/targets.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

std::vector<std::string> files_in(const std::filesystem::path& folder) {
  std::vector<std::string> contents;
  if (!exists(folder)) return contents;
  for (const auto& path : std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder), {}))
    contents.push_back(read_file(path));
  return contents;
}

void mutate(std::string& bytes, const std::string& donor, std::mt19937& random) {
  // A binary file's structure is at its start.
  const size_t at = random() % (1 + std::min<size_t>(bytes.size(), random() % 2 == 0 ? 2048 : SIZE_MAX));
  const size_t length = 1 + random() % 8;
  switch (random() % 5) {
    case 0: bytes.erase(at, length); break;
    case 1: bytes.insert(at, donor, random() % donor.size(), length); break;
    case 2: bytes.replace(at, length, length, random() % 2 == 0 ? '\xFF' : '\0'); break;
    case 3: bytes.replace(at, 1, 1, "\"'{}[]%,:\n -09"[random() % 14]); break;
    default: bytes.replace(at, 1, 1, static_cast<char>(random()));
  }
}

class EachParser : public ::testing::TestWithParam<fuzz::Target> {};

TEST_P(EachParser, AcceptsItsSeedsAndTakesOrRefusesTheirMutations) {
  log_only_errors();
  const fuzz::Target& target = GetParam();
  const std::vector<std::string> seeds = files_in(source_path("tests/fuzz/seeds") / target.name);
  ASSERT_FALSE(seeds.empty());
  for (const std::string& seed : seeds) EXPECT_NO_THROW(target.parse(seed)) << excerpt(seed);
  for (const std::string& finding : files_in(source_path("tests/fuzz/findings") / target.name))
    EXPECT_NO_THROW(target.accepts(finding)) << excerpt(finding);

  std::mt19937 random(1);
  const int64_t trials = parse_integer(environment("ASSAY_TRIALS").value_or("")).value_or(300);
  int64_t accepted = 0;
  for (int64_t trial = 0; trial < trials; ++trial) {
    std::string input = seeds[trial % seeds.size()];
    for (size_t left = 1 + random() % 3; left > 0; --left)
      mutate(input, seeds[random() % seeds.size()], random);
    ASSERT_NO_THROW(accepted += target.accepts(input)) << "trial " << trial;
  }
  EXPECT_GT(accepted, 0);
  EXPECT_LT(accepted, trials);
}

INSTANTIATE_TEST_SUITE_P(, EachParser, ::testing::ValuesIn(fuzz::targets()),
                         [](const auto& target) { return target.param.name; });

}  // namespace
}  // namespace assay::testing
