#include "suites/contamination/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <tuple>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "base/thread_pool.h"
#include "suites/data/corpus.h"

namespace assay {
namespace {

constexpr size_t kPieceBytes = size_t{1} << 20;
// With spaces and escapes, a letter seldom takes more than this.
constexpr size_t kBytesPerLetter = 4;
constexpr size_t kLeastMargin = size_t{1} << 15;

// A stretch of a file, between margins that its neighbours answer for.
struct Piece {
  size_t file = 0;
  size_t offset = 0;  // these two are of the text's start
  size_t line = 1;
  std::string text;
  size_t begin = 0;
  size_t end = 0;
};

size_t lines_in(std::string_view text) {
  size_t lines = 0;
  for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) ++lines;
  return lines;
}

void cut_into_pieces(const std::filesystem::path& path, size_t file, size_t margin,
                     const std::function<void(Piece)>& take) {
  Piece piece{file};
  stream_text(path, [&](std::string_view block) {
    while (!block.empty()) {
      piece.end = piece.begin + std::max(kPieceBytes, 2 * margin);
      const std::string_view wanted = block.substr(0, piece.end + margin - piece.text.size());
      piece.text += wanted;
      block.remove_prefix(wanted.size());
      if (piece.text.size() < piece.end + margin) return;
      const std::string_view passed = std::string_view(piece.text).substr(0, piece.end - margin);
      Piece next{file, piece.offset + passed.size(), piece.line + lines_in(passed), {}, margin};
      next.text.reserve(piece.text.size() + margin);
      next.text.append(piece.text, passed.size());
      take(std::exchange(piece, std::move(next)));
    }
  });
  piece.end = piece.text.size();
  take(std::move(piece));
}

void add(Traces& traces, const Occurrence& occurrence) {
  const auto rank = [](const Occurrence& own) {
    const Appearance& seen = own.appearance;
    return std::tuple(!seen.is_found, -seen.overlap, SIZE_MAX - seen.choices, own.file, seen.origin);
  };
  if (occurrence.appearance.is_found) ++traces.times_found;
  traces.best.insert(std::ranges::upper_bound(traces.best, rank(occurrence), {}, rank), occurrence);
  if (traces.best.size() > Traces::kMostKept) traces.best.pop_back();
}

// Each thread reads and searches files of its own. When none is left, it searches pieces that the others
// read.
class Crew {
 public:
  Crew(const Matcher& matcher, std::span<const std::filesystem::path> files)
      : matcher_(matcher),
        files_(files),
        unfinished_(files.size()),
        search_{std::vector<Traces>(matcher.items())} {}

  void work() {
    Letters letters;
    std::unique_lock lock(mutex_);
    while (next_file_ < files_.size()) {
      const size_t file = next_file_++;
      lock.unlock();
      const std::exception_ptr failure = read(file, letters);
      lock.lock();
      if (failure) give_up(file, failure);
      if (--unfinished_ == 0) changed_.notify_all();
    }
    while (true) {
      ++idle_;
      changed_.wait(lock, [&] { return !waiting_.empty() || unfinished_ == 0; });
      --idle_;
      if (waiting_.empty()) return;
      const Piece piece = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      search(piece, letters);
      lock.lock();
    }
  }

  Search finish() {
    if (failure_) std::rethrow_exception(failure_);
    return std::move(search_);
  }

 private:
  std::exception_ptr read(size_t file, Letters& letters) {
    const size_t margin = std::clamp(kBytesPerLetter * matcher_.reach(), kLeastMargin, kPieceBytes);
    try {
      cut_into_pieces(files_[file], file, margin, [&](Piece piece) {
        if (!hand_over(piece)) search(piece, letters);
      });
    } catch (...) {
      return std::current_exception();
    }
    return nullptr;
  }

  // Helpers get a piece more than they can take now, so that none waits while this thread searches.
  bool hand_over(Piece& piece) {
    const std::scoped_lock lock(mutex_);
    helpers_ = std::max(helpers_, idle_);
    if (waiting_.size() >= 2 * helpers_) return false;
    waiting_.push_back(std::move(piece));
    changed_.notify_one();
    return true;
  }

  // Earlier files are still read, so that the error is that of the first whatever the timing.
  void give_up(size_t file, const std::exception_ptr& failure) {
    if (!failure_ || file < failed_file_) std::tie(failure_, failed_file_) = std::pair(failure, file);
    unfinished_ -= files_.size() - std::exchange(next_file_, files_.size());
  }

  void search(const Piece& piece, Letters& letters) {
    letters.read(piece.text);
    std::vector<Occurrence> occurrences;
    size_t line = piece.line;
    for (size_t counted = 0; Appearance appearance : matcher_.appearances_in(letters)) {
      if (appearance.origin < piece.begin || appearance.origin >= piece.end) continue;
      line += lines_in(std::string_view(piece.text).substr(counted, appearance.origin - counted));
      counted = std::exchange(appearance.origin, piece.offset + appearance.origin);
      occurrences.push_back({appearance, piece.file, line});
    }
    const std::scoped_lock lock(mutex_);
    for (const Occurrence& occurrence : occurrences)
      add(search_.items[occurrence.appearance.item], occurrence);
    search_.bytes += piece.end - piece.begin;
    const auto megabytes = static_cast<int64_t>(search_.bytes / 1'000'000);
    progress_.update(megabytes, 0,
                     fmt::format("{} MB, {} of {} files", with_commas(megabytes), files_.size() - unfinished_,
                                 files_.size()));
  }

  const Matcher& matcher_;
  std::span<const std::filesystem::path> files_;

  std::mutex mutex_;  // of all that follows
  std::condition_variable changed_;
  size_t next_file_ = 0;
  size_t unfinished_;
  size_t idle_ = 0;
  size_t helpers_ = 0;
  std::deque<Piece> waiting_;
  std::exception_ptr failure_;
  size_t failed_file_ = 0;
  Search search_;
  ProgressLine progress_{"Searching"};
};

}  // namespace

Search search_corpus(const Matcher& matcher, std::span<const std::filesystem::path> files, size_t threads) {
  Crew crew(matcher, files);
  ThreadPool(threads).for_each(threads, [&](size_t /*task*/, size_t /*worker*/) { crew.work(); });
  return crew.finish();
}

}  // namespace assay
