// Every GEMM kernel configuration that the planner can choose, in the layouts and alignments that change its
// code.
#include <gpublas/detail/gemm/driver.hpp>
#include <map>
#include <set>

#include "../reference/gemm.hpp"
#include "../support/checks.hpp"

using namespace test;

namespace {

matrix_spec make_matrix_spec(bool is_row_major, bool is_conjugated, index_t padding, index_t offset) {
  return {.is_row_major = is_row_major, .is_conjugated = is_conjugated, .padding = padding, .offset = offset};
}

// Layouts 0 to 3 are aligned, and 4 to 7 have odd sizes and offsets. Each set has every pair of orientations.
gemm_case make_case_in_layout(precision type, int layout, index_t m, index_t n, index_t k) {
  const bool is_odd = layout >= 4;
  gemm_case spec = is_odd ? make_gemm_case(type, m - 1, n - 3, k - 5) : make_gemm_case(type, m, n, k);
  spec.a = make_matrix_spec(layout % 2 == 0, layout % 3 == 0, is_odd ? 2 : 8, is_odd ? 1 : 16);
  spec.b = make_matrix_spec(layout / 2 % 2 == 0, layout % 4 < 2, is_odd ? 4 : 16, is_odd ? 3 : 8);
  spec.c = make_matrix_spec(true, false, is_odd ? 2 : 8, is_odd ? 5 : 8);
  spec.alpha = {1.5, -0.5};
  spec.beta = layout % 2 == 0 ? wide_complex(0) : wide_complex(-0.75, 0.25);
  return spec;
}

std::string get_config_key(const gemm_plan& plan) {
  const gemm_kernel_config& config = plan.config;
  if (config.get_name() == "cpu") return "cpu";
  return format_text(config.get_name(), config.tile_m, 'x', config.tile_n, 'x', config.tile_k, '/',
                     config.item_m, 'x', config.item_n, ' ', config.tiles_per_group, ' ',
                     static_cast<int>(config.producer), config.swaps_operands, config.realigns_b,
                     config.is_guarded(), config.multicasts_b);
}

// Each configuration runs in get_round_count() of the eight layouts, without split-K and with each kind of
// split-K reduction. The many portable tiles are divided among the precisions, which all run the same code.
// Only the layouts in [first_layout, end_layout) run, but the earlier ones also number the configurations.
void check_configs(const gb::queue& q, precision type, bool selects_tensor_cores, int first_layout = 0,
                   int end_layout = 8) {
  std::map<std::string, size_t> config_indices;
  int checked_plan_count = 0;
  for (int layout = 0; layout < end_layout; ++layout) {
    gemm_case spec = selects_tensor_cores ? make_case_in_layout(type, layout, 144, 272, 712)
                                          : make_case_in_layout(type, layout, layout % 2 == 0 ? 144 : 72,
                                                                layout % 2 == 0 ? 40 : 136, 1096);
    spec.batch_count = selects_tensor_cores ? 0 : 2;
    if (gb::detail::is_16_bit(type) && layout % 3 == 1) spec.output_type = precision::float32;
    gemm_fixture fixture(q, spec);
    std::set<std::string> checked_kinds;
    for (const gemm_plan& plan : fixture.list_plans()) {
      if (uses_tensor_cores(plan.config) != selects_tensor_cores) continue;
      const size_t rotation =
          config_indices.emplace(get_config_key(plan), config_indices.size()).first->second +
          static_cast<size_t>(type);
      const bool is_cpu = plan.config.get_name() == "cpu";
      const bool is_selected = selects_tensor_cores || is_cpu
                                   ? (rotation + layout) * 3 % 8 < size_t{2} * get_round_count()
                                   : (rotation + 5 * layout) % 24 < size_t(get_round_count());
      if (is_selected && layout >= first_layout &&
          checked_kinds
              .insert(format_text(get_config_key(plan), get_split_k_kind(plan), packs_an_input(plan)))
              .second) {
        check_plan(fixture, plan);
        ++checked_plan_count;
      }
    }
  }
  CHECK(checked_plan_count > 0);
}

// The planner always loads 16 bytes, but the portable kernel supports every power of two as `load_size`.
gemm_kernel_config make_portable_config_with_load_size(const gemm_descriptor& descriptor, int load_size,
                                                       bool packs_inputs) {
  gemm_kernel_config config = gb::detail::portable_gemm.make_config(
      get_properties(), descriptor, {32, 32, 64, 4, 4, 1, 1, 1}, packs_inputs);
  config.uses_ptx = false;
  config.load_size = load_size;
  for (const bool is_b : {false, true}) {
    const gb::detail::operand_descriptor& input = descriptor.get_input(is_b);
    const index_t row_count = is_b ? descriptor.n : descriptor.m;
    const bool is_aligned = input.allows_vectors(input.is_k_major ? descriptor.k : row_count, load_size);
    gb::detail::operand_config& loaded = is_b ? config.b : config.a;
    loaded.is_packed = packs_inputs && (input.is_k_major || !is_aligned);
    loaded.is_aligned = (is_aligned || loaded.is_packed) &&
                        (loaded.is_k_major ? config.tile_k : config.get_tile_rows(is_b)) >= load_size;
  }
  return config;
}

void skip_unless_hopper() { SKIP_UNLESS(get_properties().cuda_arch == 90, "the device is not a Hopper GPU"); }

}  // namespace

TEST_SUITE_BEGIN("gemm_configs");

TEST_EACH_PRECISION("FMA configurations", check_fma_configs) {
  check_configs(get_shared_queue(), type, false);
}

TEST_EACH_PRECISION("tensor-core configurations with aligned operands", check_aligned_tensor_configs) {
  skip_unless_hopper();
  check_configs(get_shared_queue(), type, true, 0, 4);
}

TEST_EACH_PRECISION("tensor-core configurations with misaligned operands", check_misaligned_tensor_configs) {
  skip_unless_hopper();
  check_configs(get_shared_queue(), type, true, 4, 8);
}

TEST_CASE("tf32 configurations") {
  SKIP_UNLESS(get_properties().cuda_arch >= 80, "the device has no tf32 tensor cores");
  check_configs(get_shared_queue().math(gb::math::tf32), precision::float32, true);
}

// The problem has several waves of tiles and of realignment copies. Sums of small integers are exact, so all
// plans agree.
TEST_CASE("B is realigned or multicast while a large product runs") {
  skip_unless_hopper();
  constexpr index_t m = 2056, n = 4360, k = 2056;
  const gb::queue& q = get_shared_queue();
  std::mt19937 random(5);
  std::vector<gb::half> values(n * k);
  const std::vector<float> zeros(m * n);
  for (int layout = 0; layout < 4; ++layout) {
    // Each layout has new values, so that stale contents of the workspace give a wrong result.
    const auto make_operand = [&](index_t rows, index_t cols, bool is_row_major, bc::buffer& data) {
      for (gb::half& x : values) x = gb::half(static_cast<float>(random() % 9) - 4);
      data = upload(values);
      return is_row_major ? gb::row_major<gb::half>(data, rows, cols)
                          : gb::col_major<gb::half>(data, rows, cols);
    };
    bc::buffer a_data, b_data, c_data = upload(zeros);
    const auto a = make_operand(m, k, layout % 2 == 0, a_data),
               b = make_operand(k, n, layout / 2 == 0, b_data);
    const auto c = gb::row_major<float>(c_data, m, n);
    gb::gemm(q.math(gb::math::plain), 1, a, b, 0, c);
    const std::vector<float> expected = download<float>(c_data);
    const gb::coefficient<float> one = 1, zero = 0;
    const gb::detail::gemm_call call{"gemm", a, b, c, one, zero};
    const gemm_descriptor descriptor = gb::detail::get_gemm_descriptor(q.get_settings(), call);
    std::set<std::tuple<int, int, bool>> kinds;
    for (const gemm_plan& plan : gb::detail::enumerate_gemm_plans(get_properties(), descriptor)) {
      const gemm_kernel_config& config = plan.config;
      if ((!config.realigns_b && !config.multicasts_b) || plan.config.a.is_packed ||
          !kinds.emplace(config.tile_n, get_split_k_kind(plan), config.multicasts_b).second)
        continue;
      INFO(describe_plan(descriptor, plan));
      q.command_queue().enqueue_write_buffer(c_data, 0, c_data.size(), zeros.data());
      enqueue_with_plan(q, call, plan);
      CHECK((download<float>(c_data) == expected));
    }
    CHECK(kinds.size() >= (descriptor.has_clusters ? 6 : 3));
  }
}

TEST_EACH_PRECISION("every vector width at odd offsets", check_vector_widths) {
  for (int width = 1; width * gb::detail::get_component_count(type) <= 16; width *= 2) {
    // A is aligned to exactly `width` elements. B starts at an odd element, and is packed for one width.
    gemm_case spec = make_gemm_case(type, 48, 32, 80);
    spec.a = make_matrix_spec(width % 4 == 0, false, width, width);
    spec.b = make_matrix_spec(width % 8 != 0, true, width, 3);
    spec.c.offset = 1;
    gemm_fixture fixture(get_shared_queue(), spec);
    const gemm_descriptor descriptor = fixture.get_descriptor();
    const gemm_kernel_config config = make_portable_config_with_load_size(descriptor, width, width == 4);
    CAPTURE(width);
    CHECK(config.a.is_aligned);
    check_plan(fixture, gb::detail::make_unsplit_plan(get_properties(), descriptor, config));
  }
}

TEST_CASE("the CPU kernel at narrower vector widths") {
  SKIP_UNLESS(get_properties().is_cpu, "the device is not a CPU");
  for (const int vector_width : {4, 8})
    for (const precision type : filter_supported({precision::float32, precision::complex128})) {
      gemm_fixture fixture(get_shared_queue(), make_case_in_layout(type, 4 + vector_width / 4, 100, 75, 700));
      gb::detail::device_properties properties = get_properties();
      properties.float_vector_width = vector_width;
      properties.compute_units = 12;
      const auto plans = gb::detail::enumerate_gemm_plans(properties, fixture.get_descriptor());
      for (const gemm_plan& plan : plans)
        if (plan.config.get_name() == "cpu") check_plan(fixture, plan);
    }
}

TEST_CASE("Hopper runs its tensor cores by default, and not with math::plain") {
  skip_unless_hopper();
  for (const precision type : floating_point_types) {
    for (const gb::math mode : {gb::math::accurate, gb::math::native_double, gb::math::plain}) {
      gemm_descriptor descriptor = gb::detail::make_gemm_descriptor(type, type, 4096, 4096, 4096);
      descriptor.math_mode = mode;
      descriptor.workspace_limit = gb::default_workspace_limit;
      const gemm_kernel_config config =
          gb::detail::compile_best_gemm_plan(get_shared_queue().get_state().device, descriptor).plan.config;
      const std::string_view tensor_mainloop = !gb::detail::is_double(type) ? "wgmma"
                                               : mode == gb::math::accurate ? "int8_crt_wgmma"
                                                                            : "mma";
      CHECK(config.get_name() == (mode == gb::math::plain ? "portable" : tensor_mainloop));
    }
  }
  CHECK(get_shared_queue().get_state().device->disabled_ptx_features == 0);
}

TEST_SUITE_END();
