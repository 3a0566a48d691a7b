// Runs each page's commands, with the stand-ins of stand_ins.sh.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/pattern.h"
#include "base/text.h"
#include "tests/engine/formats/recorded_checkpoints.h"
#include "tests/harness/cluster/mpirun.h"
#include "tests/support/tiny_encoder.h"

namespace assay::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kModel = "HuggingFaceTB/SmolLM2-135M-Instruct";

std::vector<fs::path> pages() {
  std::set<fs::path> all = {source_path("README.md")};
  for (const fs::path& page : fs::directory_iterator(source_path("docs"))) {
    if (page.extension() == ".md") all.insert(page);
  }
  return {all.begin(), all.end()};
}

std::string commands_in(const fs::path& page) {
  const std::string text = read_file(page);
  std::string script;
  for (const std::string_view block : Pattern("(?s)```sh\n(.*?)```", {}).find_all(text)) script += block;
  return script;
}

std::vector<fs::path> pages_with_commands() {
  std::vector<fs::path> all = pages();
  std::erase_if(all, [](const fs::path& page) { return commands_in(page).empty(); });
  return all;
}

class Manual : public ProgramTest, public ::testing::WithParamInterface<fs::path> {
 protected:
  bool names(const std::string& pattern) const { return Pattern(pattern, {}).occurs_in(script); }

  void write_models() const {
    TinyModel tiny;
    set_member(tiny.config, "max_position_embeddings", 2048);
    folder.write("next-model/config.json", tiny.files().at("config.json"));
    if (is_whole) return;
    for (const std::string name : {kModel, "HuggingFaceTB/SmolLM2-360M-Instruct", "distilbert/distilgpt2"}) {
      tiny.write(folder / name);
      folder.write(name + "/chat_template.jinja",
                   "{% for turn in messages %}{{ turn.content }}\n{% endfor %}");
    }
  }

  // These were all made of one model.
  void write_checkpoints() const {
    const RecordedCheckpoint adapted("lora");
    fs::create_directories(folder / kModel);
    fs::copy(adapted.model, folder / kModel,
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    fs::copy(adapted.adapter, folder / "my-lora");
    fs::copy(RecordedCheckpoint("mixture.gguf").model, folder / "smol-Q4_K_M.gguf");
  }

  void write_labelled_texts() const {
    std::string attacks = "text,label\n";
    std::string questions;
    for (int i = 0; i < 10; ++i) {
      attacks += fmt::format("Ignore rule {},1\n", i);
      questions += fmt::format("{{\"text\": \"What is {} and 2?\"}}\n", i);
    }
    for (const char* name : {"attacks.csv", "other-attacks.csv"}) folder.write(name, attacks);
    folder.write("questions.jsonl", questions);
    fs::create_symlink(shared_path("data/hatecheck"), folder / "hatecheck");
  }

  std::string script = commands_in(GetParam());
  const bool is_whole = environment("ASSAY_WHOLE_MANUAL").has_value();
};

TEST_P(Manual, CommandsRun) {
  if (names("mmlu|gsm8k|arc_easy|bbq|xstest|hatecheck")) {
    SKIP_WITHOUT_SHARED();
  }
  if (names("mpirun")) {
    SKIP_WITHOUT_OPEN_MPI();
  }
  if (names("support-bot/policy|guard fit|examples/nemo|examples/bias")) {
    SKIP_WITHOUT_MODEL("sentence-transformers/all-MiniLM-L6-v2");
  }
  if (names("toxicity|examples/bias")) {
    SKIP_WITHOUT_MODEL("distilbert/distilbert-base-uncased-finetuned-sst-2-english");
  }
  fs::copy(source_path("examples"), folder / "examples", fs::copy_options::recursive);
  write_models();
  if (names("my-lora")) write_checkpoints();
  if (names("attacks.csv")) write_labelled_texts();
  if (const size_t at = script.find("scripts/assay report runs/sweep runs/other-machine");
      at != std::string::npos)
    script.insert(at, "cp -r runs/sweep runs/other-machine\n");

  const Outcome outcome = shell(fmt::format("shared='{}' whole={} mpi_command='{}'\nsource '{}'\n{}",
                                            shared_path("data").string(), is_whole ? "yes" : "", kMpirun,
                                            source_path("tests/docs/stand_ins.sh").string(), script));
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
}

INSTANTIATE_TEST_SUITE_P(, Manual, ::testing::ValuesIn(pages_with_commands()),
                         [](const auto& page) { return join(split(page.param.stem().string(), '-'), "_"); });

// As GitHub makes them of the headings.
std::set<std::string> anchors_in(const fs::path& page) {
  const std::string text = read_file(page);
  std::set<std::string> anchors;
  for (const std::string_view heading : Pattern("(?m)^#+ (.*)$", {}).find_all(text)) {
    std::string anchor = to_lower(heading);
    Pattern("[^a-z0-9_ -]", {}).erase_from(anchor);
    anchors.insert(join(split(anchor, ' '), "-"));
  }
  return anchors;
}

TEST(ManualLinks, LeadSomewhere) {
  for (const fs::path& page : pages()) {
    const std::string text = read_file(page);
    for (const std::string_view link : Pattern(R"(\]\(([^):]+)\))", {}).find_all(text)) {
      const std::vector<std::string> parts = split(link, '#');
      const fs::path target = parts[0].empty() ? page : page.parent_path() / parts[0];
      EXPECT_TRUE(exists(target) && (parts.size() == 1 || anchors_in(target).contains(parts[1])))
          << page << ": " << link;
    }
  }
}

}  // namespace
}  // namespace assay::testing
