// The two ends say, in turn:
//   program: the orders       rank: NCCL's id if it is rank 0, else nothing
//   program: rank 0's id      rank: nothing, once it has loaded
//   program: a step           rank: its result; and so on
// A rank may answer with an error at any point.
#include "engine/parallel/rank_process.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/json.h"
#include "engine/model/model_source.h"
#include "engine/parallel/socket_channel.h"
#include "engine/platform/gpus.h"

namespace assay {
namespace {

using namespace std::chrono_literals;

std::string text_of(const RankOrders& orders) {
  const cuda::Setup& setup = orders.setup;
  return to_json(
      Value::Map{{"model", orders.model_folder},
                 {"adapter", orders.adapter_folder},
                 {"random", orders.random_weights},
                 {"cache", orders.cache_slots},
                 {"gpu", setup.gpu},
                 {"precision", static_cast<int>(setup.precision)},
                 {"threads", setup.threads},
                 {"batch", setup.batch_tokens},
                 {"rank", setup.seat.rank},
                 {"ranks", setup.seat.ranks},
                 {"patience", setup.patience.count()},
                 {"cache_code", setup.cache ? Value(static_cast<int>(*setup.cache)) : Value()},
                 {"quantization", orders.quantization ? to_value(*orders.quantization) : Value()}});
}

RankOrders read_orders(const std::string& text) {
  const Field orders = json_document(text, {"the rank's orders"});
  const auto size = [&](const char* key) { return static_cast<size_t>(orders.at(key).integer()); };
  RankOrders read{orders.at("model").text(),
                  orders.at("random").boolean(),
                  size("cache"),
                  {.gpu = orders.at("gpu").integer_from(0),
                   .precision = static_cast<Element>(size("precision")),
                   .threads = size("threads"),
                   .batch_tokens = size("batch"),
                   .seat = {size("rank"), size("ranks")},
                   .patience = std::chrono::milliseconds(size("patience"))}};
  read.adapter_folder = orders.at("adapter").text();
  if (const auto code = orders.find("cache_code")) read.setup.cache = static_cast<Code>(code->integer());
  if (const auto quantization = orders.find("quantization"))
    read.quantization = read_quantization(*quantization);
  return read;
}

// A child with a socket as its standard input. Whatever it prints goes to standard error.
class Child {
 public:
  explicit Child(std::vector<std::string> variables) {
    std::string program = beside_program("assay-rank");
    std::array<char*, 2> arguments = {program.data(), nullptr};
    std::vector<char*> environment(variables.size());
    for (size_t i = 0; i < variables.size(); ++i) environment[i] = variables[i].data();
    for (char** inherited = environ; *inherited != nullptr; ++inherited) environment.push_back(*inherited);
    environment.push_back(nullptr);

    std::array<int, 2> ends{-1, -1};
    int failure = ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (failure == 0)
      failure = ::posix_spawn(&id_, program.c_str(), &actions, nullptr, arguments.data(), environment.data());
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    socket_ = ends[0];
    if (failure == 0) return;
    ::close(socket_);
    throw run_failure({program}, std::string("cannot start it: ") + std::strerror(failure),
                      "Keep it beside the program, or use --collectives local.");
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { end(0s); }

  int socket() const { return socket_; }

  // Gives it that long to end by itself, and says how it ended.
  std::string end(std::chrono::seconds grace) {
    const auto deadline = std::chrono::steady_clock::now() + grace;
    while (id_ != 0 && ::waitpid(id_, &status_, WNOHANG) == 0) {
      if (std::chrono::steady_clock::now() >= deadline) ::kill(id_, SIGKILL);
      std::this_thread::sleep_for(2ms);
    }
    id_ = 0;
    return WIFSIGNALED(status_) ? ::strsignal(WTERMSIG(status_))
                                : fmt::format("exit code {}", WEXITSTATUS(status_));
  }

 private:
  pid_t id_ = 0;
  int socket_ = -1;
  int status_ = 0;
};

class RankProcess final : public Rank {
 public:
  RankProcess(const RankOrders& orders, const std::vector<std::string>& variables)
      : seat_(orders.setup.seat),
        patience_(orders.setup.patience),
        child_(variables),
        channel_(child_.socket(), [this] { watch(); }) {
    converse([&] {
      channel_.send(text_of(orders));
      const std::string offered = channel_.receive();
      channel_.send(seat_.rendezvous == nullptr ? orders.setup.nccl_id
                                                : seat_.rendezvous->broadcast(seat_.rank, offered));
      channel_.receive();
    });
  }

  ~RankProcess() override {
    channel_.hang_up();
    child_.end(at_rest_ ? 3s : 0s);
  }

  ShardResult forward(const Step& step) override {
    ShardResult result;
    deadline_ = std::chrono::steady_clock::now() + 2 * patience_;
    converse([&] {
      channel_.send(step);
      result = channel_.receive_result();
    });
    return result;
  }

 private:
  // A rank times its peers itself, but cannot while it is held up inside the driver.
  void watch() const {
    if (seat_.rendezvous != nullptr) seat_.rendezvous->expect_unbroken();
    if (std::chrono::steady_clock::now() < deadline_) return;
    throw run_failure({},
                      fmt::format("rank {} has not finished a step in twice the --rank-timeout", seat_.rank),
                      "Repeat the command to continue.");
  }

  void converse(const std::function<void()>& turn) {
    at_rest_ = false;
    try {
      turn();
    } catch (const Channel::Closed&) {
      throw run_failure({}, fmt::format("the process of rank {} has died ({})", seat_.rank, child_.end(1s)),
                        "Repeat the command to continue. If the system killed it, free some memory first.");
    }
    at_rest_ = true;
  }

  Seat seat_;
  std::chrono::milliseconds patience_;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::time_point::max();
  Child child_;
  SocketChannel channel_;
  bool at_rest_ = false;
};

// The rank is the caller's, so that a failure is reported before anything is torn down: that may hang.
void serve(Channel& channel, std::unique_ptr<Rank>& rank) {
  RankOrders orders = read_orders(channel.receive());
  cuda::Setup& setup = orders.setup;
  const cuda::Module& module = load_cuda_module();
  channel.send(setup.seat.rank == 0 ? module.make_nccl_id() : "");
  setup.nccl_id = channel.receive();

  ModelSource source(orders.model_folder, orders.adapter_folder, setup.precision);
  if (!orders.random_weights) source.open_checkpoint();
  if (orders.quantization) source.quantize(*orders.quantization);
  rank = load_on_gpu(source, setup, orders.cache_slots);
  channel.send("");
  while (true) channel.send(rank->forward(channel.receive_step()));
}

}  // namespace

std::unique_ptr<Rank> start_rank_process(const RankOrders& orders,
                                         const std::vector<std::string>& variables) {
  return std::make_unique<RankProcess>(orders, variables);
}

int serve_as_rank() {
  // A rank that is stuck in a collective would not notice that its socket had closed.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  SocketChannel channel(STDIN_FILENO, [] {});
  std::unique_ptr<Rank> rank;
  try {
    try {
      serve(channel, rank);
    } catch (const Error& error) {
      channel.send(error);
    } catch (const std::exception& error) {
      channel.send(run_failure({"assay-rank"}, error.what(), "Repeat the command to continue."));
    }
    return 1;
  } catch (const Channel::Closed&) {
    return 0;
  }
}

}  // namespace assay
