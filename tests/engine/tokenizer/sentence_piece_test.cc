// SentencePiece's BPE and Unigram, against what make_sentence_pieces.py recorded of their peers.
#include <algorithm>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "engine/text/reply_writer.h"
#include "engine/text/tokenized_request.h"
#include "engine/text/tokenizer_files.h"
#include "engine/tokenizer/sentence_piece_file.h"
#include "tests/engine/tokenizer/tiny_tokenizer.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

std::filesystem::path fixture(const std::string& name) {
  return source_path("tests/engine/tokenizer/sentence_pieces") / name;
}

const Field& expected() {
  static const Field file = read_json_file(fixture("expected.json"));
  return file;
}

Ids ids_of(const Field& list) {
  Ids ids;
  std::ranges::transform(list.value().list(), std::back_inserter(ids), &Value::integer);
  return ids;
}

Tokenizer load_variant(const std::string& name) {
  const Field variant = expected().at("variants").at(name);
  const Field base = expected().at("bases").at(variant.at("base").text());
  Value::Map document = base.value().map();
  Value::Map model = base.at("model").value().map();
  for (const Field& part : variant.at("changes").members()) set_member(document, part.key(), part.value());
  if (const auto options = variant.at("changes").find("model")) {
    for (const Field& option : options->members()) set_member(model, option.key(), option.value());
  }
  set_member(document, "model", model);
  return Tokenizer(Field(document, "tokenizer.json"));
}

ModelFiles write_folder(const TempFolder& folder, const std::string& name) {
  const Field recorded = expected().at("folders").at(name);
  folder.write(recorded.at("file").text(), read_file(fixture(recorded.at("model").text() + ".model")));
  folder.write("config.json", to_json(recorded.at("config").value()));
  folder.write("tokenizer_config.json", to_json(recorded.at("settings").value()));
  return ModelFiles::open(folder.path());
}

// Whatever is streamed on the way must start the whole.
std::string stream(const Tokenizer& tokenizer, const Ids& ids, ReplyWriter writer = {{}, false}) {
  std::string told;
  for (const Token id : ids) {
    if (!writer.add(id, tokenizer, {})) break;
    EXPECT_TRUE(writer.settled().text.starts_with(told));
    told = writer.settled().text;
  }
  const std::string whole = writer.finish(true).text;
  EXPECT_TRUE(whole.starts_with(told));
  return whole;
}

void expect_as_recorded(const Tokenizer& tokenizer, const Field& recorded) {
  SCOPED_TRACE(recorded.key());
  const std::vector<Field> texts = expected().at("texts").items();
  for (size_t i = 0; i < texts.size(); ++i) {
    const std::string text = texts[i].text();
    EXPECT_EQ(tokenizer.encode(text), ids_of(recorded.at("ids").items()[i])) << text;
    Ids ids;
    std::vector<std::string> places;
    for (const PlacedToken& token : tokenizer.place(text)) {
      ids.push_back(token.id);
      places.emplace_back(strip(text.substr(token.begin, token.end - token.begin)));
    }
    EXPECT_EQ(ids, tokenizer.encode_bare(text)) << text;
    // Where a letter and its accent are mapped as one, the reference places them apart.
    if (text.find("\u0301") != std::string::npos) continue;
    EXPECT_EQ(join(places, "|"), recorded.at("places").items()[i].text());
  }
  for (const Field& reply : recorded.at("replies").items())
    EXPECT_EQ(stream(tokenizer, ids_of(reply.items()[0])), reply.items()[1].text()) << to_json(reply.value());
}

TEST(SentencePieces, AreCutPlacedAndDecodedAsByTheReference) {
  for (const Field& variant : expected().at("variants").members())
    expect_as_recorded(load_variant(variant.key()), variant);
}

TEST(SentencePieces, AreReadFromTheirOwnFileAsByTransformers) {
  for (const Field& recorded : expected().at("folders").members()) {
    const TempFolder folder;
    const ModelFiles files = write_folder(folder, recorded.key());
    expect_as_recorded(read_tokenizer(files), recorded);
    EXPECT_EQ(tokenizer_files(files),
              (std::vector<std::string>{"tokenizer_config.json", recorded.at("file").text()}));
  }
}

TEST(SentencePieces, InAListMakeTheBpeOfSentencePieceItself) {
  const SentencePieceFile file(fixture("bpe.model"));
  const Tokenizer tokenizer(Field(describe_sentence_piece_bpe(file.pieces, {.bos = 1, .eos = 2}), "list"));
  const std::vector<Field> recorded = expected().at("sentencepiece").items();
  for (size_t i = 0; i < recorded.size(); ++i)
    EXPECT_EQ(tokenizer.encode(expected().at("texts").items()[i].text()), ids_of(recorded[i])) << i;

  const Tokenizer bare(Field(describe_sentence_piece_bpe(file.pieces, {.add_dummy_prefix = false}), "list"));
  EXPECT_EQ(bare.encode(" the cat"), tokenizer.encode_bare("the cat"));
  EXPECT_EQ(stream(bare, bare.encode(" the<turn><s>")), " the<turn>");
}

// Looking up both halves of its every cut would take hours.
TEST(SentencePieces, LoadThoughOneIsHuge) {
  const std::vector<SentencePiece> pieces = {{"a"}, {"aa"}, {std::string(size_t{4} << 20, 'a')}};
  const Tokenizer tokenizer(Field(describe_sentence_piece_bpe(pieces, {.add_dummy_prefix = false}), "list"));
  EXPECT_EQ(tokenizer.encode("aaa"), (Ids{1, 0}));
}

TEST(SentencePieces, StartWordsAtTheirMarks) {
  std::vector<size_t> starts;
  for (const PlacedToken& token : load_variant("llama2").place("xy zx")) {
    if (token.starts_word) starts.push_back(token.begin);
  }
  EXPECT_EQ(starts, (std::vector<size_t>{0, 3}));
}

// Here the reference's offsets are one character short.
TEST(SentencePieces, KeepTheirPlacesAfterAFirstCharacterThatIsRemovedAndKeepTheirAccents) {
  const Tokenizer tokenizer = load_variant("old");
  EXPECT_EQ(tokenizer.encode("\1the cat"), tokenizer.encode("the cat"));
  EXPECT_EQ(tokenizer.place("\1the cat").back().end, 8);
  EXPECT_EQ(tokenizer.place("cafe\u0301").back().end, 6);
}

TEST(SentencePieces, KeepTheFirstSpaceInTheMiddleOfAText) {
  const Tokenizer tokenizer = load_variant("llama2");
  const Ids ids = tokenizer.encode("the é\n");
  std::string joined;
  for (const Token id : ids) joined += tokenizer.text_of(id);
  EXPECT_EQ(joined, "<s> the é\n");
  EXPECT_EQ(stream(tokenizer, ids, {{}, false, true}), " the é\n");
}

TEST(SentencePieces, EndAReplyAtAStopStringThatIsSpelledInBytes) {
  const Tokenizer tokenizer = load_variant("llama2");
  const Ids ids = tokenizer.encode_bare("the🙂\n\n");
  ReplyWriter writer({"\n\n"}, false);
  for (const Token& id : ids) EXPECT_EQ(writer.add(id, tokenizer, {}), &id != &ids.back());
  EXPECT_EQ(writer.finish(true), Reply{"the🙂"});
}

TEST(SentencePieces, PutNoSpaceBeforeAContinuationThatMergesAway) {
  const TempFolder folder;
  const ModelTokenizer tokenizer(write_folder(folder, "llama"));
  ASSERT_LE(tokenizer.encode("the").size(), tokenizer.encode("th").size());
  const TokenizedRequest request = tokenize_request({"th", {"e"}}, tokenizer, 16);
  ASSERT_EQ(request.passages.at(0).continuation.size(), 1);
  EXPECT_EQ(request.passages[0].continuation[0], tokenizer.plain().find("e"));
}

TEST(SentencePieces, SpellAVeryLongWord) {
  std::string text;
  while (text.size() < 300'000) text += "these";
  for (const char* name : {"llama2", "old"}) {
    const Tokenizer tokenizer = load_variant(name);
    Detokenizer detokenizer(tokenizer);
    std::string decoded;
    for (const Token id : tokenizer.encode_bare(text)) decoded += detokenizer.add(id);
    EXPECT_TRUE(decoded == text) << name;
  }
}

TEST(SentencePieces, AreRefusedFromAFileThatIsDamagedOrOfAnotherKind) {
  const TempFolder folder;
  const ModelFiles files = write_folder(folder, "llama");
  const auto refused = [&](const std::string& content, const std::string& why) {
    folder.write("tokenizer.model", content);
    return refuses([&] { read_tokenizer(files); }, {"tokenizer.model", why});
  };
  const std::string whole = read_file(fixture("bpe.model"));
  for (size_t size = 0; size < whole.size(); size += 97)
    EXPECT_TRUE(refused(whole.substr(0, size), "not a whole SentencePiece model")) << size;
  EXPECT_TRUE(refused("version https://git-lfs.github.com/spec/v1\n", "not a whole SentencePiece model"));
  EXPECT_TRUE(refused(read_file(fixture("unigram.model")), "Unigram"));
  folder.write("tokenizer_config.json", R"({"tokenizer_class": "YiTokenizer"})");
  EXPECT_TRUE(refuses([&] { read_tokenizer(files); }, {"YiTokenizer", "LlamaTokenizer"}));
}

}  // namespace
}  // namespace assay::testing
