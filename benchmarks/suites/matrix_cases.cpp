#include "matrix_cases.hpp"

#include <regex>

namespace bench {
namespace {

using enum matrix_routine;
using size_list = std::vector<std::pair<index_t, index_t>>;  // n, other_extent

// Each size has two of the eight combinations of side, triangle and transposition. Four sizes cover all.
std::vector<matrix_case> make_level3_cases(precision type, const size_list& sizes) {
  std::vector<matrix_case> cases;
  for (int routine = 0; routine <= static_cast<int>(trsm); ++routine)
    for (size_t i = 0; i < sizes.size(); ++i)
      for (const size_t flags : {i % 4, 7 - i % 4}) {
        matrix_case call{static_cast<matrix_routine>(routine), type, sizes[i].first, sizes[i].second};
        call.is_right_side = (flags & 4) != 0 && !call.is_rank_update();
        call.is_upper = (flags & 2) != 0;
        call.is_transposed = (flags & 1) != 0 && (call.is_rank_update() || call.is_in_place());
        if (detail::is_complex(type) || !call.is_hermitian()) cases.push_back(call);
      }
  return cases;
}

size_list get_large_sizes(precision type, bool is_cpu) {
  if (is_cpu) return {{1000, 1000}, {1411, 1999}, {2000, 2000}};
  if (type == precision::complex128) return {{4096, 4096}, {5003, 4301}};
  if (type == precision::complex64) return {{4096, 4096}, {5003, 4301}, {8192, 8192}};
  return {{4096, 4096}, {5003, 4301}, {6200, 7000}, {8192, 8192}};
}

std::vector<matrix_case> make_solve_cases(precision type, bool is_cpu) {
  std::vector<matrix_case> cases;
  for (const index_t rhs_count : {1, 4, 64, 512})
    cases.push_back({trsm, type, is_cpu ? 2000 : 8192, rhs_count});
  for (const index_t order : {32, 200})
    cases.push_back({trsm, type, order, is_cpu ? 10000 : 100000, 1, order > 32});
  for (const index_t order : {8, 16, 32, 64, 128, 256})
    cases.push_back({trsm, type, order, order, (index_t{1} << (is_cpu ? 20 : 24)) / (order * order)});
  return cases;
}

std::vector<matrix_case> make_cholesky_cases(precision type, bool is_cpu) {
  const int max_gpu_order = detail::get_accumulator_bytes(type) > 4 ? 8192 : 16384;
  std::vector<matrix_case> cases;
  for (const index_t order : {256, 1000, is_cpu ? 2000 : 4096, is_cpu ? 4096 : max_gpu_order})
    for (const bool is_upper : {false, true})
      cases.push_back({potrf, type, order, order, 1, false, is_upper});
  for (const index_t rhs_count : {1, 100}) cases.push_back({potrs, type, is_cpu ? 2000 : 4096, rhs_count});
  return cases;
}

std::vector<matrix_case> make_copy_cases(precision type, bool is_cpu) {
  const index_t element_count = (index_t{is_cpu ? 128 : 512} << 20) / detail::get_element_bytes(type);
  const auto max_order = static_cast<index_t>(std::sqrt(element_count)) / 64 * 64;
  const size_list sizes = {
      {max_order, max_order}, {max_order - 1, max_order - 3}, {element_count / 12, 12}, {1024, 1024}};
  std::vector<matrix_case> cases;
  for (const matrix_routine routine : {omatcopy, geam})
    for (const auto& [row_count, column_count] : sizes)
      for (const bool is_transposed : {false, true})
        cases.push_back({routine, type, row_count, column_count, 1, false, false, is_transposed});
  for (const matrix_routine routine : {convert, pad})
    for (const index_t order : {max_order, index_t{1024}}) cases.push_back({routine, type, order, order});
  return cases;
}

// ResNet-50's 3 x 3 layers.
std::vector<matrix_case> make_convolution_cases(precision type, bool is_cpu) {
  std::vector<matrix_case> cases;
  for (const matrix_routine routine : {convgemm, im2col, col2im})
    for (index_t channel_count = 64, output_width = 56; channel_count <= 512;
         channel_count *= 2, output_width /= 2)
      for (const index_t stride : {1, 2})
        if (stride == 1 || (channel_count > 64 && routine == convgemm))
          cases.push_back({routine, type, channel_count, output_width * stride, is_cpu ? 4 : 32, false, false,
                           false, stride});
  return cases;
}

// Cycles through the routines.
std::vector<matrix_case> make_sweep(precision type, const case_options& options) {
  const index_t max_size = options.is_cpu ? 2048 : detail::get_accumulator_bytes(type) > 4 ? 4096 : 8192;
  sweep_generator generator(options.seed);
  std::vector<matrix_case> cases;
  for (size_t i = 0; std::ssize(cases) < options.sweep_size; i = (i + 1) % std::size(matrix_routine_names)) {
    matrix_case call{static_cast<matrix_routine>(i), type, generator.draw_size(16, max_size),
                     generator.draw_size(16, max_size)};
    if (call.is_hermitian() && !detail::is_complex(type)) continue;
    const bool is_level3 = call.routine <= trsm;
    const bool can_transpose =
        is_level3 ? call.is_rank_update() || call.is_in_place() : call.is_any_of({omatcopy, geam});
    call.is_right_side = is_level3 && !call.is_rank_update() && generator.draw_bool();
    call.is_upper = call.routine <= potrf && generator.draw_bool();
    call.is_transposed = can_transpose && generator.draw_bool();
    if (call.is_any_of({potrf, convert})) call.other_extent = call.n;
    if (call.is_convolution())
      call = {call.routine, type, generator.draw_size(3, 256), generator.draw_size(7, 64),
              generator.draw_size(1, options.is_cpu ? 4 : 16)};
    cases.push_back(call);
  }
  return cases;
}

}  // namespace

double matrix_case::get_work() const {
  const auto order = static_cast<double>(n), entry_count = static_cast<double>(batch_count);
  const double element_bytes = detail::get_element_bytes(type),
               flops_per_term = detail::is_complex(type) ? 8 : 2;
  const double area = order * static_cast<double>(other_extent);
  if (is_data_movement() && !is_convolution())
    return area * element_bytes * (routine == geam ? 3 : routine == convert ? 1.5 : 2);
  const auto im2col_size = static_cast<double>(get_tap_count() * get_window_count());
  if (is_data_movement())
    return (im2col_size + area * static_cast<double>(other_extent)) * entry_count * element_bytes;
  if (is_convolution()) return flops_per_term * order * im2col_size * entry_count;
  const double gemm_fraction = routine == potrf                               ? 1.0 / 6
                               : is_any_of({symm, hemm, syr2k, her2k, potrs}) ? 1
                                                                              : 0.5;
  return flops_per_term * gemm_fraction * order * area * entry_count;
}

index_t matrix_case::get_max_buffer_size() const {
  if (is_convolution()) return get_tap_count() * std::max(get_window_count() * batch_count, n);
  return batch_count * n * (is_data_movement() ? other_extent : std::max(n + 1, other_extent));
}

std::string matrix_case::get_name() const {
  std::string name = detail::format_text(get_routine_name(), ' ', n, 'x', other_extent,
                                         batch_count > 1 ? "x" + std::to_string(batch_count) : "", ' ');
  if (window_stride > 1) name += "stride 2";
  if (routine < omatcopy && !is_rank_update()) name += is_right_side ? 'R' : 'L';
  if (routine < omatcopy) name += is_upper ? 'U' : 'L';
  if (!is_convolution()) name += is_transposed ? 'T' : 'N';
  return name;
}

std::vector<matrix_case> make_matrix_cases(const std::string& suite, precision type,
                                           const case_options& options) {
  if (suite == "matrix-sweep") return make_sweep(type, options);
  if (suite == "level3") return make_level3_cases(type, get_large_sizes(type, options.is_cpu));
  if (suite == "level3-medium")
    return make_level3_cases(type, {{256, 256}, {601, 450}, {1024, 1024}, {2048, 2048}});
  if (suite == "solves") return make_solve_cases(type, options.is_cpu);
  if (suite == "cholesky") return make_cholesky_cases(type, options.is_cpu);
  if (suite == "copies") return make_copy_cases(type, options.is_cpu);
  if (suite == "convolution") return make_convolution_cases(type, options.is_cpu);
  if (std::smatch match;
      std::regex_match(suite, match, std::regex(R"(level3=([1-9]\d{0,5})x([1-9]\d{0,5}))")))
    return make_level3_cases(type, {{std::stoll(match[1]), std::stoll(match[2])}});
  return {};
}

}  // namespace bench
