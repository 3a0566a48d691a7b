#pragma once

#include <string>

namespace assay {

// A library that is opened when it is first needed. It is never unloaded, since its threads may outlive its
// use.
class SharedLibrary {
 public:
  // A name with no slash is searched for as the dynamic linker would.
  explicit SharedLibrary(const std::string& file);

  // Why the library could not be opened, or a function found in it; empty if all is well.
  const std::string& failure() const { return failure_; }

  // Null after a failure.
  template <class Function>
  Function* find(const char* name) {
    return reinterpret_cast<Function*>(find_symbol(name));
  }

 private:
  void* find_symbol(const char* name);

  void* handle_;
  std::string failure_;
};

}  // namespace assay
