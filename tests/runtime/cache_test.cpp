// The disk cache of programs as calls use it, and warm_up().
#include <gpublas/detail/runtime/disk_cache.hpp>

#include "../support/checks.hpp"
#include "../support/temporary.hpp"

using namespace test;
using gb::detail::disk_cache;

namespace {

// Simulates a new process: doubles a vector in a new context, and returns the number of programs compiled.
int count_builds_in_new_context() {
  const gb::queue q = make_cold_queue();
  const bc::buffer x = upload<float>({1, 2, 3}, q);
  gb::scal(q, 2, gb::vector<float>(x, 3));
  CHECK(download<float>(x, q) == float_vector{2, 4, 6});
  return get_build_count(q);
}

}  // namespace

TEST_SUITE_BEGIN("cache");

TEST_CASE("a later context loads programs from disk, and recompiles a corrupted entry") {
  const temporary_directory directory;
  const scoped_variable cache_variable("GPUBLAS_CACHE_DIR", (directory / "new/cache").string());
  const int program_count = count_builds_in_new_context();
  REQUIRE(program_count > 0);
  CHECK(count_builds_in_new_context() == 0);
  const auto entries = disk_cache().list_entries();
  REQUIRE(static_cast<int>(entries.size()) == program_count);
  CHECK(fs::status(directory / "new/cache").permissions() == fs::perms::owner_all);

  const std::string contents = gb::detail::read_file(entries.front().path).value_or("");
  std::string with_flipped_bit = contents;
  with_flipped_bit[with_flipped_bit.size() - 9] ^= 1;
  for (const std::string& corrupted :
       {contents.substr(0, contents.size() / 2), std::string(), with_flipped_bit}) {
    gb::detail::replace_file(entries.front().path, corrupted);
    CHECK(count_builds_in_new_context() == 1);
  }
  CHECK(count_builds_in_new_context() == 0);
}

TEST_CASE("a binary that the driver rejects is recompiled") {
  const temporary_directory directory;
  const scoped_variable cache_variable("GPUBLAS_CACHE_DIR", (directory / "cache").string());
  const int program_count = count_builds_in_new_context();
  for (const disk_cache::entry& entry : disk_cache().list_entries()) {
    const std::string contents = gb::detail::read_file(entry.path).value_or("");
    const size_t key_size = std::stoul(contents.substr(std::strlen("gpublas program ")));
    disk_cache().store(contents.substr(contents.find('\n') + 1, key_size), std::string(4096, 'x'));
  }
  CHECK(count_builds_in_new_context() == program_count);
}

TEST_CASE("calls succeed without a home directory, and with a cache directory that cannot be created") {
  const temporary_directory directory;
  gb::detail::replace_file(directory / "file", "");
  const scoped_variable home_variable("HOME", ""), xdg_variable("XDG_CACHE_HOME", "");
  for (const std::string& path : {std::string(), (directory / "file/cache").string()}) {
    const scoped_variable cache_variable("GPUBLAS_CACHE_DIR", path);
    CHECK(count_builds_in_new_context() > 0);
    CHECK(disk_cache().list_entries().empty());
  }
}

TEST_CASE("warm_up compiles and saves programs, and modifies no operand") {
  const temporary_directory directory;
  const scoped_variable cache_variable("GPUBLAS_CACHE_DIR", (directory / "cache").string());
  const gb::queue q = make_cold_queue();
  const bc::buffer x = upload(float_vector(64, 1), q), y = upload(float_vector(64, 5), q);
  float total = -1;
  const auto make_calls = [&](const gb::queue& target) {
    const auto a = gb::col_major<float>(x, 8, 8);
    gb::gemm(target, 1, a, a, 1, gb::col_major<float>(y, 8, 8));
    total = gb::sum(target, gb::vector<float>(y, 64));
  };
  gb::warm_up(q, make_calls);
  const int program_count = get_build_count(q);
  CHECK(program_count >= 2);
  CHECK(static_cast<int>(disk_cache().list_entries().size()) == program_count);
  CHECK(total == 0);
  CHECK(download<float>(y, q) == float_vector(64, 5));
  make_calls(q);
  CHECK(total == 64 * 13);
  CHECK(get_build_count(q) == program_count);
  check_throws(gb::errc::out_of_bounds, "scal", [&] {
    gb::warm_up(q, [&](const gb::queue& target) { gb::scal(target, 2, gb::vector<float>(x, 65)); });
  });
}

TEST_SUITE_END();
