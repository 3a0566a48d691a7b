#include "harness/cluster/crew.h"

#include <fmt/core.h>

#include "base/json.h"
#include "base/text.h"
#include "engine/builtin/model_setup.h"
#include "engine/parallel/team.h"
#include "harness/run/provenance.h"
#include "harness/run/sharing.h"
#include "reports/run/run_folder.h"

namespace assay {
namespace {

using enum Post::Topic;

// Far below the 2 GiB that MPI can count.
constexpr size_t kRecordsPerLetter = 256;

Field read_letter(std::string bytes) { return json_document(std::move(bytes), {"a letter through MPI"}); }

Value to_value(const Work& work) {
  const auto& [requested, planned, computed, drafted, accepted] = work;
  return Value::List{requested, planned, computed, drafted, accepted};
}

Work read_work(const Field& list) {
  const std::vector<Field> counts = list.items();
  return {counts[0].integer(), counts[1].integer(), counts[2].integer(), counts[3].integer(),
          counts[4].integer()};
}

void read_records(const Field& letter, std::vector<ItemRecord>& into) {
  for (const Field& record : letter.at("records").items()) into.push_back(read_item_record(record));
}

std::vector<std::string> suite_names(const Value& manifest) {
  std::vector<std::string> names;
  if (const Value* suites = manifest.find("suites")) {
    for (const auto& [name, identity] : suites->map()) names.push_back(name);
  }
  return names;
}

}  // namespace

void Crew::expect_same(const Value& model_manifest, const Value& run_manifest) {
  for (size_t process = 1; process < post_.size(); ++process) {
    const Value& own = process % team_size_ == 0 ? run_manifest : model_manifest;
    const Value theirs = read_letter(post_.receive(process, orders)).value();
    std::vector<std::string> differences = differences_between(own, theirs);
    // Items are shared out by their places.
    if (differences.empty() && suite_names(own) != suite_names(theirs))
      differences.emplace_back("the suites are in another order");
    if (differences.empty()) continue;
    throw bad_input({},
                    fmt::format("process {} has another model or setting than process 0:\n  {}", process,
                                join(differences, "\n  ")),
                    "Give every machine the same build and files. On unlike x86 machines, add --isa avx2. "
                    "For a run in each process, add --no-mpi.");
  }
}

void Crew::share(Evaluation& evaluation) {
  const std::vector<const Entry*> all = evaluation.entries();
  std::vector<const Entry*> pending = all;
  std::erase_if(pending, [](const Entry* entry) { return entry->is_done(); });

  const size_t teams = post_.size() / team_size_;
  const std::vector<size_t> owners = share_out(pending, teams);
  std::vector<const Entry*> own;
  std::vector<Value::List> places(teams);
  std::vector<Value::List> failed(teams);  // such a record may hold a reply that only its judge failed on
  for (size_t i = 0; i < pending.size(); ++i) {
    if (owners[i] == 0) own.push_back(pending[i]);
    places[owners[i]].emplace_back(pending[i] - all.front());
    if (const auto& record = pending[i]->record) failed[owners[i]].push_back(assay::to_value(*record));
  }
  for (size_t team = 1; team < teams; ++team)
    post_.send(team * team_size_, orders,
               to_json(Value::Map{{"places", places[team]}, {"records", failed[team]}}));
  evaluation.submit(own);
  evaluation.expect(pending.size() - own.size(), [this](auto patience) { return take(patience); });
}

std::vector<ItemRecord> Crew::take(std::chrono::milliseconds patience) {
  std::vector<ItemRecord> fresh;
  for (Letter& letter : post_.receive_all(records, patience)) {
    const Field news = read_letter(std::move(letter.bytes));
    read_records(news, fresh);
    work_[letter.peer] = read_work(news.at("work"));
  }
  return fresh;
}

Work Crew::work() const {
  Work total;
  for (const auto& [process, own] : work_) total += own;
  return total;
}

void work_in_crew(Post& post, const RunOptions& options, const std::vector<Suite>& suites) {
  const Cast cast(options, suites);
  Evaluation evaluation(suites, cast, options.shard);
  post.send(0, orders, to_json(manifest_of(options, Credits(options, cast), suites)));

  const Field share = read_letter(post.receive(0, orders));
  std::vector<ItemRecord> failed;
  read_records(share, failed);
  evaluation.restore(std::move(failed));
  const std::vector<const Entry*> all = evaluation.entries();
  std::vector<const Entry*> own;
  for (const Field& place : share.at("places").items()) own.push_back(all.at(place.integer()));

  evaluation.submit(own);
  const auto report = [&](std::span<ItemRecord> fresh) {
    while (!fresh.empty()) {
      Value::List some;
      for (; !fresh.empty() && some.size() < kRecordsPerLetter; fresh = fresh.subspan(1))
        some.push_back(assay::to_value(fresh.front()));
      post.send(0, records,
                to_json(Value::Map{{"records", std::move(some)}, {"work", to_value(cast.work())}}));
    }
  };
  evaluation.await(report, false);
}

void work_in_team(Post& post, const RunOptions& options) {
  EngineOptions engine = options.engine;
  engine.speculate.clear();  // the head drafts
  const ModelSetup setup(options.model, engine);
  post.send(0, orders, to_json(manifest_of(setup.identity())));
  follow_team(*engine.team, [&](size_t cache_slots) {
    return setup.starter(0, cache_slots)({engine.team->rank, engine.tensor_parallel});
  });
}

}  // namespace assay
