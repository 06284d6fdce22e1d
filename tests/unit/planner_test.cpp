// The planners, without a device: every plan fits the device that it is for.
#include <doctest/doctest.h>

#include <gpublas/detail/families.hpp>
#include <gpublas/queue.hpp>
#include <random>

#include "../support/devices.hpp"

using namespace gpublas;
using namespace gpublas::detail;

namespace {

gemm_descriptor make_descriptor(precision type, index_t m, index_t n, index_t k, math mode = math::accurate) {
  gemm_descriptor descriptor = make_gemm_descriptor(type, type, m, n, k);
  descriptor.math_mode = mode;
  descriptor.workspace_limit = default_workspace_limit;
  return descriptor;
}

gemm_plan get_best_plan(const device_properties& properties, const gemm_descriptor& descriptor) {
  return enumerate_gemm_plans(properties, descriptor).at(0);
}

// The name of the first limit that `plan` exceeds, or an empty string.
std::string find_exceeded_limit(const device_properties& properties, const gemm_descriptor& descriptor,
                                const gemm_plan& plan) {
  const gemm_kernel_config& config = plan.config;
  const gemm_schedule schedule = plan.make_panel_schedule();
  const bool uses_tensor_cores = config.producer != producer_kind::none;
  const index_t local_memory_bytes = config.mainloop->get_local_memory_bytes(descriptor, config);
  if (config.get_group_size() > properties.max_work_group_size) return "work-group";
  if (config.get_name() == "portable" && local_memory_bytes > properties.local_memory_bytes)
    return "local memory";
  if (uses_tensor_cores && local_memory_bytes > properties.get_static_local_memory_bytes())
    return "pipeline stages";
  if (uses_tensor_cores && descriptor.math_mode == math::plain) return "tensor cores";
  if (config.uses_ptx && properties.cuda_arch < 80) return "PTX";
  if (config.get_name() == "wgmma" && properties.cuda_arch != 90) return "wgmma";
  if (plan.workspace_bytes > descriptor.workspace_limit) return "workspace";
  if (schedule.split_k_tile_count > 0 && (schedule.split_count * plan.k_per_split < descriptor.k ||
                                          (schedule.split_count - 1) * plan.k_per_split >= descriptor.k))
    return "split";
  if (config.multicasts_b &&
      (schedule.data_parallel_tile_count % 2 != 0 || schedule.split_k_tile_count % 2 != 0))
    return "cluster";
  if (plan.fallback && (plan.fallback->config.mainloop == nullptr || plan.fallback->panel_m != plan.panel_m ||
                        plan.fallback->panel_n != plan.panel_n || plan.fallback->reduce_lane_count > 0))
    return "fallback";
  if (plan.get_group_count(schedule) < 1 || schedule.get_work_tile_count() >= index_t{1} << 31) return "grid";
  return std::isfinite(plan.seconds) && plan.seconds > 0 ? "" : "estimate";
}

}  // namespace

TEST_SUITE_BEGIN("planner");

TEST_CASE("random shapes get plans that fit each device") {
  std::mt19937 random(3);
  const auto draw_size = [&](double max_size) {
    return std::llround(std::pow(max_size, static_cast<double>(random() % 1001) / 1000));
  };
  for (const device_properties& properties : devices::all)
    for (int round = 0; round < 700; ++round) {
      gemm_descriptor descriptor =
          make_descriptor(static_cast<precision>(random() % 6), draw_size(1e5), draw_size(1e5),
                          draw_size(1e6) - 1, static_cast<math>(random() % std::size(math_mode_names)));
      if (round % 100 == 0) descriptor = make_descriptor(descriptor.get_input_type(), 1, 1, 1);
      if (round % 100 == 0)
        *std::array{&descriptor.m, &descriptor.n, &descriptor.k}[round / 100 % 3] = 2'000'000'000;
      descriptor.batch_count = round % 4 == 1 ? draw_size(100) : 1;
      for (operand_descriptor* operand : {&descriptor.a, &descriptor.b, &descriptor.c})
        *operand = {operand->type, operand == &descriptor.c || random() % 2 == 0,
                    std::max(get_element_bytes(descriptor.get_input_type()), 1 << random() % 8),
                    descriptor.batch_count == 1};
      if (round % 7 == 2 && descriptor.m < 100'000) {
        operand_descriptor& operand = round % 2 == 0 ? descriptor.a : descriptor.c;
        (round % 2 == 0 ? descriptor.k : descriptor.n) = descriptor.m;
        operand.access_mode = access_mode::structured;
        operand.structure = round % 3 == 0 ? structure::symmetric : structure::triangular;
        operand.triangle = round % 5 < 2 ? upper : lower;
      }
      descriptor.has_clusters = round % 2 == 0;
      descriptor.workspace_limit = round % 3 == 0 ? draw_size(1e9) - 1 : default_workspace_limit;
      const std::vector<gemm_plan> plans = enumerate_gemm_plans(properties, descriptor);
      std::string failure = plans.empty() ? "no plan" : "";
      for (const gemm_plan& plan : plans)
        if (!find_exceeded_limit(properties, descriptor, plan).empty())
          failure =
              find_exceeded_limit(properties, descriptor, plan) + ": " + describe_plan(descriptor, plan);
      CAPTURE(round);
      REQUIRE(failure == "");
    }
}

TEST_CASE("every family's defaults meet its constraints on each device") {
  for (const device_properties& properties : devices::all)
    for (const family_descriptor& family : tuning_families)
      for (const precision type : floating_point_types) {
        if (family.is_per_shape) continue;
        const parameter_values values = family.get_defaults(properties, type);
        const char* violation = family.find_violation(properties, type, values);
        INFO(format_text(family.name, ' ', get_name(type), " on device ", &properties - devices::all));
        CHECK(std::string(violation != nullptr ? violation : "") == "");
        const std::vector<tuning_key> keys = family.get_keys(properties);
        for (size_t i = 0; i < keys.size(); ++i)
          CHECK((keys[i].choices.size() == 1 || std::ranges::count(keys[i].choices, values[i]) == 1));
      }
}

TEST_CASE("each device gets its mainloop") {
  const auto get_mainloop_name = [](const device_properties& properties, precision type,
                                    math mode = math::accurate) {
    return get_best_plan(properties, make_descriptor(type, 4096, 4096, 4096, mode)).config.get_name();
  };
  CHECK(get_mainloop_name(devices::h100, precision::float32) == "wgmma");
  for (const precision type : {precision::float64, precision::complex128}) {
    CHECK(get_mainloop_name(devices::h100, type) == "int8_crt_wgmma");
    CHECK(get_mainloop_name(devices::h100, type, math::native_double) == "mma");
    CHECK(get_mainloop_name(devices::h100, type, math::plain) == "portable");
    CHECK(get_mainloop_name(devices::a100, type) == "int8_crt_mma");
    CHECK(get_mainloop_name(devices::rtx4090, type) == "int8_crt_mma");
    CHECK(get_mainloop_name(devices::radeon, type) == "portable");
  }
  CHECK(get_mainloop_name(devices::h100, precision::float32, math::native_double) == "wgmma");
  CHECK(get_mainloop_name(devices::h100, precision::half, math::plain) == "portable");
  CHECK(get_mainloop_name(devices::a100, precision::float32) == "mma");
  CHECK(get_mainloop_name(devices::rtx4090, precision::half) == "mma");
  CHECK(get_mainloop_name(devices::rtx4090, precision::float32) == "portable");
  CHECK(get_mainloop_name(devices::a100, precision::float32, math::tf32) == "mma");
  CHECK(get_mainloop_name(devices::radeon, precision::float32) == "portable");
  CHECK(get_mainloop_name(devices::avx2, precision::float64) == "cpu");
}

TEST_CASE("FP32 emulation needs a k of at least 32") {
  const auto has_emulated_plan = [](index_t k) {
    const auto plans =
        enumerate_gemm_plans(devices::h100, make_descriptor(precision::float32, 4096, 4096, k));
    return std::any_of(plans.begin(), plans.end(),
                       [](const gemm_plan& plan) { return plan.config.emulation != nullptr; });
  };
  CHECK(!has_emulated_plan(31));
  CHECK(has_emulated_plan(32));
}

TEST_CASE("fp16x3 computes only large products, and only in the accurate math mode") {
  for (const precision type : {precision::float32, precision::complex64}) {
    gemm_descriptor large = make_descriptor(type, 4096, 4096, 4096);
    CHECK(get_best_plan(devices::h100, large).config.is_guarded());
    CHECK(!get_best_plan(devices::h100, make_descriptor(type, 768, 768, 768)).config.is_guarded());
    CHECK(!get_best_plan(devices::h100, make_descriptor(type, 8192, 8192, 48)).config.is_guarded());
    CHECK(!get_best_plan(devices::rtx4090, large).config.is_guarded());
    large.math_mode = math::plain;
    CHECK(!get_best_plan(devices::h100, large).config.is_guarded());
  }
}

TEST_CASE("a route reproduces an int8_crt plan, and a small or shallow product stays native on Hopper") {
  const gemm_descriptor descriptor = make_descriptor(precision::float64, 4096, 4096, 4096);
  const gemm_plan plan = get_best_plan(devices::h100, descriptor);
  const std::optional<gemm_plan> chosen =
      find_chosen_plan(devices::h100, descriptor, {get_tuning_parameters(plan), 4096, 4096, 4096});
  CHECK(describe_plan(descriptor, chosen.value_or(gemm_plan{})) == describe_plan(descriptor, plan));
  CHECK(!get_best_plan(devices::h100, make_descriptor(precision::float64, 1500, 1500, 1500)).fallback);
  CHECK(!get_best_plan(devices::h100, make_descriptor(precision::float64, 8192, 8192, 256)).fallback);
  CHECK(!get_best_plan(devices::h100, make_descriptor(precision::float64, 256, 8192, 8192)).fallback);
}

TEST_CASE("a route selects fp16x3 only with the feed guarded") {
  const gemm_descriptor descriptor = make_descriptor(precision::float32, 4096, 4096, 4096);
  auto route = std::get<gemm_route_family>(get_tuning_parameters(get_best_plan(devices::h100, descriptor)));
  CHECK(route.producer == guarded_feed);
  for (const int feed : {guarded_feed, static_cast<int>(producer_kind::presplit)}) {
    route.producer = feed;
    const std::vector<gemm_kernel_config> configs = find_route_configs(devices::h100, descriptor, route);
    REQUIRE(configs.size() == 1);
    CHECK(configs.front().emulation == (feed == guarded_feed ? &fp16x3_scheme : &bf16x6_scheme));
  }
}

TEST_CASE("a large k is split, a small GEMM takes one launch, and tiny entries share a work-group") {
  CHECK(get_best_plan(devices::h100, make_descriptor(precision::float32, 64, 64, 262144)).split_count >= 32);
  CHECK(get_best_plan(devices::avx512, make_descriptor(precision::float32, 6, 6, 262144)).split_count > 1);
  const gemm_plan small_plan =
      get_best_plan(devices::h100, make_descriptor(precision::float32, 100, 100, 100));
  CHECK(!(small_plan.config.a.is_packed || small_plan.config.b.is_packed ||
          small_plan.config.has_presplit_operand() || small_plan.reduce_lane_count > 0));
  gemm_descriptor tiny = make_descriptor(precision::float32, 8, 8, 8);
  tiny.batch_count = 100000;
  tiny.a.is_broadcast = tiny.b.is_broadcast = false;
  CHECK(get_best_plan(devices::h100, tiny).config.tiles_per_group > 1);
}

TEST_CASE("a matrix times one column is read in whole cache lines") {
  for (const precision type : {precision::half, precision::float32, precision::float64}) {
    gemm_descriptor descriptor = make_descriptor(type, 1, 4096, 4096);
    descriptor.b.is_k_major = false;
    descriptor.a.alignment = descriptor.b.alignment = 128;
    CHECK(get_best_plan(devices::h100, descriptor).config.tile_n * get_element_bytes(type) >= 128);
  }
}

TEST_CASE("a matrix-vector product of medium size gathers in one wave of work-groups") {
  const device_properties& properties = devices::h100;
  const auto prefers_gather = [&](const level2_problem& problem) {
    return plan_gemv(properties, empty_tuning_table, problem).method == gemv_method::gather;
  };
  const auto make_column_major_problem = [](index_t m, index_t n) {
    return level2_problem{
        precision::float32, make_matrix_descriptor({m, n, 1, m}), {false, true}, 1, false, true};
  };
  for (const index_t m : {1001, 2500, 4300, 20000}) {
    CAPTURE(m);
    const level2_problem problem = make_column_major_problem(m, 5000000 / m);
    CHECK(prefers_gather(problem));
    const index_t group_count =
        ceil_div(m * choose_gather_threads(properties, problem, m, gather_group_size), gather_group_size);
    CHECK(group_count <= properties.compute_units);
    CHECK(2 * group_count > properties.compute_units);
    CHECK(!prefers_gather(make_column_major_problem(m, 100000000 / m)));
  }
}

TEST_CASE("a float product of order 32,768 stays on the tensor cores within the default workspace") {
  const gemm_plan plan =
      get_best_plan(devices::h100, make_descriptor(precision::float32, 32768, 32768, 32768));
  CHECK(plan.config.emulation != nullptr);
  CHECK(plan.workspace_bytes <= default_workspace_limit);
}

TEST_CASE("a medium 16-bit product with misaligned lines multicasts B only if clusters can be launched") {
  gemm_descriptor descriptor = make_descriptor(precision::half, 2200, 2200, 2200);
  descriptor.a.alignment = descriptor.b.alignment = 16;
  CHECK(!get_best_plan(devices::h100, descriptor).config.multicasts_b);
  descriptor.has_clusters = true;
  CHECK(get_best_plan(devices::h100, descriptor).config.multicasts_b);
}

TEST_CASE("tensor maps follow the CUDA version of the driver") {
  const gemm_descriptor descriptor = make_descriptor(precision::half, 4096, 4096, 4096);
  for (const auto& [version, stride_unit] :
       {std::pair(1202, 0), {1203, 16}, {1204, 16}, {1205, 1}, {1300, 1}}) {
    CAPTURE(version);
    device_properties device = devices::h100;
    device.cuda_version = version;
    const gemm_kernel_config config = enumerate_gemm_plans(device, descriptor).at(0).config;
    const std::string source = make_gemm_source(device, descriptor, config).get_text();
    CHECK(config.get_name() == "wgmma");
    CHECK((config.producer == producer_kind::tma) == (stride_unit > 0));
    if (stride_unit > 0)
      CHECK(source.contains(format_text("#define TENSOR_MAP_STRIDE_UNIT ", stride_unit, '\n')));
  }
}

TEST_SUITE_END();
