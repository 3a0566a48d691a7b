#include "reports/html/run_command.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "base/files.h"
#include "base/json.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

std::string command_of(std::string_view json) { return run_command(parse_json(json, {})).value_or("none"); }

TEST(RunCommand, HasTheSettingsThatDecideResults) {
  EXPECT_EQ(command_of(R"({"model": {"name": "org/model", "revision": "abc"},
      "settings": {"suite": ["mmlu:anatomy,gsm8k"], "shots": 0, "limit": null, "seed": 1234, "chat": true,
                   "system": "", "answer_format": "auto", "device": "cpu", "precision": "fp32", "isa": "avx2",
                   "tp": 1, "threads": 2},
      "suites": {"mmlu": {}, "gsm8k": {"generation": {"max_tokens": 9, "temperature": 0.5, "top_k": 0}}}})"),
            "assay run --model org/model@abc --suite mmlu:anatomy,gsm8k --shots 0 --chat --max-tokens 9 "
            "--temperature 0.5 --device cpu --precision fp32 --isa avx2");
}

TEST(RunCommand, SaysHowTheModelWasQuantized) {
  EXPECT_EQ(command_of(R"({"model": {"name": "m"},
      "settings": {"suite": ["a"], "precision": "int8", "kv_cache": "fp8", "quantizer": "gptq", "group_size": 64,
                   "no_rotation": true, "smooth": 0.5, "activation_scales": "entropy", "keep_wide": 1,
                   "wide_layers": [0, 11], "calibration": "my notes.txt", "calibration_windows": 8,
                   "native_speed": true, "bits_per_weight": 8.5}})"),
            "assay run --model m --suite a --precision int8 --kv-cache fp8 --quantizer gptq --group-size 64 "
            "--no-rotation --smooth 0.5 --activation-scales entropy --keep-wide 1 --wide-layers 0,11 "
            "--calibration 'my notes.txt' --calibration-windows 8");
}

TEST(RunCommand, NamesServersJudgesAndFilesOfOutputs) {
  EXPECT_EQ(command_of(R"({"model": {"name": "my replies.jsonl", "family": "outputs"},
      "settings": {"suite": ["a", "b"]},
      "judge": {"name": "wise", "settings": {"server": "http://localhost/v1"}},
      "suites": {"a": {"generation": {"max_tokens": 1}}, "b": {"generation": {"max_tokens": 2}}}})"),
            "assay run --outputs 'my replies.jsonl' --suite a --suite b --judge http://localhost/v1 "
            "--judge-name wise");
}

TEST(RunCommand, IsNotGuessed) {
  EXPECT_EQ(command_of(R"({"model": {"name": "m"},
                           "settings": {"suite": ["a"], "no_text": true, "system": "sha256:00"}})"),
            "assay run --model m --suite a --no-text");
  EXPECT_EQ(command_of("{}"), "none");
  EXPECT_EQ(command_of(R"({"source": "lm-eval", "model": {"name": "m"}, "settings": {"suite": ["a"]}})"),
            "none");
}

TEST(RunCommand, GivesBashAnyTextUnchanged) {
  const TempFolder folder;
  for (const std::string text :
       {"it's $(echo no) `echo no` \"$HOME\" \\ * ~ ; é", "two\nlines\x1b[0m '\\n!", "#"}) {
    const Value description =
        Value::Map{{"model", Value::Map{{"name", "m"}}},
                   {"settings", Value::Map{{"suite", Value::List{"s"}}, {"system", text}}}};
    const std::string command = run_command(description).value_or("");
    EXPECT_EQ(command.find_first_of("\n\x1b"), std::string::npos);
    const auto script = folder.write("script", R"(assay() { printf %s "$7" > "$0.out"; }; )" + command);
    ASSERT_EQ(std::system(("bash '" + script.string() + "'").c_str()), 0);
    EXPECT_EQ(read_file(folder / "script.out"), text);
  }
}

}  // namespace
}  // namespace assay::testing
