// Tuning on the device: the kernels that a tuning file can select, and the tuner.
#include <format>
#include <gpublas/detail/tuner/workloads.hpp>
#include <gpublas/tune.hpp>

#include "../reference/gemm.hpp"
#include "../reference/lapack.hpp"
#include "../reference/level3.hpp"
#include "../support/checks.hpp"
#include "../support/fault_injection.hpp"
#include "../support/temporary.hpp"

using namespace test;
using namespace gb::detail;
using gb::errc;

namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const std::string portable_entry_text =
    "gemm-portable float 96x80x64 NN plain tile_m=32 tile_n=16 tile_k=8 item_m=4 item_n=2 slices=1 stages=2 "
    "pack=0 parts=1 finish=0";

std::string make_file_for_this_device(const std::string& entries) {
  return format_text("gpublas tuning 1\ndevice ", get_shared_queue().device().name(), '\n', entries, '\n');
}

// Random values that meet the constraints of `family`, or nullopt.
std::optional<parameter_values> draw_valid_values(const family_descriptor& family,
                                                  const device_properties& properties, precision type,
                                                  std::mt19937& random) {
  const std::vector<tuning_key> keys = family.get_keys(properties);
  for (int attempt = 0; attempt < 1000; ++attempt) {
    parameter_values values = family.get_defaults(properties, type);
    for (size_t i = 0; i < keys.size(); ++i)
      if (is_tunable(keys[i])) values[i] = keys[i].choices[random() % keys[i].choices.size()];
    if (family.find_violation(properties, type, values) == nullptr) return values;
  }
  return {};
}

gb::tune_options make_options(const fs::path& file, std::vector<std::string> routines, double seconds) {
  gb::tune_options options;
  options.file = file;
  options.routines = std::move(routines);
  options.seconds = seconds;
  return options;
}

}  // namespace

TEST_SUITE_BEGIN("tuner");

TEST_CASE("queues read the default tuning file, and accept others from code") {
  const temporary_directory directory;
  const scoped_variable tuning_variable("GPUBLAS_TUNING", (directory / "tuning.txt").string());
  const auto run_and_describe_plan = [](const gb::queue& q) {
    gemm_case spec{precision::float32, precision::float32, 96, 80, 64};
    spec.a.is_row_major = spec.b.is_row_major = spec.c.is_row_major = false;
    gemm_fixture fixture(q.math(gb::math::plain), spec);
    CHECK(fixture.run() == "");
    return fixture.describe_plan(get_compiled_gemm(q.get_state(), fixture.get_descriptor())->plan);
  };
  replace_file(directory / "tuning.txt", make_file_for_this_device(portable_entry_text));
  const gb::queue q = make_cold_queue();
  CHECK(run_and_describe_plan(q) == "portable 32x16x8/4x2 stages=2 tuned");
  CHECK(run_and_describe_plan(q.tuning({})).find("tuned") == std::string::npos);
  const gb::tuning single_stage_tuning =
      gb::tuning::parse(make_file_for_this_device(replace_all(portable_entry_text, "stages=2", "stages=1")));
  CHECK(run_and_describe_plan(q.tuning(single_stage_tuning)) == "portable 32x16x8/4x2 tuned");
  replace_file(directory / "tuning.txt", make_file_for_this_device("map float"));
  check_throws(errc::invalid_tuning, "tuning.txt, line 3", make_cold_queue);
  check_throws(errc::invalid_tuning, "cannot read", [&] { gb::tuning::load(directory / "missing"); });
}

// On a CPU the families are divided among the precisions, which alternate between the CPU and the portable
// kernels.
TEST_EACH_PRECISION("any parameters that meet the constraints give correct results",
                    check_random_parameters) {
  for (int round = static_cast<int>(type); round < 6 * get_round_count(); round += 6) {
    std::mt19937 random(round);
    const gb::queue& base =
        round % 2 == 0 || !get_properties().is_cpu ? get_shared_queue() : get_portable_queue();
    const device_properties& properties = get_properties(base);
    // The last family, gemm-route, only selects among the planner's own configurations.
    for (int family_index = get_properties().is_cpu ? round % 3 : 0;
         family_index < std::ssize(tuning_families) - 1; family_index += get_properties().is_cpu ? 3 : 1) {
      const family_descriptor& family = tuning_families[family_index];
      const std::optional<parameter_values> values = draw_valid_values(family, properties, type, random);
      if (!values || (&family == find_family("gemm-portable") && properties.is_cpu)) continue;
      const std::vector<tuning_assignment> assignments = format_assignments(properties, {&family, *values});
      if (assignments.empty()) continue;
      std::vector<workload_spec> calls = {
          make_gemm_spec(type, {clamp_size_for_oclgrind(301, 40), clamp_size_for_oclgrind(203, 40),
                                clamp_size_for_oclgrind(810, 72), random() % 2 == 0, random() % 2 == 0})};
      tuning_entry entry{base.device().name(), family.name, type, calls[0].shape, assignments};
      if (!family.is_per_shape) {
        // Level 2 uses its tiled kernels only for matrices that fill the device.
        calls = make_workload_specs(
            family, type, (properties.compute_units > 16 ? 128 : 5) << (is_on_oclgrind() ? 15 : 20));
        entry.shape.reset();
      }
      const std::string line = entry.format_line();
      CAPTURE(line);
      const gb::queue q = base.tuning(gb::tuning().replace_entry(entry));
      for (const workload_spec& spec : calls) CHECK(workload(q, spec).verify(q));
      if (entry.shape) CHECK(workload(q, calls[0]).get_gemm_plan(q).is_tuned());
      if (&family == find_family("trsm"))
        CHECK(level3_fixture(q, make_level3_call(type, level3_routine::trsm, 150, 37, round)).run() == "");
      if (&family == find_family("potrf")) CHECK(run_cholesky(q, type, 70, round) == "");
    }
  }
}

TEST_CASE("the tuner replaces slow parameters, keeps other entries, and reports both times") {
  SKIP_UNLESS(!is_on_oclgrind(), "durations on Oclgrind are not meaningful");
  const temporary_directory directory;
  const std::string slow_entry =
      "gemm-portable float 256x256x256 NN accurate tile_m=1 tile_n=32 tile_k=4 item_m=1 item_n=1 slices=1 "
      "stages=1 pack=0 parts=1 finish=0";
  const std::string other_entries = "# mine\ndevice Another\nmap half group=32 shares=1";
  replace_file(directory / "tuning.txt", make_file_for_this_device(slow_entry + '\n' + other_entries));
  gb::tune_options options = make_options(directory / "tuning.txt", {}, 1000);
  options.shapes = {{256, 256, 256}};
  int progress_count = 0;
  options.progress = [&](const std::string&) { ++progress_count; };
  options.interrupted = [&] { return progress_count == 3; };
  const gb::tune_report report = gb::tune(get_shared_queue(), options);
  REQUIRE(report.rows.size() == 1);
  const gb::tune_report::row& row = report.rows[0];
  CHECK(row.failed == 0);
  CHECK(row.after > 0);
  CHECK(row.after < row.before);
  const std::string table = report.table();
  CHECK(table.find("gemm float 256x256x256 NN accurate") != std::string::npos);
  CHECK(table.contains(std::format("{:8.1f} us{:8.1f} us", row.before * 1e6, row.after * 1e6)));
  const std::string saved = gb::tuning::load(directory / "tuning.txt").text();
  CHECK(saved == report.entries.text());
  CHECK(saved.find(slow_entry) == std::string::npos);
  CHECK(saved.find(other_entries) != std::string::npos);
  const gb::queue tuned_queue = get_shared_queue().tuning(gb::tuning::parse(saved));
  workload tuned_gemm(tuned_queue, make_gemm_spec(precision::float32, {256, 256, 256}));
  CHECK(tuned_gemm.verify(tuned_queue));
  CHECK(tuned_gemm.get_gemm_plan(tuned_queue).is_tuned() == row.tuned);
}

TEST_CASE("the tuner rejects candidates that are fast but wrong") {
  SKIP_UNLESS(!is_on_oclgrind(), "the tuner's problem sizes are too large for Oclgrind");
  const gb::queue& q = get_portable_queue();
  const faulty_launches injected_skip([](const bc::kernel& kernel, size_t group_size) {
    return kernel.name() == "map" && group_size != 256 ? launch_fault::skipped : launch_fault::none;
  });
  gb::tune_options options = make_options("", {"axpy"}, 1000);
  int progress_count = 0;
  options.progress = [&](const std::string&) { ++progress_count; };
  options.interrupted = [&] { return progress_count == 5; };
  const gb::tune_report report = gb::tune(q, options);
  CHECK(report.rows.at(0).failed > 0);
  CHECK(report.entries.text().find("group=128") == std::string::npos);
  CHECK(report.entries.text().find("group=512") == std::string::npos);
}

TEST_CASE("the tuner rejects invalid options at once, and does not modify an invalid file") {
  const temporary_directory directory;
  const gb::queue& q = get_shared_queue();
  const auto check_rejected = [&](errc code, const char* expected_text, const gb::tune_options& options) {
    check_throws(code, expected_text, [&] { gb::tune(q, options); });
  };
  check_rejected(errc::invalid_argument, "no routine \"gem\"", make_options("", {"gem"}, 60));
  check_rejected(errc::invalid_argument, "must be positive", make_options("", {}, 0));
  gb::tune_options shape_options = make_options("", {"axpy"}, 60);
  shape_options.shapes = {{1'000'000, 1'000'000, 1}};
  check_rejected(errc::invalid_argument, "shapes are for gemm", shape_options);
  shape_options.routines.clear();
  check_rejected(errc::invalid_argument, "too large", shape_options);
  replace_file(directory / "file", "not tuning\n");
  check_rejected(errc::invalid_tuning, "line 1", make_options(directory / "file", {}, 60));
  check_rejected(errc::invalid_tuning, "cannot write", make_options(directory / "file/tuning.txt", {}, 60));
  CHECK(read_file(directory / "file") == "not tuning\n");
}

TEST_SUITE_END();
