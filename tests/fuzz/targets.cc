#include "tests/fuzz/targets.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/jinja/template.h"
#include "base/json.h"
#include "base/net/event_stream.h"
#include "base/text.h"
#include "base/yaml.h"
#include "engine/formats/gguf/container.h"
#include "engine/formats/safetensors.h"
#include "engine/model/model_source.h"
#include "engine/remote/answer.h"
#include "engine/text/tokenizer_files.h"
#include "engine/tokenizer/detokenizer.h"
#include "engine/tokenizer/sentence_piece_file.h"
#include "guardrails/nemo/colang.h"
#include "guardrails/nemo/import.h"
#include "suites/data/cells.h"
#include "suites/data/table.h"

namespace assay::fuzz {
namespace {

namespace fs = std::filesystem;

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

// For the readers that take a path.
fs::path saved(const char* name, std::string_view content) {
  struct Scratch {
    fs::path path = fs::temp_directory_path() / ("assay-fuzz-" + std::to_string(::getpid()));
    Scratch() { fs::create_directories(path); }
    ~Scratch() {
      std::error_code ignored;
      fs::remove_all(path, ignored);
    }
  };
  static const Scratch scratch;
  std::ofstream(scratch.path / name, std::ios::binary) << content;
  return scratch.path / name;
}

std::span<const std::byte> bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

void expect_inside(const std::map<std::string, StoredTensor>& tensors, std::span<const std::byte> file) {
  for (const auto& [name, tensor] : tensors) {
    require(tensor.bytes.empty() || (tensor.bytes.data() >= file.data() &&
                                     tensor.bytes.data() + tensor.bytes.size() <= file.data() + file.size()),
            "a tensor lies outside its file");
  }
}

void read_last_row(const TensorView& view) {
  if (view.rows == 0) return;
  std::vector<float> row(view.columns);
  view.read_row(view.rows - 1, row.data());
}

void exercise(const Tokenizer& tokenizer, std::string_view more = "") {
  const std::string text = "The cat's  abc 12, é\u0301 ﬁ東京🙂\n\t<s>[SEP] \xFF " + std::string(more);
  Detokenizer decoder(tokenizer);
  for (const Token token : tokenizer.encode(text)) {
    require(token >= 0, "a token is negative");
    decoder.add(token);
  }
  decoder.flush();
  const std::string mended = mend_utf8(text);
  for (const PlacedToken& token : tokenizer.place(mended))
    require(token.begin <= token.end && token.end <= mended.size(), "a token lies outside its text");
}

void safetensors(std::string_view input) {
  const auto tensors = parse_safetensors(bytes_of(input), "model.safetensors");
  expect_inside(tensors, bytes_of(input));
  StoredTensors store("model.safetensors", tensors);
  for (const auto& [name, tensor] : tensors) {
    if (tensor.shape.size() == 1 || tensor.shape.size() == 2) read_last_row(store.floats(name, tensor.shape));
  }
}

void gguf_file(std::string_view input) {
  expect_inside(gguf::parse(bytes_of(input), "model.gguf").tensors, bytes_of(input));
  ModelSource source(saved("model.gguf", input));
  source.open_checkpoint();
  for (const MatrixSource& matrix : source.whole().weights.matrices())
    std::ranges::for_each(matrix.parts, read_last_row);
  exercise(Tokenizer(describe_tokenizer(source.files())));
}

// A tokenizer.json, and after a zero byte any text for it.
void tokenizer(std::string_view input) {
  const std::string_view json = input.substr(0, input.find('\0'));
  exercise(Tokenizer(json_document(std::string(json), {"tokenizer.json"})), input.substr(json.size()));
}

void sentence_piece(std::string_view input) {
  const SentencePieceFile file(saved("tokenizer.model", input));
  Value::Map description = describe_sentence_piece_bpe(file.pieces, {file.add_dummy_prefix}).map();
  exercise(Tokenizer(Field(std::move(description), "tokenizer.model")));
}

void jinja(std::string_view input) {
  static const Value variables = parse_json(
      R"({"messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": " Où? "}],
          "bos_token": "<s>", "tools": null, "add_generation_prompt": true,
          "text": "a, B c", "n": 3, "x": -0.5, "list": [2, 0, 1], "map": {"a": [], "b": {"c": "d"}}})",
      {});
  const auto dialect = input.starts_with("{# chat") ? jinja::Dialect::chat : jinja::Dialect::prompt;
  Template(mend_utf8(input), {"template"}, dialect).evaluate(variables);
}

void read_rows(const char* name, std::string_view input) {
  for (const Row& row : read_table(saved(name, input)).rows) {
    require(row.line > 0, "a row has no line");
    for (const auto& [column, cell] : row.fields.map()) unpacked(cell);
  }
}

void csv(std::string_view input) { read_rows(input.size() % 4 == 0 ? "rows.txt" : "rows.csv", input); }

void json_rows(std::string_view input) {
  read_rows(input.size() % 2 == 0 ? "rows.json" : "rows.jsonl", input);
}

void yaml(std::string_view input) {
  const Field document = yaml_document(decode_text(std::string(input), "file.yaml"), "file.yaml");
  document.place();
  to_yaml(document.value());
}

void colang(std::string_view input) {
  guard::Colang blocks;
  guard::parse_colang(input, "rails.co", blocks);
  saved("config.yml", "models: []\n");
  guard::import_nemo(saved("rails.co", input).parent_path());
}

void events(std::string_view input) {
  EventStreamParser bytewise;
  std::vector<ServerEvent> found;
  for (const char& byte : input) std::ranges::move(bytewise.feed({&byte, 1}), std::back_inserter(found));
  require(found == EventStreamParser().feed(input), "the events depend on where the stream is cut");
  for (const ServerEvent& event : found) {
    if (event.data != "[DONE]") read_chunk(parse_json(event.data, {"an event"}));
  }
}

constexpr auto kTargets = std::to_array<Target>({{"colang", colang},
                                                 {"csv", csv},
                                                 {"events", events},
                                                 {"gguf", gguf_file},
                                                 {"jinja", jinja},
                                                 {"json_rows", json_rows},
                                                 {"safetensors", safetensors},
                                                 {"sentence_piece", sentence_piece},
                                                 {"tokenizer", tokenizer},
                                                 {"yaml", yaml}});

}  // namespace

bool Target::accepts(std::string_view input) const {
  try {
    parse(input);
    return true;
  } catch (const Error& error) {
    if (error.fault() != Fault::input || error.remedy().empty()) throw;
    return false;
  }
}

std::span<const Target> targets() { return kTargets; }

}  // namespace assay::fuzz
