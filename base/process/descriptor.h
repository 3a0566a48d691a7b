#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace assay {

// Passes on a system call's result, or throws its errno as a std::system_error.
template <typename Result>
Result checked(Result result, const char* problem) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), problem);
  return result;
}

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() { close(); }

  // Negative when closed, which poll takes as one to leave out.
  int number() const { return number_; }

  void close() {
    if (number_ >= 0) ::close(std::exchange(number_, -1));
  }

  // Empty at the end, and when a read that may not wait finds nothing.
  std::string read_some() const {
    std::array<char, 65536> block;
    const ssize_t count = TEMP_FAILURE_RETRY(::read(number_, block.data(), block.size()));
    return count > 0 ? std::string(block.data(), static_cast<size_t>(count)) : std::string();
  }

 private:
  int number_;
};

// The two ends of a pipe or of a pair of sockets.
struct Link {
  Descriptor parent;
  Descriptor child;
};

inline Link pipe_from_child() {
  int ends[2];
  checked(::pipe2(ends, O_CLOEXEC), "cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace assay
