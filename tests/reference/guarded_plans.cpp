#include "guarded_plans.hpp"

#include <gpublas/detail/gemm/families.hpp>
#include <gpublas/detail/runtime/state.hpp>
#include <set>

#include "../support/checks.hpp"
#include "../support/devices.hpp"

namespace test {
namespace {

using namespace gb::detail;

// clang-format off
constexpr char byte_product_file[] =
#include "kernels/byte_product.cl"
;
constexpr char single_lane_file[] =
#include "kernels/single_lane.cl"
;
constexpr char term_product_file[] =
#include "kernels/term_product.cl"
;
// clang-format on

// It has the accumulator layout of wgmma, or of mma.sync.
class portable_crt_mainloop final : public crt_mainloop {
 public:
  constexpr explicit portable_crt_mainloop(bool is_wgmma) : crt_mainloop("portable_int8_crt", 0, is_wgmma) {}

  int get_group_size(const gemm_kernel_config&) const override { return crt_group_size; }

  program_source make_byte_product_source(const device_properties& properties,
                                          const gemm_descriptor& descriptor,
                                          const gemm_kernel_config& config) const override {
    program_source source = make_byte_product_prelude(properties, descriptor, config);
    source.include(byte_product_file);
    return source;
  }
};

class portable_fp16x3_mainloop final : public tensor_mainloop {
 public:
  constexpr portable_fp16x3_mainloop() : tensor_mainloop("portable_fp16x3", 0, false) {}

  int get_group_size(const gemm_kernel_config&) const override { return 1; }

  program_source make_source(const device_properties& properties, const gemm_descriptor& descriptor,
                             const gemm_kernel_config& config) const override {
    using namespace kernel_files;
    program_source source = make_tensor_prelude(properties, descriptor, config, false, 1);
    source.options += " -cl-opt-disable";  // the optimizer of PoCL 3.1 miscompiles the presplit kernels
    source.define("IS_FALLBACK", config.is_fallback);
    source.include({single_lane_file, gemm_operands, gemm_local_layout, gemm_pipeline, gemm_interfaces,
                    gemm_guard_state});
    source.include(config.is_fallback ? std::string_view(gemm_guard_fallback) : gemm_guard_primary);
    source.include({config.emulation->terms_file, gemm_subtile_copy, gemm_presplit_blocks,
                    config.is_fallback ? gemm_presplit_fallback : config.emulation->presplit_file,
                    term_product_file});
    return source;
  }
};

constexpr portable_crt_mainloop portable_crt_mainloops[] = {portable_crt_mainloop(false),
                                                            portable_crt_mainloop(true)};
constexpr portable_fp16x3_mainloop portable_fp16x3;

// The orientation of A selects the accumulator layout, so that the tests cover both.
gemm_plan make_portable_crt_plan(const device_properties& properties, const gemm_descriptor& descriptor) {
  const crt_mainloop& mainloop = portable_crt_mainloops[descriptor.a.is_k_major ? 1 : 0];
  std::vector<gemm_plan> plans;
  mainloop.enumerate_plans(properties, descriptor, mainloop.enumerate_configs(properties, descriptor).at(0),
                           [&](const gemm_plan& plan) { plans.push_back(plan); });
  return plans.at(0);
}

std::vector<gemm_plan> make_portable_fp16x3_plans(const device_properties& properties,
                                                  const gemm_descriptor& descriptor) {
  const std::vector<gemm_kernel_config> configs = wgmma_gemm.enumerate_configs(devices::h100, descriptor);
  gemm_kernel_config config = *std::ranges::find_if(configs, [](const gemm_kernel_config& candidate) {
    return candidate.is_guarded() && candidate.tile_m == 128 && candidate.item_n == 2 * candidate.tile_k;
  });
  config.mainloop = &portable_fp16x3;
  config.uses_ptx = config.uses_sm90a = false;
  config.packet_size = 1;
  return {make_unsplit_plan(properties, descriptor, config)};
}

}  // namespace

gb::queue get_guarded_queue(precision type, bool is_cold) {
  const device_properties& properties = get_properties();
  SKIP_UNLESS(properties.has_fp64, "the device has no double precision");
  if (properties.is_cpu) return is_cold ? make_cold_portable_queue() : get_portable_queue();
  SKIP_UNLESS(properties.cuda_arch >= 80 && (is_double(type) || properties.is_data_center_gpu()),
              "the device is not a CPU, and has no guarded scheme for this precision");
  return is_cold ? make_cold_queue() : get_shared_queue();
}

std::vector<gemm_plan> list_guarded_plans(const gb::queue& q, const gemm_descriptor& descriptor) {
  const device_properties& properties = get_properties(q);
  if (properties.cuda_arch == 0)
    return is_double(descriptor.get_input_type())
               ? std::vector{make_portable_crt_plan(properties, descriptor)}
               : make_portable_fp16x3_plans(properties, descriptor);
  std::vector<gemm_plan> plans;
  std::set<std::pair<std::string_view, int>> kinds;
  for (const gemm_plan& plan : enumerate_gemm_plans(properties, descriptor))
    if ((plan.config.is_guarded() || plan.fallback) &&
        kinds.emplace(plan.config.get_name(), get_split_k_kind(plan)).second)
      plans.push_back(plan);
  REQUIRE(!plans.empty());
  std::ranges::stable_partition(plans, [](const gemm_plan& plan) { return get_split_k_kind(plan) == 0; });
  return plans;
}

rejection read_rejection(const gb::queue& q, const gemm_descriptor& descriptor, const gemm_plan& plan) {
  const index_t tile_count = plan.make_panel_schedule().get_work_tile_count();
  const auto read_workspace = [&](index_t offset, size_t bytes, void* target) {
    q.command_queue().enqueue_read_buffer(q.get_state().workspace, offset, bytes, target);
  };
  std::uint32_t accepted_count = 0;
  if (plan.fallback) {
    read_workspace(crt_layout(descriptor, plan).tile_list_offset, sizeof accepted_count, &accepted_count);
  } else {
    const index_t subtile_row_count = count_subtile_rows(descriptor, plan.config, false, descriptor.m) +
                                      count_subtile_rows(descriptor, plan.config, true, descriptor.n);
    std::vector<std::uint64_t> flags(tile_count);
    read_workspace(plan.scratch_offset + get_guard_state_bytes(subtile_row_count, 0),
                   flags.size() * guarded_warp_count, flags.data());
    accepted_count = std::ranges::count(flags, 0);
  }
  return accepted_count == tile_count ? rejection::none
         : accepted_count == 0        ? rejection::all
                                      : rejection::some;
}

}  // namespace test
