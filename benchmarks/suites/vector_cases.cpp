#include "vector_cases.hpp"

#include <regex>

namespace bench {
namespace {

using enum vector_routine;
constexpr int blas_routine_count = static_cast<int>(cg);

bool is_defined_for_type(const vector_case& call) {
  if (call.is_any_of({dsdot, sdsdot})) return call.type == precision::float32;
  if (call.routine == dotu) return detail::is_complex(call.type);
  return !detail::is_complex(call.type) || !call.is_any_of({rotm, rotmg, imax, imin});
}

// Operands several times larger than any cache, both aligned and misaligned.
void add_large_cases(std::vector<vector_case>& cases, vector_case call, bool is_cpu) {
  const index_t element_count = (index_t{is_cpu ? 256 : 1024} << 20) / detail::get_element_bytes(call.type);
  if (call.is_any_of({rotg, rotmg})) return;
  for (const index_t offset : {0, 1})
    for (const bool is_transposed : {false, true}) {
      if (is_transposed && (call.is_level1() || call.routine == ger)) continue;
      call.is_transposed = is_transposed;
      call.offset = offset;
      call.bandwidth = call.is_banded() ? (offset == 0 ? 63 : 4) : 0;
      call.n = call.is_level1()   ? element_count / 2
               : call.is_banded() ? element_count / 512
                                  : static_cast<index_t>(std::sqrt(element_count)) / 64 * 64;
      if (call.is_any_of({trsv, tpsv})) call.n = near_identity_order;
      if (call.routine == tbsv) call.n = 4 * near_identity_order;
      call.n -= offset;
      cases.push_back(call);
    }
  if (call.routine == axpy) cases.push_back({axpy, call.type, 100, 0, 0, element_count / 400});
  if (call.routine == gemv)
    for (const bool is_transposed : {false, true})
      cases.push_back({gemv, call.type, 128, 0, 0, element_count / 65536, is_transposed});
}

// Cycles through the routines. gemv and ger have two sizes, so each cycle has 6 and 2 extra cases of them.
std::vector<vector_case> make_sweep(precision type, const case_options& options) {
  const index_t element_count = (index_t{options.is_cpu ? 128 : 512} << 20) / detail::get_element_bytes(type);
  const auto max_order = static_cast<index_t>(std::sqrt(element_count));
  sweep_generator generator(options.seed);
  std::vector<vector_case> cases;
  for (int i = 0; std::ssize(cases) < options.sweep_size; i = (i + 1) % (blas_routine_count + 8)) {
    vector_case call{i < blas_routine_count       ? static_cast<vector_routine>(i)
                     : i < blas_routine_count + 6 ? gemv
                                                  : ger,
                     type, 0};
    if (!is_defined_for_type(call) || call.is_any_of({rotg, rotmg})) continue;
    call.offset = generator.draw_index(2);
    call.is_transposed = !call.is_level1() && call.routine != ger && generator.draw_bool();
    call.bandwidth = call.is_banded() ? generator.draw_size(1, 256) : 0;
    call.n = call.is_level1()       ? generator.draw_size(1024, element_count / 2)
             : call.routine == tbsv ? generator.draw_size(1024, 4 * near_identity_order)
             : call.is_banded()     ? generator.draw_size(1024, element_count / 512)
             : call.is_triangular() ? generator.draw_size(64, std::min(max_order, near_identity_order))
                                    : generator.draw_size(64, max_order);
    if (call.is_any_of({gemv, ger})) {
      const index_t area = generator.draw_size(1 << 16, element_count);
      call.n = generator.draw_size(4, area / 4);
      call.rectangle_width = area / call.n;
    }
    cases.push_back(call);
  }
  return cases;
}

}  // namespace

double vector_case::get_byte_count() const {
  const auto length = static_cast<double>(n), column_count = static_cast<double>(get_column_count());
  const auto bytes_per_position = static_cast<double>(batch_count * detail::get_element_bytes(type));
  if (is_level1()) {
    if (is_any_of({hadamard, swap, rot, rotm})) return 4 * length * bytes_per_position;
    if (is_any_of({axpy, axpby})) return 3 * length * bytes_per_position;
    return (routine == fill || routine >= nrm2 ? 1 : 2) * length * bytes_per_position;
  }
  const double stored_count = is_banded()                         ? length * static_cast<double>(get_ld())
                              : is_symmetric() || is_triangular() ? length * (length + 1) / 2
                                                                  : length * column_count;
  return (stored_count * (is_rank_update() ? 2 : 1) + length + column_count) * bytes_per_position;
}

std::string vector_case::get_name() const {
  std::string name = detail::format_text(get_routine_name(), ' ', n);
  if (rectangle_width > 0) name += " by " + std::to_string(rectangle_width);
  if (batch_count > 1) name += "x" + std::to_string(batch_count);
  if (is_banded()) name += " band " + std::to_string(bandwidth);
  if (is_transposed) name += is_symmetric() ? " U" : " T";
  return offset > 0 ? name + " odd" : name;
}

std::vector<vector_case> make_vector_cases(const std::string& suite, precision type,
                                           const case_options& options) {
  if (suite == "vector-sweep") return make_sweep(type, options);
  if (suite == "cg") return {{cg, type, 2048}};
  std::vector<vector_case> cases;
  if (std::smatch match; std::regex_match(suite, match, std::regex(R"(gemv=([1-9]\d{0,8})x([1-9]\d{0,8}))")))
    for (const bool is_transposed : {false, true})
      for (const index_t offset : {0, 1})
        cases.push_back(
            {gemv, type, std::stoll(match[1]), 0, offset, 1, is_transposed, std::stoll(match[2])});
  for (int i = 0; i < blas_routine_count; ++i) {
    const vector_case call{static_cast<vector_routine>(i), type, 1024, 4};
    if (!is_defined_for_type(call)) continue;
    if (suite == "small") cases.push_back(call);
    if (suite == (call.is_level1() ? "level1" : "level2")) add_large_cases(cases, call, options.is_cpu);
  }
  return cases;
}

}  // namespace bench
