#include "suites/sandbox/warden/landlock.h"

#include <linux/landlock.h>
#include <sys/syscall.h>

#include <cstdint>
#include <filesystem>

#include "base/process/descriptor.h"
#include "suites/sandbox/warden/orders.h"

namespace assay {
namespace {

// Later versions of Landlock also govern truncating, ioctls, TCP and signals. The filter on system calls sees
// to those, so that the sandbox is the same on every kernel.
constexpr uint64_t kRightsOfFirstVersion = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;

void allow(const Descriptor& ruleset, const std::string& path, uint64_t rights) {
  const Descriptor place(checked(::open(path.c_str(), O_PATH | O_CLOEXEC), path.c_str()));
  const landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = place.number()};
  checked(::syscall(SYS_landlock_add_rule, ruleset.number(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0),
          "cannot add a Landlock rule");
}

}  // namespace

void restrict_files(const std::vector<std::string>& readable, const std::string& writable) {
  const long version =
      checked(::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION),
              "the kernel offers no Landlock");
  // The first version never lets a file move to another folder.
  const uint64_t every_right = kRightsOfFirstVersion | (version >= 2 ? LANDLOCK_ACCESS_FS_REFER : 0);
  const landlock_ruleset_attr governed = {.handled_access_fs = every_right};
  const Descriptor ruleset(static_cast<int>(checked(
      ::syscall(SYS_landlock_create_ruleset, &governed, sizeof governed, 0), "cannot make Landlock rules")));

  for (const std::string& path : readable) {
    const uint64_t listing = std::filesystem::is_directory(path) ? LANDLOCK_ACCESS_FS_READ_DIR : 0;
    allow(ruleset, path, LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE | listing);
  }
  for (const char* device : kHarmlessDevices) {
    allow(ruleset, device, LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE);
  }
  allow(ruleset, writable, every_right);
  checked(::syscall(SYS_landlock_restrict_self, ruleset.number(), 0), "cannot apply Landlock rules");
}

}  // namespace assay
