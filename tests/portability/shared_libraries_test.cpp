// Shared libraries that each have their own copy of the headers' functions and variables.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <dlfcn.h>
#include <doctest/doctest.h>

namespace {

void* get_default_context(const char* library_path) {
  void* library = dlopen(library_path, RTLD_NOW | RTLD_GLOBAL);
  REQUIRE(library != nullptr);
  return reinterpret_cast<void* (*)()>(dlsym(library, "get_default_context"))();
}

}  // namespace

TEST_CASE("default queues in two libraries with hidden visibility share a context") {
  CHECK(get_default_context("./libfirst.so") == get_default_context("./libsecond.so"));
}
