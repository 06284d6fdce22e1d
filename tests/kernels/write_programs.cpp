// Writes programs that the planners can choose to an output directory, as DEVICE-NUMBER.cl, for check.sh to
// compile. Each kind of kernel appears in each precision. Tiles, layouts and alignments vary from one program
// to the next.
#include <fstream>
#include <gpublas/detail/gemm/families.hpp>
#include <gpublas/detail/lapack/getrf_kernels.hpp>
#include <gpublas/detail/lapack/potrf.hpp>
#include <gpublas/detail/lapack/qr_kernels.hpp>
#include <gpublas/detail/level1/map.hpp>
#include <gpublas/detail/level1/reduce.hpp>
#include <gpublas/detail/level1/rotations.hpp>
#include <gpublas/detail/level2/kernel_configs.hpp>
#include <gpublas/detail/level2/trsv.hpp>
#include <gpublas/detail/level3/substitution.hpp>
#include <gpublas/detail/transform/elementwise.hpp>
#include <gpublas/detail/transform/im2col.hpp>
#include <gpublas/detail/transform/pack.hpp>
#include <gpublas/queue.hpp>
#include <iostream>
#include <set>

#include "../support/devices.hpp"

using namespace gpublas;
using namespace gpublas::detail;

namespace {

class program_writer {
 public:
  explicit program_writer(std::string output_directory) : output_directory_(std::move(output_directory)) {}

  // Later programs are for `properties`. `name` tells check.sh which target to compile them for.
  void set_device(std::string name, const device_properties& properties) {
    device_name_ = std::move(name);
    properties_ = properties;
  }

  // GEMM on each mainloop and producer, and on Hopper with each tile size.
  void write_gemm_programs(precision type, math mode) {
    std::set<std::tuple<std::string_view, producer_kind, bool, int>> kinds;
    for (int round = 0; round < 20; ++round) {
      const gemm_descriptor descriptor = make_next_descriptor(type, mode);
      for (const gemm_plan& plan : enumerate_gemm_plans(properties_, descriptor)) {
        const gemm_kernel_config& config = plan.config;
        const bool covers_every_tile = config.producer != producer_kind::none &&
                                       properties_.cuda_arch == 90 && type != precision::bfloat16;
        if (!kinds
                 .emplace(config.get_name(), config.producer, config.is_guarded(),
                          covers_every_tile ? config.tile_m * config.tile_n : 0)
                 .second)
          continue;
        write_plan(descriptor, plan);
        if (properties_.cuda_arch == 0) {
          write_program(device_name_, "gemm_split_k_reduce",
                        make_split_k_reduce_source(properties_, descriptor, config));
          write_config(
              make_pack_config(pack_family::get_defaults(properties_, type), type, descriptor.a.is_k_major));
        }
        break;
      }
    }
  }

  // One program of each family of levels 1 and 2, and the PTX self-tests.
  void write_vector_programs(precision type) {
    const vector_program_config program{type, properties_.cuda_arch != 0, iteration_ % 3 == 0};
    const int iteration = iteration_++, group_size = properties_.is_cpu ? 1 : 256;
    const level2_operations gemv_operations{iteration % 3 != 0, iteration % 3 != 1};
    const tile_thread_layout threads{properties_.is_cpu ? 1 : 16, 4};
    write_config(map_config{program, static_cast<map_operation>(iteration % 7), group_size});
    write_config(reduce_config{program, static_cast<reduction>(iteration % 6), type == precision::float32,
                               group_size});
    write_config(rotation_config{program, false});
    write_config(output_kernel_config{program, gemv_operations, gemv_method::stream, 64});
    if (properties_.is_cpu)
      write_config(output_kernel_config{program, gemv_operations, gemv_method::gather, 1});
    write_config(tiled_kernel_config{program, gemv_operations, threads, group_size});
    write_config(tiled_kernel_config{program, {false, false, iteration % 8 / 4 + 1}, threads, group_size});
    write_config(trsv_kernel_config{program, gemv_operations.has_axpys, properties_.is_cpu,
                                    trsv_family::get_defaults(properties_, type).block_size, group_size});
    if (program.uses_ptx && type == precision::half)
      write_program("sm_80", "PTX self-test", make_ptx_self_test_source(properties_, ptx_helpers));
    if (program.uses_ptx && type == precision::float32)
      write_program("sm_90", "PTX self-test", make_ptx_self_test_source(properties_, ptx_sm90a));
  }

  // One program of each method of getrf, and those of laswp. NVIDIA's are assembled in float and complex
  // double.
  void write_lu_programs(precision type) {
    if (is_16_bit(type)) return;
    const bool uses_ptx = properties_.cuda_arch != 0, is_assembled = is_double(type) == is_complex(type);
    std::set<getrf_method> methods;
    for (const index_t order : {0, 7, 100, 1000, 20000}) {
      const getrf_problem problem{type, order, order, 1, order % 3 == 1, uses_ptx, index_max};
      const getrf_plan plan = plan_getrf(properties_, problem, order);
      if (methods.insert(plan.tiling.method).second)
        write_program(uses_ptx && !is_assembled ? "nvidia" : device_name_, "getrf",
                      make_getrf_kernel_config(problem, plan).make_source(properties_));
    }
    write_config(laswp_kernel_config{type, static_cast<laswp_kernel>(static_cast<int>(type) % 3), 64});
  }

  // The panel kernels of QR, `larft` and the steps of `gels`.
  void write_qr_programs(precision type) {
    const qr_planner planner(properties_, type, properties_.cuda_arch != 0);
    const int group_size = properties_.is_cpu ? 1 : 256;
    if (!planner.is_serial()) {
      write_config(make_qr_register_kernel_config(planner, type, 1024, is_complex(type), false));
      write_config(make_qr_register_kernel_config(planner, type, 64, !is_complex(type), true));
    }
    if (planner.uses_ptx()) return;  // the other programs have no PTX
    write_config(qr_serial_kernel_config{type, is_complex(type)});
    write_config(larft_kernel_config{type, to_int32(planner.get_max_reflector_count()), group_size});
    write_config(gels_kernel_config{type, gels_step::measure, group_size});
  }

  // GEMM with a structured or image operand, and the other programs of level 3, the transforms and LAPACK.
  void write_matrix_programs(precision type) {
    gemm_descriptor descriptor = make_next_descriptor(type, math::accurate);
    write_special_gemm_programs(descriptor);
    const int case_index = iteration_ / 2 % 5;
    operand_descriptor& operand = case_index == 4       ? descriptor.c
                                  : case_index % 2 == 0 ? descriptor.a
                                                        : descriptor.b;
    operand.access_mode = case_index == 3 ? access_mode::image : access_mode::structured;
    operand.structure = case_index == 3  ? structure::general
                        : case_index < 2 ? structure::triangular
                                         : structure::hermitian;
    operand.triangle = case_index == 3 ? triangle::both : lower;
    std::set<std::pair<std::string_view, producer_kind>> kinds;
    for (const gemm_plan& plan : enumerate_gemm_plans(properties_, descriptor))
      if (kinds.emplace(plan.config.get_name(), plan.config.producer).second) write_plan(descriptor, plan);

    matrix_args output;
    output.rows = output.k_extent = 1000;
    output.k_major = case_index % 2;
    const precision output_type = is_complex(type) ? precision::complex64 : precision::half;
    write_config(make_elementwise_config(
        properties_, copy_family::get_defaults(properties_, type),
        {type, output_type, static_cast<access_mode>(case_index % 4), access_mode::plain,
         static_cast<access_mode>(case_index % 2), 1 + case_index % 2},
        output, 2 << case_index));
    if (is_double(type) && properties_.cuda_arch == 0)
      write_program(device_name_, "the conversions of int8_crt",
                    crt_mma_gemm.make_source(properties_, descriptor,
                                             crt_mma_gemm.enumerate_configs(properties_, descriptor).at(0)));
    write_config(col2im_config{type, 64});
    if (properties_.is_cpu) {
      write_config(trsm_cpu_kernel_config{type});
    } else {
      write_config(make_trsm_kernel_config(properties_, type, trsm_family::get_defaults(properties_, type),
                                           999, 99, 1));
    }
    const potrf_family potrf_parameters = potrf_family::get_defaults(properties_, type);
    write_config(potrf_kernel_config{type, potrf_parameters, potrf_parameters.get_group_size()});
    const bool uses_ptx = properties_.cuda_arch >= 80;
    if (const auto tiling = choose_potrf_rows_tiling(properties_, type, 12, 128); tiling.entry_count > 0)
      write_config(potrf_rows_kernel_config{type, uses_ptx, tiling.max_order, tiling.get_group_size()});
    if (const int tile_order = choose_potrf_tile_order(properties_, type); tile_order > 0 && !is_16_bit(type))
      write_config(potrf_tiles_kernel_config{type, uses_ptx, case_index % 2 == 0, tile_order});
  }

 private:
  // The best plans for the concatenated GEMM of a syr2k, for a small trmm in place, and for rows that
  // straddle cache lines.
  void write_special_gemm_programs(const gemm_descriptor& base) {
    gemm_descriptor concatenated = base, in_place = base, straddling = base;
    straddling.m = straddling.n = straddling.k = 4104;
    straddling.a.alignment = straddling.b.alignment = 16;
    concatenated.a.access_mode = concatenated.b.access_mode = access_mode::concatenated;
    in_place.m = in_place.k = 16;
    in_place.a.access_mode = access_mode::structured;
    in_place.a.structure = structure::triangular;
    in_place.b.aliases_c = true;
    for (const gemm_descriptor& descriptor : {concatenated, in_place, straddling})
      write_plan(descriptor, enumerate_gemm_plans(properties_, descriptor).front());
    straddling.has_clusters = true;
    const std::vector<gemm_plan> plans = enumerate_gemm_plans(properties_, straddling);
    const auto multicast =
        std::ranges::find_if(plans, [](const gemm_plan& plan) { return plan.config.multicasts_b; });
    if (multicast != plans.end()) write_plan(straddling, *multicast);
  }

  gemm_descriptor make_next_descriptor(precision type, math mode) {
    const int selector = iteration_++ * 7 % 31;
    gemm_descriptor descriptor = make_gemm_descriptor(
        type, is_16_bit(type) && selector % 3 == 0 ? precision::float32 : type, 2048, 2048, 256);
    descriptor.a.is_k_major = (selector & 1) != 0;
    descriptor.b.is_k_major = (selector & 2) != 0;
    descriptor.a.alignment = descriptor.c.alignment = (selector & 4) != 0 ? 128 : get_element_bytes(type);
    descriptor.has_fused_epilogue = (selector & 8) != 0 && !is_complex(type);
    descriptor.math_mode = mode;
    descriptor.workspace_limit = default_workspace_limit;
    return descriptor;
  }

  void write_plan(const gemm_descriptor& descriptor, const gemm_plan& plan) {
    write_program(device_name_, describe_plan(descriptor, plan),
                  make_gemm_source(properties_, descriptor, plan.config));
    if (plan.fallback)
      write_program(device_name_, "the byte products of " + describe_plan(descriptor, plan),
                    make_tensor_byte_product_source(properties_, descriptor, plan.config));
    if (plan.config.is_guarded())
      write_program(device_name_, "the fallback of " + describe_plan(descriptor, plan),
                    make_gemm_source(properties_, descriptor, plan.config.make_fallback_config()));
  }

  // On NVIDIA, these only get a syntax check: the GEMM programs and the self-tests assemble all the PTX that
  // they use.
  template <class Config>
  void write_config(const Config& config) {
    write_program(properties_.cuda_arch != 0 ? "nvidia" : device_name_, config.get_entry_point(),
                  config.make_source(properties_));
  }

  void write_program(const std::string& target, const std::string& description,
                     const program_source& source) {
    std::ofstream(format_text(output_directory_, '/', target, '-', file_count_++, ".cl"))
        << "// " << description << '\n'
        << source.get_text();
  }

  std::string output_directory_, device_name_;
  device_properties properties_;
  int iteration_ = 0, file_count_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  program_writer writer(argc > 1 ? argv[1] : ".");
  for (const auto& [name, properties] :
       {std::pair("sm_90", devices::h100), std::pair("sm_80", devices::a100),
        std::pair("gpu", devices::radeon), std::pair("cpu", devices::avx2)}) {
    writer.set_device(name, properties);
    for (const precision type : floating_point_types) {
      writer.write_gemm_programs(type, math::accurate);
      writer.write_vector_programs(type);
      if (!is_16_bit(type)) writer.write_qr_programs(type);
      writer.write_matrix_programs(type);
      writer.write_lu_programs(type);
    }
    if (properties.cuda_arch != 0) writer.write_gemm_programs(precision::float32, math::tf32);
  }
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
