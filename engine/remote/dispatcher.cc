#include "engine/remote/dispatcher.h"

#include <future>

#include "base/error.h"

namespace assay {

struct Dispatcher::Progress {
  explicit Progress(Batch own) : batch(std::move(own)), unfinished(batch.parts), errors(batch.parts.size()) {}

  void ask(size_t request, size_t part) {
    std::unique_lock lock(mutex);
    if (errors[request].empty()) {
      lock.unlock();
      std::string error = batch.ask(request, part, cancel.get_token());
      lock.lock();
      if (errors[request].empty()) errors[request] = std::move(error);
    }
    if (--unfinished[request] == 0 && !cancel.stop_requested()) deliver(request);
  }

  void deliver(size_t request) {
    batch.deliver(request, errors[request]);
    ++delivered;
  }

  void abandon(const std::exception_ptr& failure) {
    const std::scoped_lock lock(mutex);
    if (delivered < errors.size() && cancel.request_stop()) batch.fail(failure);
  }

  void close() {
    abandon(std::make_exception_ptr(
        run_failure({}, "the model was closed with requests unanswered", "Repeat the command.")));
  }

  Batch batch;
  std::stop_source cancel;
  std::deque<std::pair<size_t, size_t>> queue;  // of requests and parts, under the dispatcher's mutex

  std::mutex mutex;
  std::vector<size_t> unfinished;
  std::vector<std::string> errors;
  size_t delivered = 0;
};

Dispatcher::Dispatcher(size_t threads) {
  for (size_t i = 0; i < threads; ++i)
    threads_.emplace_back([this](const std::stop_token& closing) { work(closing); });
}

Dispatcher::~Dispatcher() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
  for (const std::shared_ptr<Progress>& progress : turns_) progress->close();
}

std::stop_source Dispatcher::submit(Batch batch) {
  const auto progress = std::make_shared<Progress>(std::move(batch));
  const std::vector<size_t>& parts = progress->batch.parts;
  for (size_t request = 0; request < parts.size(); ++request) {
    if (parts[request] == 0) progress->deliver(request);
    for (size_t part = 0; part < parts[request]; ++part) progress->queue.emplace_back(request, part);
  }
  if (!progress->queue.empty()) {
    const std::scoped_lock lock(mutex_);
    turns_.push_back(progress);
    waiting_.notify_all();
  }
  return progress->cancel;
}

void Dispatcher::run(const std::function<void(const std::stop_token&)>& task) {
  const auto done = std::make_shared<std::promise<void>>();
  std::future<void> future = done->get_future();
  submit({.parts = {1},
          .ask =
              [&](size_t /*request*/, size_t /*part*/, const std::stop_token& cancel) {
                task(cancel);
                return "";
              },
          .deliver = [done](size_t /*request*/, const std::string& /*error*/) { done->set_value(); },
          .fail = [done](const std::exception_ptr& failure) { done->set_exception(failure); }});
  future.get();
}

void Dispatcher::work(const std::stop_token& closing) {
  while (true) {
    std::unique_lock lock(mutex_);
    waiting_.wait(lock, closing, [&] { return !turns_.empty(); });
    if (closing.stop_requested()) return;
    const std::shared_ptr<Progress> progress = std::move(turns_.front());
    turns_.pop_front();
    if (progress->cancel.stop_requested()) continue;
    const auto [request, part] = progress->queue.front();
    progress->queue.pop_front();
    if (!progress->queue.empty()) turns_.push_back(progress);
    lock.unlock();

    const std::stop_callback on_closing(closing, [&] { progress->close(); });
    try {
      progress->ask(request, part);
    } catch (...) {
      progress->abandon(std::current_exception());
    }
  }
}

}  // namespace assay
