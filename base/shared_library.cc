#include "base/shared_library.h"

#include <dlfcn.h>

namespace assay {

SharedLibrary::SharedLibrary(const std::string& file) : handle_(::dlopen(file.c_str(), RTLD_NOW)) {
  if (handle_ == nullptr) failure_ = ::dlerror();
}

void* SharedLibrary::find_symbol(const char* name) {
  if (!failure_.empty()) return nullptr;
  void* symbol = ::dlsym(handle_, name);
  if (symbol == nullptr) failure_ = ::dlerror();
  return symbol;
}

}  // namespace assay
