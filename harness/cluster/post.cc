#include "harness/cluster/post.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/log.h"
#include "harness/cli/exit_codes.h"

namespace assay {
namespace {

using namespace std::chrono_literals;

// The post's own tags, after the topics.
constexpr int kHeartbeat = 100;
constexpr int kFarewell = 101;
constexpr int kFailure = 102;  // an exit code in one byte, and a message

constexpr auto kBeat = 250ms;

// MPI must be asked for news. A nap of a twentieth of the silence so far delays no letter by more than 5%.
std::chrono::nanoseconds nap_after(std::chrono::nanoseconds silence) {
  return std::clamp<std::chrono::nanoseconds>(silence / 20, 20us, 10ms);
}

}  // namespace

Post::Post(std::unique_ptr<MpiWorld> world, std::chrono::seconds patience)
    : rank_(world->rank()), size_(world->size()), patience_(patience), world_(std::move(world)) {
  for (size_t peer = 0; peer < size_; ++peer) {
    if ((peer == 0) == (rank_ == 0)) continue;
    watchers_.push_back(peer);
    last_heard_[peer] = Clock::now();
  }
  thread_ = std::thread([this] { run(); });
}

Post::~Post() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  thread_.join();
}

void Post::send(size_t to, Topic topic, std::string bytes) {
  const std::lock_guard lock(mutex_);
  outbox_.push_back({to, static_cast<int>(topic), std::move(bytes)});
  posted_.notify_one();
}

std::string Post::receive(size_t from, Topic topic) {
  while (true) {
    if (auto bytes = receive(from, topic, 1h)) return *std::move(bytes);
  }
}

std::optional<std::string> Post::receive(size_t from, Topic topic, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  std::deque<Letter>& inbox = inboxes_[topic];
  const auto first = [&] { return std::ranges::find(inbox, from, &Letter::peer); };
  if (!delivered_.wait_for(lock, patience, [&] { return first() != inbox.end(); })) return std::nullopt;
  std::string bytes = std::move(first()->bytes);
  inbox.erase(first());
  return bytes;
}

std::vector<Letter> Post::receive_all(Topic topic, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  std::deque<Letter>& inbox = inboxes_[topic];
  delivered_.wait_for(lock, patience, [&] { return !inbox.empty(); });
  std::vector<Letter> letters(std::make_move_iterator(inbox.begin()), std::make_move_iterator(inbox.end()));
  inbox.clear();
  return letters;
}

void Post::fail(const std::exception& failure) {
  send(0, static_cast<Topic>(kFailure),
       static_cast<char>(exit_code_of(failure)) + std::string(failure.what()));
  while (true) std::this_thread::sleep_for(1h);
}

void Post::run() {
  Clock::time_point last_news = Clock::now();
  while (!watchers_.empty() || !last_heard_.empty() || world_->is_busy()) {
    std::unique_lock lock(mutex_);
    posted_.wait_for(lock, nap_after(world_->is_busy() ? 0s : Clock::now() - last_news),
                     [&] { return !outbox_.empty(); });
    std::vector<Letter> letters = std::exchange(outbox_, {});
    const bool is_closing = closing_;
    lock.unlock();

    for (Letter& letter : letters) {
      last_news = Clock::now();
      world_->send(std::move(letter));
    }
    // The others answer rank 0's, so that they are watched until the very end.
    if (is_closing && (rank_ == 0 || last_heard_.empty())) {
      for (const size_t peer : std::exchange(watchers_, {})) world_->send({peer, kFarewell});
    }
    while (std::optional<Letter> letter = world_->poll()) {
      if (letter->tag != kHeartbeat) last_news = Clock::now();
      deliver(*std::move(letter));
    }
    keep_watch();
  }
}

void Post::deliver(Letter letter) {
  if (const auto heard = last_heard_.find(letter.peer); heard != last_heard_.end())
    heard->second = Clock::now();
  if (letter.tag == kFailure)
    abort(letter.bytes[0],
          (letter.peer == 0 ? "" : fmt::format("in process {}: ", letter.peer)) + letter.bytes.substr(1));
  if (letter.tag == kFarewell) last_heard_.erase(letter.peer);
  if (letter.tag >= kHeartbeat) return;
  const std::lock_guard lock(mutex_);
  inboxes_[static_cast<Topic>(letter.tag)].push_back(std::move(letter));
  delivered_.notify_all();
}

void Post::keep_watch() {
  const Clock::time_point now = Clock::now();
  const Clock::duration since = now - last_beat_;
  if (since < kBeat) return;
  last_beat_ = now;
  for (const size_t peer : watchers_) world_->send({peer, kHeartbeat});
  for (auto& [peer, heard] : last_heard_) {
    // Time for which this process was itself suspended, as a whole job may be, is no one's silence.
    heard = std::min(now, heard + std::max<Clock::duration>(since - 2 * kBeat, 0s));
    if (now - heard < patience_) continue;
    abort(kRunBroke, run_failure({},
                                 fmt::format("process {} has been silent for the --rank-timeout of {} s",
                                             peer, patience_.count()),
                                 "Repeat the command to continue.")
                         .what());
  }
}

void Post::abort(int exit_code, const std::string& message) {
  log_error(message);
  world_->abort(exit_code);
  std::_Exit(exit_code);  // the standard lets MPI_Abort return
}

}  // namespace assay
