#include "engine/hub/model_files.h"

#include "base/digest.h"
#include "base/files.h"
#include "tests/base/net/fake_hub.h"

namespace assay::testing {
namespace {

namespace fs = std::filesystem;

::testing::AssertionResult will_not_open(const std::string& model, const std::vector<std::string>& parts) {
  return refuses([&] { ModelFiles::open(model); }, parts);
}

class Models : public ::testing::Test {
 protected:
  size_t requests_during(const std::function<void()>& action) {
    hub.server().forget_requests();
    action();
    return hub.server().requests().size();
  }

  FakeHub hub;
  TempFolder folder;
  const std::string commit = hub.publish(
      "owner/name", {{"config.json", "{}"}, {"model.safetensors", "weights"}, {"sub/a b.txt", "nested"}});
  const fs::path cache = hub.home() / "hub/models--owner--name";
};

TEST_F(Models, OpensAFolder) {
  const fs::path config = folder.write("step@100/config.json", "{}");
  const ModelFiles model = ModelFiles::open(config.parent_path());
  EXPECT_EQ(model.name(), config.parent_path());
  EXPECT_EQ(model.revision(), "");
  EXPECT_EQ(model.require("config.json"), config);
  EXPECT_FALSE(model.find("vocab.json"));
  EXPECT_TRUE(refuses([&] { model.require("vocab.json"); }, {"step@100", "vocab.json"}));
  fs::create_symlink("gone", folder / "step@100/vocab.json");
  EXPECT_TRUE(refuses([&] { model.find("vocab.json"); }, {"link"}));
}

TEST_F(Models, FollowALinkOutOfTheirFolderOnlyToAFileOfItsKind) {
  const ModelFiles model = ModelFiles::open(folder.write("m/parts/chat", "").parent_path().parent_path());
  const auto link = [&](const std::string& name, const fs::path& target) {
    fs::create_symlink(target, folder / "m" / name);
    return model.require(name);
  };
  EXPECT_EQ(read_file(link("model.safetensors", folder.write("disk/v2.safetensors", "weights"))), "weights");
  EXPECT_EQ(read_file(link("config.json", folder.write("blobs/" + sha256("{}"), "{}"))), "{}");
  EXPECT_NO_THROW(link("own.jinja", "parts/chat"));
  folder.write("credentials", "secret");
  EXPECT_TRUE(
      refuses([&] { link("chat_template.jinja", "../credentials"); }, {"chat_template.jinja", "link out"}));
}

TEST_F(Models, RefusesWhatIsNoModelWithoutAsking) {
  EXPECT_TRUE(will_not_open(folder / "missing", {"no such folder"}));
  EXPECT_TRUE(will_not_open("./missing", {"no such folder"}));
  EXPECT_TRUE(will_not_open("a/b/c", {"no such folder"}));
  EXPECT_TRUE(will_not_open(folder.write("config.json", "{}"), {"is a file"}));
  EXPECT_TRUE(will_not_open("model.gguf", {"no such GGUF file"}));
  EXPECT_TRUE(will_not_open(hub.server().url("/v1"), {"server", "not supported"}));
  EXPECT_TRUE(will_not_open("owner--name", {"well-formed"}));
  EXPECT_TRUE(will_not_open("owner/name@../x", {"not a revision"}));
  EXPECT_TRUE(will_not_open("owner/name@", {"not a revision"}));
  EXPECT_TRUE(will_not_open("", {"empty"}));
  EXPECT_TRUE(hub.server().requests().empty());
}

TEST_F(Models, FillsTheCacheAsThePythonClientDoes) {
  const ModelFiles model = ModelFiles::open("owner/name");
  EXPECT_EQ(model.revision(), commit);
  EXPECT_EQ(read_file(cache / "refs/main"), commit);
  EXPECT_EQ(read_file(model.require("sub/a b.txt")), "nested");
  EXPECT_TRUE(hub.cdn().requests().empty());

  const fs::path weights = model.require("model.safetensors");
  EXPECT_EQ(weights, cache / "snapshots" / commit / "model.safetensors");
  EXPECT_EQ(fs::read_symlink(weights), "../../blobs/" + sha256("weights"));
  EXPECT_FALSE(model.find("vocab.json"));
  EXPECT_TRUE(fs::exists(cache / ".no_exist" / commit / "vocab.json"));
}

TEST_F(Models, AsksAtMostOnceWhenCached) {
  const auto use = [](const std::string& name) {
    const ModelFiles model = ModelFiles::open(name);
    EXPECT_EQ(model.name(), "owner/name");
    EXPECT_EQ(read_file(model.require("config.json")), "{}");
    EXPECT_FALSE(model.find("vocab.json"));
  };
  use("owner/name");
  EXPECT_EQ(requests_during([&] { use("owner/name"); }), 1);
  EXPECT_EQ(requests_during([&] { use("owner/name@" + commit); }), 0);
  const ScopedVariable offline("HF_HUB_OFFLINE", "1");
  EXPECT_EQ(requests_during([&] { use("owner/name"); }), 0);
}

TEST_F(Models, FollowsABranchAndSharesBlobsAmongCommits) {
  const ModelFiles before = ModelFiles::open("owner/name");
  before.require("model.safetensors");
  const std::string newer =
      hub.publish("owner/name", {{"config.json", "new"}, {"model.safetensors", "weights"}});
  const ModelFiles after = ModelFiles::open("owner/name");
  EXPECT_EQ(after.revision(), newer);
  EXPECT_EQ(read_file(after.require("model.safetensors")), "weights");
  EXPECT_EQ(hub.cdn().requests().size(), 1);
  EXPECT_EQ(read_file(before.require("config.json")), "{}");
}

TEST_F(Models, OpensOnePartIdsAndRevisionsWithSlashes) {
  hub.alias("name", "owner/name");
  EXPECT_EQ(read_file(ModelFiles::open("name").require("model.safetensors")), "weights");
  const std::string proposed = hub.publish("owner/name", {{"tokenizer.json", "{}"}}, "refs/pr/1");
  EXPECT_EQ(ModelFiles::open("owner/name@refs/pr/1").revision(), proposed);
  EXPECT_EQ(read_file(cache / "refs/refs/pr/1"), proposed);
}

TEST_F(Models, WorksWithAMirrorThatNeitherRedirectsNorExplains) {
  hub.server().handle_others([&](const Request& request) {
    CannedResponse reply = file_reply(request, "{}");
    reply.headers["x-repo-commit"] = commit;
    return request.path.ends_with("/config.json") ? reply : CannedResponse{.status = 404};
  });
  const ModelFiles model = ModelFiles::open("owner/name");
  EXPECT_EQ(read_file(model.require("config.json")), "{}");
  EXPECT_FALSE(model.find("vocab.json"));
}

TEST_F(Models, NamesWhatTheHubRefuses) {
  EXPECT_TRUE(will_not_open("owner/nmae", {"owner/nmae", "no such model", "spelling"}));
  EXPECT_TRUE(will_not_open("owner/name@v9", {"no revision", "v9"}));
  hub.gate("owner/name", "secret");
  EXPECT_TRUE(will_not_open("owner/name", {"gated", "HF_TOKEN"}));

  const ScopedVariable token("HF_TOKEN", "secret");
  ModelFiles::open("owner/name").require("model.safetensors");
  EXPECT_EQ(hub.cdn().requests().at(0).header("authorization"), "");
}

TEST_F(Models, OfflineSaysWhatIsNotCached) {
  ModelFiles::open("owner/name").require("config.json");
  const ScopedVariable offline("HF_HUB_OFFLINE", "1");
  EXPECT_TRUE(will_not_open("owner/other", {"not cached", "HF_HUB_OFFLINE"}));
  const ModelFiles model = ModelFiles::open("owner/name");
  EXPECT_FALSE(model.find("model.safetensors"));
  EXPECT_TRUE(refuses([&] { model.require("model.safetensors"); }, {"model.safetensors", "HF_HUB_OFFLINE"}));
  EXPECT_FALSE(fs::exists(cache / ".no_exist"));
}

TEST_F(Models, FallsBackOnTheCacheWhenTheHubIsDown) {
  ModelFiles::open("owner/name").require("config.json");
  hub.server().forget_requests();
  hub.server().reply_next({.stall = true});
  hub.server().reply_next({.status = 503});
  const ModelFiles model = ModelFiles::open("owner/name");
  EXPECT_EQ(model.revision(), commit);
  EXPECT_TRUE(model.find("config.json"));
  EXPECT_FALSE(model.find("vocab.json"));
  EXPECT_TRUE(fails(Fault::run, [&] { model.require("model.safetensors"); }, {"not cached", "503"}));
  EXPECT_EQ(hub.server().requests().size(), 2);
  EXPECT_FALSE(fs::exists(cache / ".no_exist"));
}

TEST_F(Models, UsesACacheThatItCannotWrite) {
  ModelFiles::open("owner/name").require("config.json");
  // Files in the way of folders stop even a user whom permissions do not.
  write_file_atomically(cache / ".no_exist", "");
  write_file_atomically(cache / "snapshots" / hub.publish("owner/name", {{"config.json", "new"}}), "");
  const ModelFiles model = ModelFiles::open("owner/name");
  EXPECT_EQ(read_file(model.require("config.json")), "{}");
  EXPECT_FALSE(model.find("vocab.json"));
}

TEST_F(Models, RejectsDamagedWeights) {
  hub.cdn().serve("/" + sha256("weights"), "wEights");
  const ModelFiles model = ModelFiles::open("owner/name");
  EXPECT_TRUE(fails(Fault::run, [&] { model.require("model.safetensors"); }, {"SHA-256"}));
  EXPECT_TRUE(fs::is_empty(cache / "blobs"));
}

TEST_F(Models, FetchesADeletedBlobAgain) {
  const ModelFiles model = ModelFiles::open("owner/name");
  fs::remove(fs::canonical(model.require("model.safetensors")));
  EXPECT_EQ(read_file(model.require("model.safetensors")), "weights");
}

TEST_F(Models, NoNameReachesOutsideItsFolder) {
  for (const ModelFiles& model : {ModelFiles::open("owner/name"), ModelFiles::open(folder.path())}) {
    for (const char* file : {"../x", "/x", "a/../../x", ""}) {
      EXPECT_TRUE(refuses([&] { model.find(file); }, {"inside the model"})) << file;
    }
  }
  const ModelFiles model = ModelFiles::open("owner/name");
  hub.server().reply_next({200, {{"etag", "\"../../x\""}}});
  EXPECT_TRUE(fails(Fault::run, [&] { model.find("config.json"); }, {"ETag"}));
  hub.server().reply_next({200, {{"x-repo-commit", "../../x"}}});
  EXPECT_TRUE(fails(Fault::run, [] { ModelFiles::open("owner/name"); }, {"commit"}));
}

TEST_F(Models, DigestsAreTheSameForAFolderAndTheHub) {
  folder.write("model.safetensors", "weights");
  folder.write("config.json", "{}");
  for (const ModelFiles& model : {ModelFiles::open("owner/name"), ModelFiles::open(folder.path())}) {
    EXPECT_EQ(model.digest("model.safetensors"), sha256("weights"));
    EXPECT_EQ(model.digest("config.json"), sha256("{}"));
  }
}

TEST_F(Models, RemembersALargeFilesDigestUntilItChanges) {
  std::string content(size_t{5} << 20, 'a');
  const fs::path file = folder.write("big", content);
  const ModelFiles model = ModelFiles::open(folder.path());
  EXPECT_EQ(model.digest("big"), sha256(content));
  write_file_atomically(fs::directory_iterator(cache_folder() / "digests")->path(), sha256("planted"));
  EXPECT_EQ(model.digest("big"), sha256("planted"));

  const fs::file_time_type modified = fs::last_write_time(file);
  content[0] = 'b';
  fs::last_write_time(folder.write("big", content), modified);
  EXPECT_EQ(model.digest("big"), sha256(content));

  const ScopedVariable unwritable("ASSAY_CACHE", file.string());
  EXPECT_EQ(model.digest("big"), sha256(content));
}

}  // namespace
}  // namespace assay::testing
