// Validates a GPU program on a small known product, before it computes any of the user's.
#pragma once

#include <cmath>
#include <complex>

#include "../core/host_array.hpp"
#include "launches.hpp"
#include "mainloop/crt.hpp"
#include "planner.hpp"

namespace gpublas::detail {

// Relative to the sum of the products' magnitudes. It is loose for a correct kernel, but catches one lost
// product or term.
inline double get_self_test_tolerance(const gemm_descriptor& descriptor, const gemm_kernel_config& config) {
  if (config.emulation != nullptr) return config.emulation->self_test_tolerance;
  if (is_16_bit(descriptor.c.type) || config.uses_tf32) return 0x1p-8;
  return is_double(descriptor.get_input_type()) ? 0x1p-48 : 0x1p-20;
}

// Only the types of `descriptor` matter. Throws errc::kernel_failed if the launch fails or the result is
// wrong.
inline void run_gemm_self_test(const std::shared_ptr<device_state>& device, const gemm_descriptor& descriptor,
                               compiled_gemm compiled) {
  gemm_kernel_config config = compiled.plan.config;
  config.a.is_packed = config.b.is_packed = false;
  // Full and partial tiles, and a split along k. A realigned copy is read only once the pipeline is full, so
  // zero products then extend k without adding rounding errors.
  const index_t zero_count = config.realigns_b ? config.stages * config.tile_k : 0;
  const index_t m = round_up(config.tile_m + 1, 16), n = round_up(config.tile_n + 1, 16),
                k = round_up(2 * config.tile_k + 1, 16) + zero_count;
  host_array a(descriptor.a.type, m * k), b(descriptor.b.type, n * k), c(descriptor.c.type, m * n);
  auto generate_value = [index = 0.0]() mutable { return index += 1, std::sin(index * index) / 2; };
  for (index_t i = 0; i < m * k; ++i) {
    const index_t k_index = config.a.is_k_major ? i % k : i / m;
    // A guard rejects a sparse row, so the last row of tiles tests the fallback.
    const bool is_in_sparse_row =
        (config.is_guarded() || compiled.fallback) && (config.a.is_k_major ? i / k : i % m) == m - 1;
    const bool is_zero =
        is_in_sparse_row ? k_index > 0 : k_index >= config.tile_k && k_index < config.tile_k + zero_count;
    a.set(i, is_zero ? 0 : std::complex<double>{generate_value(), generate_value()});
  }
  for (index_t i = 0; i < n * k; ++i) b.set(i, {generate_value(), generate_value()});
  for (index_t i = 0; i < m * n; ++i) c.set(i, bit_cast<double>(~std::uint64_t{0}));  // NaN
  const bc::buffer a_buffer = create_buffer_from(device->context, a.bytes),
                   b_buffer = create_buffer_from(device->context, b.bytes),
                   c_buffer = create_buffer_from(device->context, c.bytes);

  const auto make_layout = [&](bool is_k_major, index_t row_count) {
    return is_k_major ? layout{row_count, k, k, 1} : layout{row_count, k, 1, row_count};
  };
  const auto make_operand = [](const bc::buffer& buffer, data_type type, const layout& matrix) {
    return matrix_operand{buffer.get(), type, make_matrix_args(make_untyped_view(buffer, type, matrix))};
  };
  const layout a_layout = make_layout(config.a.is_k_major, m), b_layout = make_layout(config.b.is_k_major, n);
  gemm_problem problem{{},
                       make_operand(a_buffer, a.type, a_layout),
                       make_operand(b_buffer, b.type, b_layout),
                       make_operand(c_buffer, c.type, {m, n, n, 1})};
  problem.descriptor = {m,
                        n,
                        k,
                        1,
                        make_operand_descriptor(problem.a),
                        make_operand_descriptor(problem.b),
                        make_operand_descriptor(problem.c)};
  problem.descriptor.workspace_limit = index_max;
  problem.alpha = {1};
  if (compiled.fallback) {
    compiled_gemm fallback = *compiled.fallback;
    fallback.plan.config.a.is_packed = fallback.plan.config.b.is_packed = false;
    compiled.plan =
        crt_mainloop::make_plan(device->properties, problem.descriptor, config, fallback.plan.config);
    fallback.plan = *compiled.plan.fallback;
    compiled.fallback = std::make_shared<const compiled_gemm>(std::move(fallback));
  } else {
    compiled.plan = make_unsplit_plan(device->properties, problem.descriptor, config);
  }
  if (config.can_split_k() && config.uses_ptx) {
    split_along_k(device->properties, problem.descriptor, compiled.plan, 2, false);
    compiled.plan.max_split_tile_count = 1;
  }
  command_list commands;
  append_gemm_launches(commands, device->properties, problem, compiled);
  try {
    execute_on_private_queue(device, commands, c_buffer, c.bytes.data());
  } catch (const launch_error& failure) {
    if (!is_kernel_specific(failure.error_code())) throw;
    throw error(errc::kernel_failed, format_text("its launch was refused: ", failure.what()),
                failure.error_code());
  }

  const double tolerance = get_self_test_tolerance(descriptor, config);
  for (index_t index = 0; index < m * n; index += 37) {
    const index_t i = index / n, j = index % n;
    std::complex<double> expected = 0;
    double magnitude_sum = 0;
    for (index_t k_index = 0; k_index < k; ++k_index) {
      const std::complex<double> product = a.get(i * a_layout.row_stride + k_index * a_layout.col_stride) *
                                           b.get(j * b_layout.row_stride + k_index * b_layout.col_stride);
      expected += product;
      magnitude_sum += std::fabs(product.real()) + std::fabs(product.imag());
    }
    const std::complex<double> actual = c.get(index);
    if (!is_finite(actual.real()) || !is_finite(actual.imag()) ||
        std::abs(actual - expected) > tolerance * magnitude_sum)
      throw error(errc::kernel_failed,
                  format_text("its self-test gave ", actual, " for ", expected, " at (", i, ", ", j, ")"));
  }
}

}  // namespace gpublas::detail
