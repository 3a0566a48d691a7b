#include "harness/cluster/cluster_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <thread>

#include "base/json.h"
#include "base/log.h"
#include "base/machine.h"
#include "engine/parallel/team.h"
#include "engine/platform/gpus.h"
#include "engine/platform/platform.h"
#include "harness/cluster/crew.h"
#include "harness/cluster/launcher.h"
#include "harness/cluster/placement.h"

namespace assay {
namespace {

using enum Post::Topic;

// An empty letter hangs up.
class PostChannel final : public Channel {
 public:
  PostChannel(Post& post, size_t peer, std::function<void()> watch)
      : post_(post), peer_(peer), watch_(std::move(watch)) {}

 private:
  void put(std::string frame) override { post_.send(peer_, steps, std::move(frame)); }

  std::string get() override {
    for (;; watch_()) {
      std::optional<std::string> frame = post_.receive(peer_, steps, std::chrono::milliseconds(100));
      if (frame && frame->empty()) throw Closed();
      if (frame) return *std::move(frame);
    }
  }

  Post& post_;
  size_t peer_;
  std::function<void()> watch_;
};

bool is_built_in(const RunOptions& options) {
  return !options.suite.outputs && !is_server_url(options.model);
}

Berth own_berth(const EngineOptions& options) {
  Berth berth{host_name(), allowed_cores(), usable_cores()};
  if (!takes_a_gpu(options)) return berth;
  for (const cuda::Gpu& gpu : find_gpus()) {
    if (!options.gpus.empty() && std::ranges::count(options.gpus, gpu.index) == 0) continue;
    berth.gpus.push_back(gpu.index);
    berth.gpu_addresses.push_back(gpu.address);
  }
  for (const int named : options.gpus) {
    if (std::ranges::count(berth.gpus, named) == 0)
      throw bad_input({"--device"}, fmt::format("there is no GPU {} on {}", named, berth.host),
                      "Name only those that every machine has, or use --device cuda.");
  }
  return berth;
}

// Every process brings a value, and gets them all.
std::vector<Field> gather(Post& post, const Value& own) {
  std::string list = "[" + to_json(own);
  if (post.rank() == 0) {
    for (size_t process = 1; process < post.size(); ++process) list += "," + post.receive(process, orders);
    list += "]";
    for (size_t process = 1; process < post.size(); ++process) post.send(process, orders, list);
  } else {
    post.send(0, orders, to_json(own));
    list = post.receive(0, orders);
  }
  return json_document(std::move(list), {"a letter through MPI"}).items();
}

// A script may well give each process a run of its own.
bool are_of_one_run(Post& post, const RunOptions& options) {
  const Value run =
      options.out ? Value(options.out->string()) : Value::List{options.model, Value::list_of(options.suites)};
  const Value own = Value::List{run, options.shard ? to_string(*options.shard) : ""};
  return std::ranges::all_of(gather(post, own), [&](const Field& other) { return other.value() == own; });
}

void warn_of_idle_cores(std::span<const Berth> all) {
  size_t used = 0;
  std::set<std::string> counted;
  for (const Berth& berth : all) {
    if (berth.host == all.front().host && counted.insert(berth.allowed_cores).second) used += berth.cores;
  }
  const size_t cores = std::thread::hardware_concurrency();
  if (!is_under_open_mpi() || all.front().allowed_cores == fmt::format("0-{}", cores - 1) ||
      2 * used >= cores)
    return;
  log_warning(fmt::format("mpirun holds the processes here to {} of {} cores; --bind-to none frees them",
                          used, cores));
}

// Returns the size of a team.
size_t take_place(Post& post, RunOptions& options) {
  EngineOptions& engine = options.engine;
  std::vector<Berth> all;
  for (const Field& berth : gather(post, to_value(own_berth(engine)))) all.push_back(read_berth(berth));
  if (!is_built_in(options) && options.judge.empty()) engine.tensor_parallel = 1;
  const Placement own = place(all, post.rank(), engine.tensor_parallel);
  if (own.gpus.empty() && is_built_in(options)) warn_of_idle_cores(all);
  engine.threads = engine.threads.value_or(own.threads);
  engine.gpus = own.gpus;
  if (own.team_size == 1) return 1;
  if (!is_built_in(options) || engine.collectives == CollectivesKind::local) {
    throw bad_input({"--tp"}, "only the model's own ranks can span processes, and only through NCCL",
                    "Lower it, or start fewer processes, so that each has that many GPUs.");
  }
  const size_t head = post.rank() - post.rank() % own.team_size;
  const auto channel_to = [&post, head](size_t rank, std::function<void()> watch) {
    return std::make_unique<PostChannel>(post, head + rank, std::move(watch));
  };
  engine.team = std::make_shared<Team>(Team{post.rank() - head, own.shares_a_gpu, channel_to});
  return own.team_size;
}

std::optional<RunOutcome> take_part(Post& post, RunOptions options) {
  if (post.rank() > 0) log_only_errors();
  const size_t team_size = take_place(post, options);
  std::optional<RunOutcome> outcome;
  if (post.rank() % team_size != 0) {
    work_in_team(post, options);
    return outcome;
  }
  if (post.rank() > 0) {
    work_in_crew(post, options, load_suites(options));
  } else {
    Crew crew(post, team_size);
    outcome = Runner(options, load_suites(options), &crew).run_all();
  }
  for (size_t rank = 1; rank < team_size; ++rank) post.send(post.rank() + rank, steps, "");
  return outcome;
}

}  // namespace

std::optional<RunOutcome> run_as_launched(const RunOptions& options) {
  const std::chrono::seconds patience(options.engine.rank_timeout_seconds);
  if (std::unique_ptr<MpiWorld> world = options.joins_mpi ? join_launched_job(patience) : nullptr) {
    Post post(std::move(world), patience);
    try {
      if (are_of_one_run(post, options)) return take_part(post, options);
    } catch (const std::exception& failure) {
      post.fail(failure);
    }
    if (post.rank() == 0) log_info("The processes were given different runs, so each works alone");
  }
  return Runner(options, load_suites(options)).run_all();
}

}  // namespace assay
