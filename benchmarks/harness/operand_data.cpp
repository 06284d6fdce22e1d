#include "operand_data.hpp"

#include <gpublas/detail/core/host_array.hpp>

namespace bench {
namespace {

double draw_value(data_kind kind, precision type, index_t index, std::mt19937_64& engine) {
  const double value = std::uniform_real_distribution<double>(-1, 1)(engine);
  switch (kind) {
    case data_kind::normal: return std::normal_distribution<double>(0, 0.25)(engine);
    case data_kind::positive: return std::fabs(value);
    case data_kind::relu: return std::max(value, 0.0);
    case data_kind::outliers: return engine() % 1000 == 0 ? value : value / 256;
    case data_kind::sparse: return engine() % 1000 == 0 ? value : 0;
    case data_kind::wide: return value * std::exp2(std::uniform_real_distribution<double>(-30, 0)(engine));
    case data_kind::tiny: return value * (detail::is_double(type) ? 1e-154 : 1e-19);
    case data_kind::huge: return value * (detail::is_double(type) ? 1e152 : 1e17);
    case data_kind::inf: return index % 500'000 == 1234 ? INFINITY : value;
    case data_kind::nan: return index % 500'000 == 1234 ? NAN : value;
    default: return value;
  }
}

constexpr index_t prime_period = 1'000'003;  // so that no two rows are equal
// The number of inner vectors after which a sequence with a structure repeats.
constexpr index_t outer_period = 127;

// Element `index` of the input A or B of a GEMM, for a `kind` that depends on the position. `value` is
// uniform.
std::complex<double> apply_position(data_kind kind, std::complex<double> value, bool is_b, index_t ld,
                                    bool is_k_major, index_t index) {
  if (kind == data_kind::decaying) {
    const index_t diagonal = index % (ld + 1);
    return std::exp(-0.1 * static_cast<double>(std::min(diagonal, ld + 1 - diagonal))) *
           std::complex<double>(1, 0.5);
  }
  const bool varies_with_inner_index = (kind == data_kind::k_scaled) == is_k_major;
  const auto exponent =
      static_cast<int>((varies_with_inner_index ? index % ld : index / ld) % outer_period * 17 % 41 - 20);
  return value * std::ldexp(1.0, is_b && kind == data_kind::k_scaled ? -exponent : exponent);
}

}  // namespace

void write_values(backend& target, precision type, buffer_id id, index_t offset,
                  const std::vector<reference_value>& values) {
  detail::host_array array(type, std::ssize(values));
  for (index_t i = 0; i < array.size(); ++i) array.set(i, std::complex<double>(values[i]));
  target.write_buffer(id, offset * detail::get_element_bytes(type), array.bytes.data(),
                      std::ssize(array.bytes));
}

std::vector<reference_value> read_values(backend& target, precision type, buffer_id id, index_t offset,
                                         index_t count) {
  detail::host_array array(type, count);
  target.read_buffer(id, offset * detail::get_element_bytes(type), array.bytes.data(),
                     std::ssize(array.bytes));
  std::vector<reference_value> values(count);
  for (index_t i = 0; i < count; ++i) values[i] = array.get(i);
  return values;
}

operand_data::operand_data(precision type, index_t order, buffer_id near_identity_buffer) : type_(type) {
  std::mt19937_64 engine(1);
  for (const buffer_id id : {a, b}) {
    const bool is_near_identity = order > 0 && (id == b) == (near_identity_buffer == b);
    const index_t period = is_near_identity                         ? outer_period * (order + 1)
                           : near_identity_buffer == d && order > 0 ? 0
                                                                    : prime_period;
    generate_sequence(id, period, [&](index_t i) {
      const std::complex<double> value = draw_element(data_kind::uniform, i, engine);
      return !is_near_identity ? value : i % (order + 1) == 0 ? 1 : value / 4096.0;
    });
  }
}

operand_data::operand_data(const gemm_case& call, data_kind kind) : type_(call.type) {
  std::mt19937_64 engine(1);
  for (const buffer_id id : {a, b}) {
    const bool is_k_major = id == b ? !call.transpose_b : call.transpose_a;
    const index_t ld = is_k_major ? call.k : id == b ? call.n : call.m;
    const index_t period = !depends_on_position(kind)    ? prime_period
                           : kind == data_kind::decaying ? ld + 1
                                                         : outer_period * ld;
    generate_sequence(id, period, [&](index_t i) {
      const std::complex<double> value = draw_element(kind, i, engine);
      return depends_on_position(kind) ? apply_position(kind, value, id == b, ld, is_k_major, i) : value;
    });
  }
}

operand_data::operand_data(const factorization_case& call) : type_(call.type) {
  std::mt19937_64 engine(1);
  const bool is_definite = call.routine == factorization_routine::potrf;
  const index_t entry_size = call.m * call.n;
  const index_t period = !is_definite            ? prime_period
                         : call.batch_count == 1 ? outer_period * (call.n + 1)
                                                 : detail::round_up(prime_period, entry_size);
  // The rest of the matrix has a norm below 2 sqrt(n).
  const double diagonal = 2 + 2.5 * std::sqrt(call.n);
  generate_sequence(a, std::min(period, call.get_element_count()), [&](index_t i) -> std::complex<double> {
    const std::complex<double> value = draw_element(data_kind::uniform, i, engine);
    return is_definite && i % entry_size % (call.n + 1) == 0 ? diagonal + value.real() : value;
  });
}

std::complex<double> operand_data::draw_element(data_kind kind, index_t index,
                                                std::mt19937_64& engine) const {
  return {draw_value(kind, type_, index, engine), draw_value(kind, type_, index, engine)};
}

void operand_data::generate_sequence(buffer_id id, index_t period,
                                     const std::function<std::complex<double>(index_t)>& generate_element) {
  detail::host_array array(type_, period);
  for (index_t i = 0; i < period; ++i) {
    array.set(i, generate_element(i));
    values_[id].push_back(array.get(i));
  }
  bytes_[id] = array.bytes;
}

void operand_data::create_buffer(backend& target, buffer_id id, index_t size, bool should_fill) const {
  target.allocate_buffer(id, size * detail::get_element_bytes(type_));
  if (should_fill) fill_buffer(target, id, size);
}

void operand_data::fill_buffer(backend& target, buffer_id id, index_t size) const {
  const index_t element_bytes = detail::get_element_bytes(type_);
  target.write_buffer(id, 0, bytes_[id == b].data(), std::min(get_period(id), size) * element_bytes);
  for (index_t filled_count = get_period(id); filled_count < size; filled_count *= 2)
    target.copy_prefix(id, id, filled_count * element_bytes,
                       std::min(filled_count, size - filled_count) * element_bytes);
  target.wait_until_idle();
}

}  // namespace bench
