#include <algorithm>

#include "base/text.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

class Completion : public ProgramTest {
 protected:
  // What bash offers at the end of that line.
  std::string offered(const std::string& line) const {
    return shell("line='assay " + line +
                 R"('; source <("$1" completion bash); read -ra COMP_WORDS < <(sed 's/[=:]/ & /g' <<<"$line")
                 [[ $line != *' ' ]] || COMP_WORDS+=('')
                 COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _assay "$1"; echo -n "${COMPREPLY[*]}")")
        .out;
  }
};

TEST_F(Completion, OffersCommandsFlagsAndValues) {
  EXPECT_EQ(offered("g"), "gate generate guard");
  EXPECT_EQ(offered("guard "), "check eval fit import test verify");
  EXPECT_EQ(offered("run --chat --sh"), "--shard --shots");
  EXPECT_EQ(offered("merge --"), "--help --out");
  EXPECT_EQ(offered("run --suite mmlu,arc"), "mmlu,arc_challenge mmlu,arc_easy");
  EXPECT_EQ(offered("suites show hel"), "hellaswag");
  EXPECT_EQ(offered("bench --precision int"), "int4 int8");
  EXPECT_EQ(offered("bench --precision=int"), "int4 int8");
  EXPECT_EQ(offered("run --suite=starter,mmlu:ana"), "anatomy");
  EXPECT_EQ(offered("guard check --policy inj"), "injection");
  EXPECT_EQ(offered("run --counterfactual age,gen"), "age,gender");
  folder.write("own/quiz.csv", "");
  EXPECT_EQ(offered("run --suite starter,own/q"), "starter,own/quiz.csv");
  EXPECT_EQ(offered("run --out "), "");
  EXPECT_EQ(offered("compare r"), "");
}

// The refusal of a wrong value lists the right ones.
TEST_F(Completion, OffersTheValuesThatAFlagTakes) {
  for (const std::string flag :
       {"run --activation-scales", "run --answer-format", "run --api", "bench --arrivals",
        "run --collectives", "run --device", "run --kv-cache", "run --precision", "run --quantizer",
        "run --sandbox", "guard check --stage"}) {
    const std::string refusal = assay(flag + " wrong").err;
    const size_t list = refusal.find("Use one of: ") + 12;
    std::vector<std::string> taken = split(refusal.substr(list, refusal.find('.', list) - list), ',');
    for (std::string& value : taken) value = std::string(strip(value));
    std::ranges::sort(taken);
    EXPECT_EQ(offered(flag + " "), join(taken, " "));
  }
}

TEST_F(Completion, HasAScriptForEachShell) {
  EXPECT_TRUE(mentions(done("completion zsh").out, {"#compdef assay"}));
  EXPECT_TRUE(mentions(done("completion fish").out, {"complete --command assay"}));
  EXPECT_TRUE(refused("completion csh", {"bash, fish, zsh"}));
}

}  // namespace
}  // namespace assay::testing
