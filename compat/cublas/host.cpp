#include "host.hpp"

#include <dlfcn.h>
#include <link.h>

#include <string>
#include <vector>

namespace gpublas::compat::cublas {
namespace {

std::vector<std::string> list_loaded_libraries() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* result) {
        static_cast<std::vector<std::string>*>(result)->emplace_back(object->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

const void* get_library_base(const void* address) {
  Dl_info info{};
  dladdr(address, &info);
  return info.dli_fbase;
}

}  // namespace

// RTLD_NEXT misses a library that was loaded with RTLD_LOCAL, as Python loads them. Packages may rename the
// file.
void* find_host_symbol(const char* name, const char* version) {
  const void* own_base = get_library_base(reinterpret_cast<void*>(&find_host_symbol));
  for (const std::string& path : list_loaded_libraries()) {
    void* library = path.contains("cublas") ? dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (library == nullptr) continue;
    void* symbol = dlvsym(library, name, version);
    if (symbol != nullptr && get_library_base(symbol) != own_base) return symbol;
    dlclose(library);
  }
  return nullptr;
}

}  // namespace gpublas::compat::cublas
