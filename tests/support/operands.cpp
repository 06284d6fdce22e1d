#include "operands.hpp"

#include <algorithm>
#include <cstring>

namespace detail = gpublas::detail;

using gb::storage;
using gb::structure;

namespace test {
namespace {

wide_complex read_element(precision type, const std::vector<char>& bytes, index_t offset) {
  return detail::visit_type(type, [&](auto x) {
    std::memcpy(static_cast<void*>(&x), &bytes[offset * sizeof x], sizeof x);
    return wide_complex(static_cast<gb::scalar_t<decltype(x)>>(x));
  });
}

void write_element(precision type, std::vector<char>& bytes, index_t offset, wide_complex value) {
  detail::visit_type(type, [&](auto x) {
    x = round_to<decltype(x)>(value);
    std::memcpy(&bytes[offset * sizeof x], &x, sizeof x);
  });
}

index_t get_entry_stride(index_t size, const vector_spec& spec) {
  return size * std::abs(spec.increment) + 3;
}

std::vector<index_t> get_element_offsets(index_t size, index_t batch_count, const vector_spec& spec) {
  std::vector<index_t> offsets;
  for (index_t entry = 0; entry < std::max<index_t>(batch_count, 1); ++entry)
    for (index_t i = 0; i < size; ++i)
      offsets.push_back(spec.offset + entry * get_entry_stride(size, spec) +
                        (spec.increment < 0 ? size - 1 - i : i) * std::abs(spec.increment));
  return offsets;
}

}  // namespace

device_array::device_array(const gb::queue& q, precision type, std::vector<index_t> offsets, bool is_output,
                           bool is_conjugated, std::mt19937& random, const value_generator& generator,
                           index_t min_size)
    : type_(type), is_conjugated_(is_conjugated), offsets_(std::move(offsets)) {
  constexpr index_t guard_size = 256;
  const index_t max_offset = offsets_.empty() ? 0 : *std::max_element(offsets_.begin(), offsets_.end());
  input_bytes_.assign((std::max(max_offset, min_size) + guard_size) * detail::get_element_bytes(type),
                      is_output ? '\x5A' : '\xFF');
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (size_t i = 0; i < offsets_.size(); ++i) {
    wide_complex sample{uniform(random), uniform(random)};
    // About two special values in a small array, so that most results stay ordinary.
    if (special_value_scope::active != value_class::ordinary && random() % (offsets_.size() + 3) < 2)
      random() % 2 == 0 || !detail::is_complex(type) ? sample.real(draw_special_value(type, random))
                                                     : sample.imag(draw_special_value(type, random));
    write_element(type, input_bytes_, offsets_[i],
                  generator ? generator(static_cast<index_t>(i)).value_or(sample) : sample);
  }
  for (const index_t offset : offsets_)
    inputs_.push_back(is_conjugated ? std::conj(read_element(type, input_bytes_, offset))
                                    : read_element(type, input_bytes_, offset));
  buffer_ = bc::buffer(q.context(), input_bytes_.size(), CL_MEM_COPY_HOST_PTR, input_bytes_.data());
}

void device_array::restore(const gb::queue& q) const {
  q.command_queue().enqueue_write_buffer(buffer_, 0, input_bytes_.size(), input_bytes_.data());
}

void device_array::download(const gb::queue& q, const bc::event& dependency) {
  result_bytes_.resize(input_bytes_.size());
  q.command_queue().enqueue_read_buffer(
      buffer_, 0, result_bytes_.size(), result_bytes_.data(),
      dependency.get() != nullptr ? bc::wait_list(dependency) : bc::wait_list());
}

wide_complex device_array::get_result(index_t i) const {
  const wide_complex stored = read_element(type_, result_bytes_, offsets_[i]);
  return is_conjugated_ ? std::conj(stored) : stored;
}

bool device_array::are_sentinels_intact() const {
  std::vector<char> without_elements = result_bytes_;
  const int element_bytes = detail::get_element_bytes(type_);
  for (const index_t offset : offsets_)
    std::memcpy(&without_elements[offset * element_bytes], &input_bytes_[offset * element_bytes],
                element_bytes);
  return without_elements == input_bytes_;
}

std::string device_array::compare(const std::vector<reference_value>& expected, tolerance bound) const {
  for (index_t i = 0; i < size(); ++i)
    if (!is_within_bound(get_result(i), expected.at(i), type_, bound))
      return format_text(detail::get_name(type_), " element ", i, " of ", size(), " is ", get_result(i),
                         " instead of ", expected[i].value, ", off by ", get_result(i) - expected[i].value);
  return are_sentinels_intact() ? "" : "a sentinel was overwritten";
}

vector_spec make_random_vector_spec(std::mt19937& random, bool is_output) {
  return {pick_random(random, 1, 1, 1, 1, -1, 3, -2, is_output ? 1 : 0), pick_random(random, 0, 0, 1, 8, 13),
          pick_random(random, false, false, true)};
}

stored_vector::stored_vector(const gb::queue& q, precision type, index_t size, index_t batch_count,
                             const vector_spec& spec, bool is_output, std::mt19937& random)
    : device_array(q, type, get_element_offsets(size, batch_count, spec), is_output, spec.is_conjugated,
                   random, spec.generator),
      length_(size),
      batch_count_(batch_count),
      spec_(spec) {
  for (index_t entry = 0; entry < batch_count; ++entry)
    entry_offsets_.push_back(entry * get_entry_stride(size, spec));
}

test_coefficient::test_coefficient(const gb::queue& q, precision type, wide_complex value,
                                   scalar_source source)
    : value_(detail::is_complex(type) ? value : value.real()), source_(source) {
  const wide_complex divisor = detail::is_complex(type) ? wide_complex(0, -4) : wide_complex(-4);
  const wide_complex scalar_values[] = {value_, -value_, -value_ * divisor, divisor};
  std::mt19937 unused_random(1);
  scalars_ = device_array(q, type, {1, 2, 3, 4}, false, false, unused_random,
                          [&](index_t i) { return scalar_values[i]; });
}

scalar_source pick_scalar_source(std::mt19937& random) {
  return pick_random(random, scalar_source::host, scalar_source::host, scalar_source::device,
                     scalar_source::negated, scalar_source::quotient);
}

wide_complex pick_scalar(std::mt19937& random) {
  return pick_random(random, wide_complex(0), wide_complex(1), wide_complex(-1.25, 0.5),
                     wide_complex(0.5, -2), wide_complex(3));
}

matrix_spec make_random_matrix_spec(std::mt19937& random, index_t rows, index_t cols, bool is_aligned,
                                    structure kind) {
  matrix_spec spec{rows, cols, kind};
  for (bool* flag : {&spec.is_row_major, &spec.is_transposed, &spec.is_conjugated})
    *flag = pick_random(random, false, true);
  spec.batching = pick_random(random, batch_layout::strided, batch_layout::reversed_offsets);
  if (spec.is_transposed) std::swap(spec.m, spec.n);
  spec.triangle = pick_random(random, gb::upper, gb::lower);
  if (kind == structure::triangular) spec.diagonal = pick_random(random, gb::unit, gb::non_unit);
  spec.padding = pick_random(random, 0, is_aligned ? 8 : 3),
  spec.offset = pick_random(random, 0, is_aligned ? 16 : 1);
  return spec;
}

decltype(matrix_spec::generator) make_triangle_generator(index_t order, unsigned seed) {
  return [random = std::mt19937(seed), order](index_t i, index_t j) mutable {
    std::uniform_real_distribution<double> uniform(-1, 1);
    const wide_complex sample{uniform(random), uniform(random)};
    return i == j ? sample + wide_complex(sample.real() < 0 ? -1 : 1) : sample / std::sqrt(4.0L * order);
  };
}

reference_value full_matrix::get_term(index_t i, index_t j) const {
  return reference_value::from_value(i < rows && j < cols ? at(i, j).value.value_or(0) : 0);
}

full_matrix full_matrix::make_transpose(bool conjugate) const {
  full_matrix transpose{cols, rows};
  for (index_t index = 0; index < rows * cols; ++index) {
    element& x = transpose.at(index % cols, index / cols) = elements[index];
    if (conjugate && x.value) x.value = std::conj(*x.value);
  }
  return transpose;
}

reference_value full_matrix::compute_product_element(const full_matrix& right, index_t i, index_t j) const {
  reference_value sum;
  for (index_t k_index = 0; k_index < cols; ++k_index) {
    const element &x = at(i, k_index), &y = right.at(k_index, j);
    if (x.value && y.value)
      sum.add(y.is_real ? *y.value : *x.value, reference_value::from_value(y.is_real ? *x.value : *y.value),
              x.is_real || y.is_real);
  }
  return sum;
}

// A row-major storage scheme is the column-major scheme of the transpose.
stored_matrix::stored_matrix(const gb::queue& q, precision type, matrix_spec spec, bool is_output,
                             std::mt19937& random)
    : type_(type), spec_(std::move(spec)) {
  const bool is_general = spec_.structure == structure::general, is_band = spec_.storage == storage::band;
  const index_t lower_bandwidth = !is_general && spec_.triangle == gb::upper ? 0
                                  : is_band                                  ? spec_.lower_bandwidth
                                                                             : spec_.m;
  const index_t upper_bandwidth = !is_general && spec_.triangle == gb::lower ? 0
                                  : is_band                                  ? spec_.upper_bandwidth
                                                                             : spec_.n;
  const index_t inner_size = spec_.is_row_major ? spec_.n : spec_.m,
                outer_size = spec_.is_row_major ? spec_.m : spec_.n;
  const index_t before_diagonal = spec_.is_row_major ? lower_bandwidth : upper_bandwidth,
                after_diagonal = spec_.is_row_major ? upper_bandwidth : lower_bandwidth;
  const index_t entry_count = std::max<index_t>(spec_.batch_count, 1);
  ld_ = std::max<index_t>((is_band ? lower_bandwidth + upper_bandwidth + 1 : inner_size) + spec_.padding, 1);
  stride_ = spec_.batching == batch_layout::broadcast ? 0 : ld_ * outer_size + spec_.padding;
  for (index_t entry = 0; entry < entry_count; ++entry) entry_offsets_.push_back(entry * stride_);
  if (spec_.batching == batch_layout::reversed_offsets) std::ranges::reverse(entry_offsets_);
  if (spec_.batching == batch_layout::shuffled_offsets) std::ranges::shuffle(entry_offsets_, random);
  std::vector<index_t> offsets;
  for (index_t entry = 0; entry < entry_count; ++entry) {
    index_t packed_offset = 0;
    for (index_t outer = 0; outer < outer_size; ++outer)
      for (index_t inner = std::max<index_t>(outer - before_diagonal, 0);
           inner < std::min(inner_size, outer + after_diagonal + 1); ++inner, ++packed_offset) {
        if (inner == outer && spec_.diagonal == gb::unit) continue;
        const index_t offset_in_entry =
            spec_.storage == storage::packed
                ? packed_offset
                : outer * ld_ + (is_band ? before_diagonal + inner - outer : inner);
        offsets.push_back(spec_.offset + entry_offsets_[entry] + offset_in_entry);
        coordinates.push_back(spec_.is_row_major != spec_.is_transposed ? coordinate{entry, outer, inner}
                                                                        : coordinate{entry, inner, outer});
      }
  }
  const auto generate_value = [&](index_t index) -> std::optional<wide_complex> {
    const auto [entry, i, j] = coordinates[index];
    if (const std::optional<wide_complex> value = spec_.generator ? spec_.generator(i, j) : std::nullopt)
      return spec_.is_conjugated ? std::conj(*value) : *value;
    if (spec_.structure != structure::hermitian || i != j) return {};
    return wide_complex(std::uniform_real_distribution<double>(-1, 1)(random), NAN);
  };
  values = device_array(q, type, offsets, is_output, spec_.is_conjugated, random, generate_value,
                        spec_.diagonal == gb::unit ? spec_.offset + entry_count * stride_ : 0);
}

full_matrix stored_matrix::get_input(index_t entry) const {
  return expand_entry(entry, [&](index_t index) { return values[index]; });
}

full_matrix stored_matrix::get_result(index_t entry) const {
  return expand_entry(entry, [&](index_t index) { return values.get_result(index); });
}

full_matrix stored_matrix::expand_entry(index_t entry,
                                        const std::function<wide_complex(index_t)>& get_value) const {
  const bool is_real = !detail::is_complex(type_), is_hermitian = spec_.structure == structure::hermitian;
  const index_t entry_size = values.size() / std::max<index_t>(spec_.batch_count, 1),
                first_index = spec_.batch_count > 0 ? entry * entry_size : 0;
  full_matrix matrix{spec_.get_row_count(), spec_.get_col_count()};
  for (index_t index = first_index; index < first_index + entry_size; ++index) {
    const index_t i = coordinates[index].i, j = coordinates[index].j;
    const wide_complex value = get_value(index);
    if (spec_.is_symmetric_or_hermitian())
      matrix.at(j, i) = {is_hermitian ? std::conj(value) : value, is_real};
    matrix.at(i, j) = is_hermitian && i == j ? full_matrix::element{value.real(), true}
                                             : full_matrix::element{value, is_real};
  }
  for (index_t i = 0; i < matrix.rows && spec_.diagonal == gb::unit; ++i) matrix.at(i, i) = {1, true};
  return matrix;
}

}  // namespace test
