// Parsing, validating, editing and applying tuning files, and the tuner's search.
#include <future>
#include <gpublas/detail/families.hpp>
#include <gpublas/detail/tuner/search.hpp>
#include <gpublas/detail/tuner/store.hpp>

#include "../support/common.hpp"
#include "../support/devices.hpp"
#include "../support/temporary.hpp"

using namespace test;
using namespace gb::detail;
using gb::errc;

namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const std::string sample_file =
    "gpublas tuning 1\n# by hand\ndevice Some GPU\nmap float group=64 shares=2\n"
    "gemm-portable float 96x80x64 NN plain tile_m=32 tile_n=16 tile_k=8 item_m=4 item_n=2 slices=1 stages=2 "
    "pack=0 parts=1 finish=0\n";

tuning_table load_for_h100(const std::string& text) {
  return make_tuning_table(gb::tuning::parse(text), "Some GPU", devices::h100);
}

}  // namespace

TEST_SUITE_BEGIN("tuning_file");

TEST_CASE("parsing ignores line endings, white space, case, comments and the order of keys") {
  const auto get_parsed_values = [](const std::string& contents) {
    const tuning_table tuned = load_for_h100(contents);
    REQUIRE(tuned.entries.size() == 2);
    const tuning_table::entry &map = tuned.entries[0], &gemm = tuned.entries[1];
    const tuning_shape sizes = gemm.shape.value_or(tuning_shape{});
    return std::tuple(
        map.type, get_parameter_values(devices::h100, std::any_cast<map_family>(map.parameters)),
        get_parameter_values(devices::h100, std::any_cast<gemm_portable_family>(gemm.parameters)), sizes.m,
        sizes.n, sizes.k);
  };
  const auto expected = get_parsed_values(sample_file);
  CHECK((expected == std::tuple(precision::float32, parameter_values{64, 2},
                                parameter_values{32, 16, 8, 4, 2, 1, 2, 0, 1, 0}, 96, 80, 64)));
  for (const auto& [original, replacement] : {std::pair("\n", "\r\n"),
                                              {"\n", "\r"},
                                              {"\n", " \n\n\t"},
                                              {" ", " \t "},
                                              {"=", " = "},
                                              {" ", "\xC2\xA0"},
                                              {"float", "FLOAT"},
                                              {"Some GPU", "some  gpu # mine"},
                                              {"gpublas", "\xEF\xBB\xBFgpublas"},
                                              {"finish=0\n", "finish=0"},
                                              {"group=64 shares=2", "shares=2 group=64"},
                                              {"map", "gpublas tuning 1\nmap"}}) {
    const std::string modified_file = replace_all(sample_file, original, replacement);
    CAPTURE(modified_file);
    CHECK((get_parsed_values(modified_file) == expected));
  }
  CHECK(load_for_h100("").entries.empty());
  CHECK(load_for_h100(replace_all(sample_file, "Some GPU", "Another")).entries.empty());
}

TEST_CASE("a syntax error or a violated constraint is reported with its line number") {
  for (const auto& [original, replacement, message] : std::vector<std::array<const char*, 3>>{
           {"gpublas tuning 1", "\xFF\xFEg", "line 1: a tuning file is UTF-8 text"},
           {"tuning 1", "tuning 2", "line 1: this gpublas reads format 1, and the file has format 2"},
           {"device Some GPU", "", "line 4: an entry needs a line \"device NAME\""},
           {"Some GPU", "", "line 3: the device has no name"},
           {"map float", "map single", "line 4: expected a precision, not \"single\""},
           {"map float", "map \x1B[1mfloat", "line 4: it holds a control character"},
           {"map float", "mop float", "line 4: there is no kernel family \"mop\""},
           {"group=64", "group=65", "line 4: group is 65, and must be one of 32 64"},
           {"group=64", "group=64 group=32", "line 4: map needs one value for group"},
           {"shares=2", "shares=2 speed=9", "line 4: map has no parameter speed"},
           {"shares=2", "shares=2\nmap float group=32 shares=1", "line 5: duplicate of the entry in line 4"},
           {"96x80x64", "96x80", "line 5: expected sizes"},
           {" finish=0", "", "line 5: gemm-portable needs one value for finish"},
           {"finish=0", "finish=", "line 5: expected a value at its end"},
           {"tile_n=16", "tile_n=1", "line 5: item_m x item_n is larger than the tile"},
           {"slices=1", "slices=4", "line 5: each slice needs 16 bytes of tile_k"},
           {"tile_m=32 tile_n=16", "tile_m=256 tile_n=256",
            "line 5: the work-group is larger than the device allows"},
           {"tile_m=32 tile_n=16 tile_k=8", "tile_m=128 tile_n=64 tile_k=64",
            "line 5: it needs more local memory"}}) {
    const std::string modified_file = replace_all(sample_file, original, replacement);
    check_throws(errc::invalid_tuning, message, [&] { load_for_h100(modified_file); });
  }
}

TEST_CASE("changing one entry keeps every other line") {
  tuning_entry entry{"some gpu", "map", precision::float32, {}, {{"group", "32"}, {"shares", "1"}}};
  const gb::tuning file = gb::tuning::parse(sample_file);
  CHECK(file.replace_entry(entry).text() ==
        replace_all(sample_file, "group=64 shares=2", "group=32 shares=1"));
  entry.type = precision::half;
  CHECK(file.replace_entry(entry).text() == sample_file + "map half group=32 shares=1\n");
  entry.device = "Other";
  CHECK(file.replace_entry(entry).text() == sample_file + "\ndevice Other\nmap half group=32 shares=1\n");
  CHECK(file.replace_entry({"Some GPU", "map"}).text() ==
        replace_all(sample_file, "map float group=64 shares=2\n", ""));
}

TEST_CASE("concurrent writers keep each other's entries") {
  const temporary_directory directory;
  const auto add_entries = [&](const char* device) {
    for (index_t size = 1; size <= 20; ++size)
      update_tuning_file(directory / "new/tuning.txt", [&](const gb::tuning& current_file) {
        return current_file.replace_entry(
            {device, "gemm-cpu", precision::float32, tuning_shape{size, 1, 1}, {{"rows", "4"}}});
      });
  };
  auto other_writer = std::async(std::launch::async, add_entries, "one");
  add_entries("two");
  other_writer.get();
  CHECK(gb::tuning::load(directory / "new/tuning.txt").get_entries().size() == 40);
}

TEST_CASE("an entry applies to its own and nearby shapes, in its own layout and math mode") {
  const tuning_table tuned = load_for_h100(sample_file);
  const auto is_tuned = [&](index_t rows, bool is_transposed, gb::math mode) {
    gemm_descriptor descriptor = make_gemm_descriptor(precision::float32, precision::float32, 80, rows, 64);
    descriptor.b.is_k_major = is_transposed;
    descriptor.math_mode = mode;
    descriptor.choice = find_tuned_choice(devices::h100, tuned, descriptor);
    return enumerate_gemm_plans(devices::h100, descriptor).at(0).is_tuned();
  };
  CHECK(is_tuned(96, false, gb::math::plain));
  CHECK(is_tuned(92, false, gb::math::plain));
  CHECK(!is_tuned(200, false, gb::math::plain));
  CHECK(!is_tuned(96, true, gb::math::plain));
  CHECK(!is_tuned(96, false, gb::math::accurate));
}

TEST_CASE("a gemm-route entry selects its tensor-core kernel and split") {
  const std::string file_text =
      "gpublas tuning 1\ndevice Some GPU\ngemm-route half 256x512x4096 NN accurate loop=wgmma tile_m=128 "
      "tile_n=128 tile_k=64 item_m=16 feed=copy flipped=0 pack_a=0 pack_b=0 parts=4 finish=1\n";
  const auto describe_best_plan = [](const std::string& tuning_text) {
    gemm_descriptor descriptor = make_gemm_descriptor(precision::half, precision::half, 512, 256, 4096);
    descriptor.b.is_k_major = false;
    descriptor.workspace_limit = index_t{1} << 30;
    descriptor.choice = find_tuned_choice(devices::h100, load_for_h100(tuning_text), descriptor);
    return describe_plan(descriptor, enumerate_gemm_plans(devices::h100, descriptor).at(0));
  };
  CHECK(describe_best_plan(file_text) == "wgmma 128x128x64/16x128 copy stages=6 split=8x4+finish tuned");
  CHECK(describe_best_plan(replace_all(replace_all(file_text, "feed=copy", "feed=maps"), "parts=4",
                                       "parts=1")) == "wgmma 128x128x64/16x128 maps stages=6 tuned");
  CHECK(!describe_best_plan("").contains("tuned"));
  check_throws(errc::invalid_tuning, "line 3: loop is fma, and must be one of shallow mma wgmma",
               [&] { load_for_h100(replace_all(file_text, "loop=wgmma", "loop=fma")); });
  check_throws(errc::invalid_tuning, "line 3: the device has no such kernel",
               [&] { make_tuning_table(gb::tuning::parse(file_text), "Some GPU", devices::a100); });
}

TEST_CASE("the search finds the global minimum in few steps") {
  const auto get_seconds = [](const tuning_candidate& candidate) {
    const auto parameters = make_parameters<gemm_cpu_family>(devices::avx2, candidate.values);
    return 1 + std::fabs(std::log(parameters.block_k / 512.0)) +
           std::fabs(std::log(parameters.cache_kib / 384.0)) + (parameters.row_count == 8 ? 0 : 0.3);
  };
  guided_search search(devices::avx2, [](const tuning_candidate&) { return 1; });
  search.add_seed({find_family("gemm-cpu"), {4, 2, 48, 128, 64}});
  for (int step = 0; step < 60; ++step) {
    const std::optional<tuning_candidate> next = search.choose_next();
    if (next) search.record_time(*next, next->values[1] == 4 ? unbounded_cost : get_seconds(*next));
  }
  CHECK(get_seconds(search.get_ranking().at(0)) == 1);  // of 1152 candidates
}

TEST_SUITE_END();
