#include "base/machine.h"

#include <fmt/core.h>
#include <link.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace assay {
namespace {

// The words after `label` on the first line that starts with it; none if the file or the line is absent.
std::vector<std::string> words_after(const char* file, std::string_view label) {
  try {
    for (const std::string& line : split(read_file(file), '\n')) {
      if (line.starts_with(label)) return split(strip(std::string_view(line).substr(label.size())), ' ');
    }
  } catch (const Error&) {
    // Which of these files exist depends on the kernel and the container.
  }
  return {};
}

std::optional<size_t> number_in(const char* file, std::string_view label = "", size_t word = 0) {
  const std::vector<std::string> words = words_after(file, label);
  const auto number = word < words.size() ? parse_integer(words[word]) : std::nullopt;
  if (!number || *number <= 0) return std::nullopt;
  return *number;
}

int read_build_id(dl_phdr_info* program, size_t /*size*/, void* out) {
  for (const ElfW(Phdr) & segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
    const auto* notes = reinterpret_cast<const unsigned char*>(program->dlpi_addr + segment.p_vaddr);
    const auto padded = [](size_t size) { return (size + 3) / 4 * 4; };
    for (size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
      ElfW(Nhdr) note;
      std::memcpy(&note, notes + offset, sizeof note);
      offset += sizeof note + padded(note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID) {
        for (const unsigned char byte : std::span(notes + offset, note.n_descsz)) {
          *static_cast<std::string*>(out) += fmt::format("{:02x}", byte);
        }
      }
      offset += padded(note.n_descsz);
    }
  }
  return 1;  // the first object is the program itself
}

}  // namespace

size_t usable_cores() {
  cpu_set_t allowed;
  size_t cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  const auto obey = [&](std::optional<size_t> quota, std::optional<size_t> period) {
    if (quota && period) cores = std::min(cores, (*quota + *period - 1) / *period);
  };
  obey(number_in("/sys/fs/cgroup/cpu.max"), number_in("/sys/fs/cgroup/cpu.max", "", 1));
  obey(number_in("/sys/fs/cgroup/cpu/cpu.cfs_quota_us"), number_in("/sys/fs/cgroup/cpu/cpu.cfs_period_us"));
  return cores;
}

std::string allowed_cores() { return join(words_after("/proc/self/status", "Cpus_allowed_list:"), ""); }

size_t usable_memory() {
  constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();
  return std::min({number_in("/proc/meminfo", "MemAvailable:").value_or(kUnlimited / 1024) * 1024,
                   number_in("/sys/fs/cgroup/memory.max").value_or(kUnlimited),
                   number_in("/sys/fs/cgroup/memory/memory.limit_in_bytes").value_or(kUnlimited)});
}

size_t peak_resident_memory() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return static_cast<size_t>(usage.ru_maxrss) * 1024;
}

std::string processor_name() {
  const std::vector<std::string> words = words_after("/proc/cpuinfo", "model name\t:");
  return words.empty() ? "unknown" : join(words, " ");
}

std::string host_name() { return join(words_after("/proc/sys/kernel/hostname", ""), " "); }

std::string build_id() {
  std::string id;
  ::dl_iterate_phdr(read_build_id, &id);
  return id;
}

}  // namespace assay
