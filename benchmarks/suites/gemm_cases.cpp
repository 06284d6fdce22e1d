#include "gemm_cases.hpp"

#include <array>
#include <regex>
#include <stdexcept>

namespace bench {
namespace {

using size_list = std::vector<std::array<index_t, 4>>;  // m, n, k, batch_count

size_list get_large_sizes(precision type, bool is_cpu) {
  if (is_cpu)
    return {{1000, 1000, 1000, 1}, {1536, 1536, 1536, 1}, {1203, 1999, 1411, 1}, {2000, 2000, 2000, 1}};
  switch (type) {
    case precision::float32:
      return {{3300, 3300, 3300, 1},
              {4096, 4096, 4096, 1},
              {3511, 7001, 4999, 1},
              {6143, 4097, 3301, 1},
              {8192, 8192, 8192, 1}};
    case precision::complex64: return {{3000, 3000, 3000, 1}, {4096, 4096, 4096, 1}, {5999, 3501, 4501, 1}};
    case precision::float64:
      return {{2048, 2048, 2048, 1}, {4096, 4096, 4096, 1}, {5001, 4303, 6007, 1}, {8192, 8192, 8192, 1}};
    case precision::complex128: return {{2048, 2048, 2048, 1}, {3001, 4096, 2500, 1}};
    default:
      return {{4096, 4096, 4096, 1}, {5000, 7000, 4504, 1}, {6144, 6144, 6144, 1}, {8192, 8192, 8192, 1}};
  }
}

size_list get_batched_sizes(bool is_cpu) {
  size_list sizes;
  const index_t element_count = is_cpu ? 1 << 21 : 1 << 25;
  for (const index_t n : {8, 12, 16, 24, 32, 48, 64, 100, 128, 200, 256})
    sizes.push_back({n, n, n, element_count / (n * n)});
  return sizes;
}

size_list get_suite_sizes(const std::string& suite, precision type, bool is_cpu) {
  if (suite == "large") return get_large_sizes(type, is_cpu);
  if (suite == "batched") return get_batched_sizes(is_cpu);
  if (suite == "medium")
    return {{256, 256, 256, 1}, {512, 512, 512, 1}, {1024, 1024, 1024, 1}, {2048, 2048, 2048, 1}};
  if (suite == "skinny")
    return {{4096, 1, 4096, 1},   {11008, 4, 4096, 1}, {4096, 16, 11008, 1},
            {14336, 64, 4096, 1}, {64, 64, 262144, 1}, {4096, 4096, 16, 1}};
  std::smatch match;
  if (!std::regex_match(suite, match,
                        std::regex(R"(([1-9]\d{0,8})x([1-9]\d{0,8})x([1-9]\d{0,8})(?:x([1-9]\d{0,8}))?)")))
    throw std::invalid_argument(suite + " is neither a suite nor a problem size such as 100x200x300");
  return {{std::stoll(match[1]), std::stoll(match[2]), std::stoll(match[3]),
           match[4].matched ? std::stoll(match[4]) : 1}};
}

// Sizes are log-uniform. If `is_aligned`, they are multiples of 8 and the offsets are zero.
std::vector<gemm_case> make_sweep(precision type, const case_options& options, bool is_aligned) {
  sweep_generator generator(options.seed);
  const auto draw_size = [&] {
    const index_t size = generator.draw_size(1, options.is_cpu ? 2048 : 16384);
    return is_aligned ? (size + 7) / 8 * 8 : size;
  };
  const auto draw_offset = [&] { return is_aligned ? 0 : generator.draw_index(64); };
  std::vector<gemm_case> cases;
  while (std::ssize(cases) < options.sweep_size)
    cases.push_back({type, draw_size(), draw_size(), draw_size(), 1, generator.draw_bool(),
                     generator.draw_bool(), draw_offset(), draw_offset(), draw_offset()});
  return cases;
}

}  // namespace

double gemm_case::get_flop_count() const {
  const double flops_per_term = detail::is_complex(type) ? 8 : 2;
  return flops_per_term * static_cast<double>(m * n) * static_cast<double>(k * batch_count);
}

std::string gemm_case::get_name() const {
  return detail::format_text(m, 'x', n, 'x', k, batch_count > 1 ? "x" + std::to_string(batch_count) : "", ' ',
                             transpose_a ? 'T' : 'N', transpose_b ? 'T' : 'N');
}

std::vector<gemm_case> make_gemm_cases(const std::string& suite, precision type,
                                       const case_options& options) {
  if (suite == "sweep" || suite == "aligned-sweep") return make_sweep(type, options, suite != "sweep");
  std::vector<gemm_case> cases;
  for (const auto& [m, n, k, batch_count] : get_suite_sizes(suite, type, options.is_cpu))
    for (const std::string& transposes : options.transposes)
      cases.push_back({type, m, n, k, batch_count, transposes.at(0) == 'T', transposes.at(1) == 'T'});
  return cases;
}

}  // namespace bench
