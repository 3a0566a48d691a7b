#include "harness/sweep/isolated.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "base/field.h"
#include "base/json.h"

namespace assay {
namespace {

Error cannot_start() {
  return run_failure({}, std::string("cannot start a process: ") + std::strerror(errno),
                     "Free some memory, and repeat the command.");
}

// A file in memory, which both processes share. Unlike a pipe, it need not be read while it is written.
class Mailbox {
 public:
  Mailbox() : descriptor_(::memfd_create("assay-answer", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw cannot_start();
  }
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox() { ::close(descriptor_); }

  bool put(std::string_view text) const {
    return ::write(descriptor_, text.data(), text.size()) == std::ssize(text);
  }

  std::string take() const {
    std::string text(std::max<off_t>(0, ::lseek(descriptor_, 0, SEEK_END)), '\0');
    return ::pread(descriptor_, text.data(), text.size(), 0) == std::ssize(text) ? text : "";
  }

 private:
  int descriptor_;
};

Value answer_of(const Error& error) {
  return Value::Map{{"is_input", error.fault() == Fault::input},
                    {"file", error.place().file},
                    {"line", error.place().line},
                    {"problem", error.problem()},
                    {"remedy", error.remedy()}};
}

Value answer_of(const std::function<Value()>& work) {
  try {
    return Value::Map{{"result", work()}};
  } catch (const Error& error) {
    return answer_of(error);
  } catch (const std::bad_alloc&) {
    return answer_of(run_failure({}, "it ran out of memory", "Free some, or use a smaller load."));
  } catch (const std::exception& error) {
    return answer_of(run_failure({}, error.what(), ""));
  }
}

[[noreturn]] void be_the_child(pid_t parent, const std::function<Value()>& work, const Mailbox& mailbox) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);  // it died before that
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  const bool has_answered = mailbox.put(to_json(answer_of(work)));
  std::fflush(nullptr);
  ::_exit(has_answered ? 0 : 1);
}

Error death_of(int status) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    return run_failure({}, "its process was killed, as happens when memory runs out",
                       "Free some, or use a smaller load.");
  return run_failure({},
                     WIFSIGNALED(status)
                         ? fmt::format("its process crashed ({})", ::strsignal(WTERMSIG(status)))
                         : fmt::format("its process ended with code {}", WEXITSTATUS(status)),
                     "");
}

}  // namespace

Value run_isolated(const std::function<Value()>& work) {
  const Mailbox mailbox;
  const pid_t parent = ::getpid();
  std::fflush(nullptr);  // or both would write what is buffered
  const pid_t child = ::fork();
  if (child < 0) throw cannot_start();
  if (child == 0) be_the_child(parent, work, mailbox);

  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  const std::string text = mailbox.take();
  if (status != 0 || text.empty()) throw death_of(status);
  const Field answer = json_document(text, {"a process's answer"});
  if (const Value* result = answer.value().find("result")) return *result;
  throw Error(answer.at("is_input").boolean() ? Fault::input : Fault::run,
              {answer.at("file").text(), answer.at("line").integer_from(0)}, answer.at("problem").text(),
              answer.at("remedy").text());
}

}  // namespace assay
