// The reference values of levels 1 and 2.
#include <optional>

#include "checks.hpp"
#include "samples.hpp"

namespace bench {
namespace {

using enum vector_routine;
constexpr int sample_count = 8;
constexpr long double alpha = case_alpha, beta = case_beta, cosine = case_cosine, sine = case_sine;

double check_elementwise(backend& target, const vector_case& call, const operand_data& data) {
  std::vector<output_sample> samples;
  if (call.routine == rotm) write_values(target, call.type, d, 0, {-1, cosine, -sine, sine, cosine});
  for (const index_t i : choose_sample_indices(call.n * call.batch_count, sample_count)) {
    const reference_value x = data.get_value(a, call.offset + i), y = data.get_value(a, i + 7);
    const reference_value second = data.get_value(a, call.get_second_offset() + i);
    write_values(target, call.type, c, call.get_y_offset() + i, {y});
    write_values(target, call.type, c, call.get_second_offset() + i, {second});
    output_sample& sample = samples.emplace_back(c, call.get_y_offset() + i);
    if (call.is_any_of({copy, swap})) sample.add_term(1, call.routine == copy ? x : second);
    if (call.is_any_of({fill, axpy, axpby})) sample.add_term(alpha, call.routine == fill ? 1 : x);
    if (call.routine == hadamard) sample.add_term(alpha * x, second);
    if (call.is_any_of({scal, axpy})) sample.add_term(call.routine == scal ? -1 : 1, y);
    if (call.is_any_of({axpby, hadamard})) sample.add_term(beta, y);
    if (call.is_any_of({rot, rotm})) {
      sample.add_term(cosine, y);
      sample.add_term(-sine, second);
    }
  }
  target.run_case(call);
  return compute_max_error(target, call.type, samples);
}

// rotg maps (3, 4) to 5, and rotmg with unit scale factors maps it to 4 (1 + 9 / 16).
double check_rotation(backend& target, const vector_case& call) {
  write_values(target, call.type, d, 0, {3, 4, 1, 1});
  target.run_case(call);
  return compute_max_error(target, call.type, {{d, 0, call.routine == rotg ? 5 : 6.25L, 5}});
}

long double compute_abs1(reference_value x) { return std::fabs(x.real()) + std::fabs(x.imag()); }

// The data is periodic, so its first period contains the extremum.
double check_index_reduction(backend& target, const vector_case& call, const operand_data& data) {
  const auto get_key = [&](index_t i) {
    const reference_value x = data.get_value(a, call.offset + i);
    return (call.is_any_of({iamax, iamin}) ? compute_abs1(x) : x.real()) *
           (call.is_any_of({iamax, imax}) ? 1 : -1);
  };
  long double max_key = get_key(0);
  for (index_t i = 1; i < std::min(call.n, data.get_period(a)); ++i) max_key = std::max(max_key, get_key(i));
  write_values(target, precision::complex128, d, 0, {0});  // a backend may write only 32 bits
  target.run_case(call);
  index_t actual = -1;
  target.read_buffer(d, 0, &actual, sizeof actual);
  actual -= target.get_index_base();
  const bool is_correct =
      actual >= 0 && actual < call.n && std::fabs(get_key(actual) - max_key) <= 1e-7 * std::fabs(max_key);
  return is_correct ? 0 : INFINITY;
}

// The data is periodic, so each term of the first period is weighted by its repetition count.
double check_sum_reduction(backend& target, const vector_case& call, const operand_data& data) {
  const index_t period = data.get_period(a);
  output_sample sample{d, 0};
  for (index_t i = 0; i < std::min(call.n, period); ++i) {
    const reference_value x = data.get_value(a, call.offset + i);
    const index_t repetition_count = (call.n - i + period - 1) / period;
    const auto weight = static_cast<long double>(repetition_count);
    if (call.routine < nrm2)
      sample.add_term(weight * (call.routine == dot ? std::conj(x) : x),
                      data.get_value(a, call.get_second_offset() + i));
    if (call.routine == nrm2) sample.add_term(weight * std::conj(x), x);
    if (call.routine == asum) sample.add_term(weight, compute_abs1(x));
    if (call.routine == sum) sample.add_term(weight, x);
  }
  if (call.routine == nrm2) sample.expected = sample.scale = std::sqrt(sample.scale);
  // A real result of a complex routine is read as complex, with this zero as its imaginary part.
  write_values(target, precision::complex128, d, 0, {0});
  target.run_case(call);
  const precision result_type =
      call.routine == dsdot ? precision::float64 : detail::get_accumulator_type(call.type);
  return sample.compute_error(read_values(target, result_type, d, 0, 1)[0], call.type);
}

index_t get_effective_bandwidth(const vector_case& call) {
  return call.is_banded() ? call.bandwidth : call.get_max_extent();
}

// The buffer index of element (i, j) of the stored matrix, if that element is stored.
std::optional<index_t> find_storage_index(const vector_case& call, index_t i, index_t j) {
  const bool is_general = !call.is_symmetric() && !call.is_triangular();
  const index_t lower_bandwidth = call.is_upper() ? 0 : get_effective_bandwidth(call);
  const index_t upper_bandwidth = is_general || call.is_upper() ? get_effective_bandwidth(call) : 0;
  if (i - j > lower_bandwidth || j - i > upper_bandwidth) return {};
  if (call.is_packed())
    return call.offset + i + (call.is_upper() ? j * (j + 1) / 2 : j * call.n - j * (j + 1) / 2);
  return call.offset + j * call.get_ld() + (call.is_banded() ? upper_bandwidth + i - j : i);
}

// Element `index` of op(A) x, counted across the batch. `get_x` returns an element of x.
output_sample compute_product_sample(const vector_case& call, const operand_data& data, index_t index,
                                     const std::function<reference_value(index_t)>& get_x) {
  const index_t entry = index / call.get_output_length(), i = index % call.get_output_length();
  const index_t bandwidth = get_effective_bandwidth(call);
  output_sample sample{d, index};
  for (index_t j = std::max<index_t>(i - bandwidth, 0);
       j < std::min(call.get_input_length(), i + bandwidth + 1); ++j) {
    const bool is_transposed = call.is_symmetric() ? !find_storage_index(call, i, j) : call.is_transposed;
    const std::optional<index_t> storage_index =
        is_transposed ? find_storage_index(call, j, i) : find_storage_index(call, i, j);
    if (!storage_index) continue;
    reference_value element =
        data.get_value(get_matrix_buffer(call), *storage_index + entry * call.n * call.n);
    if (call.is_symmetric()) element = i == j ? element.real() : is_transposed ? std::conj(element) : element;
    sample.add_term(i == j && call.has_unit_diagonal() ? 1 : element, get_x(entry * call.n + j));
  }
  return sample;
}

double check_product(backend& target, const vector_case& call, const operand_data& data) {
  data.fill_buffer(target, d, call.get_input_length() * call.batch_count);
  target.run_case(call);
  std::vector<output_sample> samples;
  for (const index_t i : choose_sample_indices(call.get_output_length() * call.batch_count, sample_count)) {
    samples.push_back(compute_product_sample(call, data, i, [&](index_t j) { return data.get_value(d, j); }));
    if (!call.is_triangular()) samples.back().index += call.get_second_offset();
  }
  return compute_max_error(target, call.type, samples);
}

// Returns the maximum residual.
double check_solve(backend& target, const vector_case& call, const operand_data& data) {
  data.fill_buffer(target, d, call.n);
  target.run_case(call);
  const std::vector<reference_value> solution = read_values(target, call.type, d, 0, call.n);
  double max_error = 0;
  for (const index_t i : choose_sample_indices(call.n, sample_count)) {
    const output_sample sample =
        compute_product_sample(call, data, i, [&](index_t j) { return solution[j]; });
    max_error = std::max(max_error, sample.compute_error(data.get_value(d, i), call.type));
  }
  return max_error;
}

double check_rank_update(backend& target, const vector_case& call, const operand_data& data) {
  data.fill_buffer(target, d, call.get_second_offset() + call.get_column_count());
  const index_t y_offset = call.is_any_of({syr, spr}) ? 0 : call.get_second_offset();
  std::vector<output_sample> samples;
  for (const index_t index : choose_sample_indices(call.n * call.get_column_count(), 2 * sample_count)) {
    const index_t i = index % call.n, j = index / call.n;
    const std::optional<index_t> storage_index = find_storage_index(call, i, j);
    if (!storage_index) continue;
    write_values(target, call.type, c, *storage_index, {0.5});
    output_sample& sample = samples.emplace_back(c, *storage_index, 0.5, 0.5);
    sample.add_term(alpha * data.get_value(d, i), std::conj(data.get_value(d, y_offset + j)));
    if (call.is_any_of({syr2, spr2}))
      sample.add_term(alpha * data.get_value(d, y_offset + i), std::conj(data.get_value(d, j)));
  }
  target.run_case(call);
  return compute_max_error(target, call.type, samples);
}

// Buffer d holds p, r, x and A p, then the scalars. Starting from r.r = 1, the new r is r - A p / (p.A p).
double check_cg_iteration(backend& target, const vector_case& call, const operand_data& data) {
  data.fill_buffer(target, d, 4 * call.n);
  write_values(target, detail::get_accumulator_type(call.type), d,
               (detail::is_16_bit(call.type) ? 2 : 4) * call.n, {1, 1, 1});
  target.reset_cg_state();
  target.run_case(call);
  std::vector<output_sample> products(call.n), samples;
  output_sample curvature{d, 0};
  long double curvature_scale = 0;
  for (index_t i = 0; i < call.n; ++i) {
    products[i] = compute_product_sample(call, data, i, [&](index_t j) { return data.get_value(d, j); });
    curvature.add_term(std::conj(data.get_value(d, i)), products[i].expected);
    curvature_scale += std::abs(data.get_value(d, i)) * products[i].scale;
  }
  for (const index_t i : choose_sample_indices(call.n, sample_count)) {
    output_sample& sample = samples.emplace_back(d, call.n + i);
    sample.add_term(1, data.get_value(d, call.n + i));
    sample.add_term(-1.0L / curvature.expected, products[i].expected);
    sample.scale += std::abs(products[i].expected) * curvature_scale / std::norm(curvature.expected) /
                    std::sqrt(static_cast<long double>(call.n));
  }
  return compute_max_error(target, call.type, samples);
}

}  // namespace

result_check make_check(const vector_case& call, const operand_data& data) {
  return [&call, &data](backend& target) {
    if (call.routine == cg) return check_cg_iteration(target, call, data);
    if (call.is_any_of({rotg, rotmg})) return check_rotation(target, call);
    if (call.is_any_of({iamax, iamin, imax, imin})) return check_index_reduction(target, call, data);
    if (call.is_reduction()) return check_sum_reduction(target, call, data);
    if (call.is_level1()) return check_elementwise(target, call, data);
    if (call.is_rank_update()) return check_rank_update(target, call, data);
    if (call.is_any_of({trsv, tbsv, tpsv})) return check_solve(target, call, data);
    return check_product(target, call, data);
  };
}

}  // namespace bench
