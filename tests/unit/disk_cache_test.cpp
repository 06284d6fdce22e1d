// The location, eviction and atomicity of the disk cache.
#include <future>
#include <gpublas/detail/runtime/disk_cache.hpp>

#include "../support/common.hpp"
#include "../support/temporary.hpp"

using namespace test;
using gb::detail::disk_cache;

TEST_SUITE_BEGIN("disk_cache");

TEST_CASE("the default cache directory follows HOME and XDG_CACHE_HOME") {
  const scoped_variable cache_variable("GPUBLAS_CACHE_DIR", ""), home_variable("HOME", "/home/ada"),
      relative_xdg_variable("XDG_CACHE_HOME", "here");
  CHECK(disk_cache().get_directory() == "/home/ada/.cache/gpublas/");
  const scoped_variable xdg_variable("XDG_CACHE_HOME", "/fast");
  CHECK(disk_cache().get_directory() == "/fast/gpublas/");
}

TEST_CASE("the cache evicts the least recently used entries beyond its limit, and ignores other files") {
  const temporary_directory directory;
  const disk_cache cache(directory / "", 3500);
  gb::detail::replace_file(directory / "notes.gpublas", std::string(9000, 'n'));
  for (const char* key : {"a", "b", "c"}) {
    cache.store(key, std::string(1000, *key));
    for (const disk_cache::entry& entry : cache.list_entries())
      fs::last_write_time(entry.path, entry.last_use - std::chrono::hours(1));
  }
  CHECK(cache.find("a") == std::string(1000, 'a'));
  cache.store("d", std::string(1000, 'd'));
  CHECK(cache.list_entries().size() == 3);
  CHECK(!cache.find("b"));
  cache.shrink_to(0);
  CHECK(cache.list_entries().empty());
  CHECK(fs::exists(directory / "notes.gpublas"));
}

TEST_CASE("a reader never sees a partial entry from concurrent writers") {
  const temporary_directory directory;
  const disk_cache cache(directory / "");
  cache.store("key", std::string(100000, 'x'));
  const auto store_and_find = [&](char letter) {
    int hit_count = 0;
    for (int round = 0; round < 30; ++round) {
      cache.store("key", std::string(100000, letter));
      hit_count += cache.find("key") ? 1 : 0;
    }
    return hit_count;
  };
  auto other_writer = std::async(std::launch::async, store_and_find, 'a');
  CHECK(store_and_find('b') + other_writer.get() == 60);
  CHECK(cache.list_entries().size() == 1);
}

TEST_SUITE_END();
