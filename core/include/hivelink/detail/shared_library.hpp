#pragma once

#include <dlfcn.h>

#include <string>

#include "hivelink/error.hpp"

namespace hivelink::detail {

/// A library that is loaded on first use and never unloaded. Linking it would slow the start of every program, and
/// most never need it.
class SharedLibrary {
 public:
  /// @throws ConfigError, which names the Debian `package`.
  SharedLibrary(const char* file, const std::string& package) : handle_(dlopen(file, RTLD_NOW)) {
    if (handle_ == nullptr) throw ConfigError(dlerror(), "install the library; Debian's package is " + package);
  }

  template <typename Function>
  [[nodiscard]] Function* function(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw ConfigError(dlerror(), "install a newer version of the library");
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

}  // namespace hivelink::detail

/// Declares a member that points to the function `name` of the SharedLibrary member `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is declared, not evaluated.
#define HIVELINK_IMPORT(name) decltype(::name)* name = library.function<decltype(::name)>(#name)
