// Finds the function that a caller would have been bound to without this library.
#pragma once

#include <atomic>
#include <string>

#include "elf_object.hpp"
#include "host_abi.hpp"

namespace gpublas::compat {

// Identifies the object that contains an address, so that a dlclose is noticed.
class object_identity {
 public:
  explicit object_identity(const void* address);
  bool matches(const void* address) const;

 private:
  const void *start_ = nullptr, *end_ = nullptr;
  std::string path_;
};

// One definition of a symbol, for the callers in one object. It is never freed.
struct host_binding {
  function_address address;
  // Whether the definition was loaded at program start. It then serves every caller, and is never unloaded.
  bool is_permanent;
  object_identity caller, library;
  host_abi abi{address};
  const host_binding* next = nullptr;
};

// The definitions of a symbol in other libraries.
class host_symbol {
 public:
  constexpr explicit host_symbol(const char* symbol_name) noexcept : name(symbol_name) {}

  // The binding for code at the address `caller`, or null if no loaded library defines the symbol.
  const host_binding* find_binding(const void* caller);

  const char* const name;

 private:
  const host_binding* add_binding(const void* caller);

  std::atomic<const host_binding*> bindings_{nullptr};
  std::atomic<unsigned long long> undefined_at_load_count_{0};  // caches a failed search
};

// Marks this thread as inside a call that this library makes to the host. Hosts call their own exported
// routines, and such nested calls are forwarded without inspection.
class host_call_scope {
 public:
  host_call_scope() { ++depth_; }
  host_call_scope(const host_call_scope&) = delete;
  host_call_scope& operator=(const host_call_scope&) = delete;
  ~host_call_scope() { --depth_; }

  static bool is_active() { return depth_ > 0; }

 private:
  [[gnu::tls_model("initial-exec")]] inline static thread_local int depth_ = 0;
};

// Fortran passes every argument by address, and then the length of each of up to four flags. An index_t is
// valid for LP64 and ILP64 hosts alike.
template <class... Arguments>
void call_fortran(function_address function, const Arguments&... arguments) {
  const auto get_address = [](const auto& x) -> const void* {
    if constexpr (std::is_pointer_v<std::decay_t<decltype(x)>>) {
      return x;
    } else {
      return &x;
    }
  };
  reinterpret_cast<void (*)(decltype(get_address(arguments))..., size_t, size_t, size_t, size_t)>(function)(
      get_address(arguments)..., 1, 1, 1, 1);
}

// The function `name` of the library that contains `sibling`, or null.
function_address find_function_in_library(function_address sibling, const char* name);
// The function `name` of the library that contains `sibling`, else the one that it would import, else null.
function_address find_sibling_function(function_address sibling, const char* name);

// A function of the caller's host BLAS, or null if the process has no other BLAS library.
const host_binding* find_host_blas(const void* caller);

}  // namespace gpublas::compat
