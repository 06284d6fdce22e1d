// Seeded corruption of tuning files and cache entries.
#include <gpublas/detail/families.hpp>
#include <gpublas/detail/runtime/disk_cache.hpp>

#include "../support/common.hpp"
#include "../support/devices.hpp"
#include "../support/temporary.hpp"

using namespace test;
using namespace gb::detail;

namespace {

std::string corrupt_text(std::string text, std::mt19937& random) {
  for (int edit_count = pick_random(random, 1, 1, 2, 6); edit_count > 0 && !text.empty(); --edit_count) {
    const size_t offset = random() % text.size(), length = random() % pick_random(random, 2, 8, 200);
    const std::string token = pick_random<std::string>(
        random, "0", "-1", "1024", "99999999999999999999", "2147483648", "x", "=", " ", "\n", "#", "device ",
        std::string(1, static_cast<char>(random())), text.substr(random() % text.size(), length));
    const size_t value_offset = text.find_first_of("=x", offset);
    switch (random() % 5) {
      case 0: text.erase(offset, length); break;
      case 1: text.insert(offset, token); break;
      case 2: text[offset] = static_cast<char>(text[offset] ^ 1 << random() % 8); break;
      case 3: text.resize(offset); break;
      default:
        if (value_offset != std::string::npos)
          text.replace(value_offset + 1, text.find_first_of(" x\n", value_offset + 1) - value_offset - 1,
                       token);
    }
  }
  return text;
}

}  // namespace

TEST_SUITE_BEGIN("fuzz");

TEST_CASE("a corrupted tuning file is rejected with its line number, or gives plans that fit the device") {
  const std::string sample =
      "gpublas tuning 1\ndevice GPU\nmap float group=64 shares=2\nsymv double group=128 lines=4 lanes=8 "
      "waves=12\n"
      "gemm-portable float 96x80x64 NN plain tile_m=32 tile_n=16 tile_k=8 item_m=4 item_n=2 slices=1 "
      "stages=2 pack=0 parts=1 finish=0\n"
      "device CPU\ngemm-cpu float 96x80x64 NN accurate rows=4 vectors=4 block_m=192 depth=512 cache_kib=96\n";
  std::mt19937 random(1);
  int accepted_count = 0, rejected_count = 0;
  for (int round = 0; round < 5000 * get_round_count(); ++round) {
    const std::string file = corrupt_text(sample, random);
    CAPTURE(file);
    const bool is_cpu = round % 2 == 0;
    const device_properties& properties = is_cpu ? devices::avx512 : devices::h100;
    try {
      gemm_descriptor descriptor = make_gemm_descriptor(precision::float32, precision::float32, 80, 96, 64);
      descriptor.b.is_k_major = false;
      descriptor.math_mode = gb::math::plain;
      descriptor.workspace_limit = index_t{1} << 30;
      descriptor.choice = find_tuned_choice(
          properties, make_tuning_table(gb::tuning::parse(file), is_cpu ? "CPU" : "GPU", properties),
          descriptor);
      if (enumerate_gemm_plans(properties, descriptor).at(0).config.get_group_size() >
          properties.max_work_group_size)
        FAIL_CHECK("the plan does not fit");
      ++accepted_count;
    } catch (const gb::error& failure) {
      ++rejected_count;
      if (failure.code() != gb::errc::invalid_tuning ||
          std::string(failure.what()).find(", line ") == std::string::npos)
        FAIL_CHECK(failure.what());
    }
  }
  CHECK(std::min(accepted_count, rejected_count) > 500);
}

TEST_CASE("a corrupted cache entry is never returned") {
  const temporary_directory directory;
  const disk_cache cache(directory / "");
  const std::string key = "a key\nof two lines", binary("a\0binary\n= x", 12);
  cache.store(key, binary);
  REQUIRE(cache.list_entries().size() == 1);
  const fs::path path = cache.list_entries().front().path;
  const std::string contents = read_file(path).value_or("");
  std::mt19937 random(1);
  int error_count = 0;
  for (int round = 0; round < 2000 * get_round_count(); ++round) {
    const std::string entry = corrupt_text(contents, random);
    replace_file(path, entry);
    error_count += cache.find(key) != (entry == contents ? std::optional(binary) : std::nullopt) ? 1 : 0;
  }
  CHECK(error_count == 0);
}

TEST_SUITE_END();
