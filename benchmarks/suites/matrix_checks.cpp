// The reference values of level 3, Cholesky, matrix copies and convolutions.
#include "checks.hpp"
#include "samples.hpp"

namespace bench {
namespace {

using enum matrix_routine;
constexpr int sample_count = 6;

class matrix_check {
 public:
  matrix_check(const matrix_case& call, const operand_data& data)
      : call_(call),
        data_(data),
        square_data_(call.type, call.has_random_triangle() ? 0
                                : call.is_in_place()       ? call.n
                                                           : 1) {}

  double operator()(backend& target) const {
    if (call_.is_in_place()) {
      square_data_.fill_buffer(target, d, call_.get_square_stride() * call_.batch_count);
      data_.fill_buffer(target, c, get_output_size() * call_.batch_count);
    }
    if (call_.is_any_of({potrf, trsm, potrs})) {
      target.run_case(call_);
      return call_.routine == potrf ? compute_factorization_residual(target) : compute_solve_residual(target);
    }
    std::vector<output_sample> samples;
    for (const index_t index : choose_sample_indices(get_output_size() * call_.batch_count, sample_count)) {
      samples.push_back(call_.is_convolution()
                            ? compute_convolution_sample(index)
                            : compute_sample(index % call_.get_row_count(), index / call_.get_row_count()));
      if (!call_.is_in_place()) write_values(target, call_.type, c, samples.back().index, {output_sentinel});
    }
    target.run_case(call_);
    return compute_max_error(target, call_.type, samples);
  }

 private:
  // In elements per batch entry.
  index_t get_output_size() const {
    switch (call_.routine) {
      case im2col: return call_.get_tap_count() * call_.get_window_count();
      case col2im: return call_.n * call_.get_pixel_count();
      case convgemm: return call_.n * call_.get_window_count();
      default: return call_.get_row_count() * call_.get_column_count();
    }
  }

  bool is_stored(index_t i, index_t j) const { return call_.is_upper ? i <= j : i >= j; }

  reference_value get_symmetric_element(const operand_data& source, buffer_id id, bool is_hermitian,
                                        index_t i, index_t j) const {
    const reference_value x = source.get_value(id, is_stored(i, j) ? i + j * call_.n : j + i * call_.n);
    return !is_hermitian ? x : i == j ? x.real() : is_stored(i, j) ? x : std::conj(x);
  }

  reference_value get_triangular_element(index_t i, index_t j, index_t entry = 0) const {
    if (call_.is_transposed) std::swap(i, j);
    return is_stored(i, j) ? square_data_.get_value(d, entry * call_.get_square_stride() + j * call_.n + i)
                           : 0;
  }

  // Element (i, j) of op(A) or op(B), which are n x other_extent.
  reference_value get_input_element(buffer_id id, index_t i, index_t j) const {
    const reference_value x =
        data_.get_value(id, call_.is_transposed ? j + i * call_.other_extent : i + j * call_.n);
    return call_.is_transposed && call_.is_hermitian() ? std::conj(x) : x;
  }

  void add_copy_terms(output_sample& sample, index_t i, index_t j) const {
    if (call_.routine == pad && (i == call_.n - 1 || j == call_.other_extent - 1)) return;
    sample.add_term(1, call_.routine == convert ? get_symmetric_element(data_, a, false, i, j)
                                                : get_input_element(a, i, j));
    if (call_.routine == geam) sample.add_term(1, data_.get_value(b, sample.index));
  }

  void add_rank_update_terms(output_sample& sample, index_t i, index_t j) const {
    const bool is_rank_2k = call_.is_any_of({syr2k, her2k});
    for (index_t k = 0; k < call_.other_extent; ++k) {
      const auto get_right_factor = [&](buffer_id id) {
        return call_.is_hermitian() ? std::conj(get_input_element(id, j, k)) : get_input_element(id, j, k);
      };
      sample.add_term(get_input_element(a, i, k),
                      get_right_factor(is_rank_2k || call_.routine == gemmt ? b : a));
      if (is_rank_2k) sample.add_term(get_input_element(b, i, k), get_right_factor(a));
    }
  }

  // For symm, hemm and trmm.
  void add_product_terms(output_sample& sample, index_t i, index_t j) const {
    const index_t ld = call_.get_row_count();
    for (index_t k = 0; k < call_.n; ++k) {
      const index_t row = call_.is_right_side ? k : i, column = call_.is_right_side ? j : k;
      sample.add_term(
          call_.is_in_place() ? get_triangular_element(row, column)
                              : get_symmetric_element(data_, a, call_.is_hermitian(), row, column),
          data_.get_value(call_.is_in_place() ? c : b, call_.is_right_side ? i + k * ld : k + j * ld));
    }
  }

  // Output element (i, j), or (j, i) if a rank update stores only that one.
  output_sample compute_sample(index_t i, index_t j) const {
    if (call_.is_rank_update() && !is_stored(i, j)) std::swap(i, j);
    output_sample sample{c, i + j * call_.get_row_count()};
    if (call_.is_data_movement()) {
      add_copy_terms(sample, i, j);
    } else if (call_.is_rank_update()) {
      add_rank_update_terms(sample, i, j);
    } else {
      add_product_terms(sample, i, j);
    }
    return sample;
  }

  // The index within an image of the pixel under `tap` of window `window_index`, or -1 in the padding.
  index_t get_pixel_index(index_t tap, index_t window_index) const {
    const index_t output_width = call_.get_window().output().width, image_width = call_.other_extent;
    const index_t y = window_index / output_width * call_.window_stride + tap / 3 % 3 - 1;
    const index_t x = window_index % output_width * call_.window_stride + tap % 3 - 1;
    return std::min(x, y) < 0 || std::max(x, y) >= image_width
               ? -1
               : (tap / 9 * image_width + y) * image_width + x;
  }

  // `output_index` counts output elements across the batch.
  output_sample compute_convolution_sample(index_t output_index) const {
    const index_t entry = output_index / get_output_size(), index = output_index % get_output_size();
    const index_t tap_count = call_.get_tap_count(), window_count = call_.get_window_count(),
                  pixel_count = call_.get_pixel_count();
    const auto get_tap_value = [&](index_t tap) {
      const index_t pixel = get_pixel_index(tap, index % window_count);
      return pixel < 0 ? 0 : data_.get_value(b, entry * call_.n * pixel_count + pixel);
    };
    output_sample sample{c, output_index};
    if (call_.routine == im2col) {
      sample.add_term(1, get_tap_value(index / window_count));
    } else if (call_.routine == convgemm) {
      for (index_t tap = 0; tap < tap_count; ++tap)
        sample.add_term(data_.get_value(a, index / window_count * tap_count + tap), get_tap_value(tap));
    } else {
      const index_t channel = index / pixel_count;
      for (index_t i = channel * 9 * window_count; i < (channel + 1) * 9 * window_count; ++i)
        if (get_pixel_index(i / window_count, i % window_count) == index)
          sample.add_term(1, data_.get_value(b, entry * tap_count * window_count + i));
    }
    return sample;
  }

  std::vector<reference_value> read_vector(backend& target, buffer_id id, index_t offset, index_t stride,
                                           index_t length) const {
    if (stride == 1) return read_values(target, call_.type, id, offset, length);
    std::vector<reference_value> values(length);
    for (index_t i = 0; i < length; ++i)
      values[i] = read_values(target, call_.type, id, offset + i * stride, 1)[0];
    return values;
  }

  // Of the last right-hand side of the last batch entry.
  double compute_solve_residual(backend& target) const {
    const index_t n = call_.n, entry = call_.batch_count - 1,
                  stride = call_.is_right_side ? call_.get_row_count() : 1;
    const index_t offset =
        entry * n * call_.other_extent + (call_.other_extent - 1) * (call_.is_right_side ? 1 : n);
    std::vector<reference_value> x = read_vector(target, c, offset, stride, n);
    if (call_.routine == potrs)
      for (index_t i = 0; i < n; ++i) {  // x = L^H x
        reference_value sum = 0;
        for (index_t k = i; k < n; ++k) sum += std::conj(get_triangular_element(k, i)) * x[k];
        x[i] = sum;
      }
    double max_error = 0;
    for (const index_t i : choose_sample_indices(n, sample_count)) {
      output_sample sample{c, 0};
      for (index_t k = 0; k < n; ++k)
        sample.add_term(
            call_.is_right_side ? get_triangular_element(k, i, entry) : get_triangular_element(i, k, entry),
            x[k]);
      max_error =
          std::max(max_error, sample.compute_error(data_.get_value(c, offset + i * stride), call_.type));
    }
    return max_error;
  }

  // Of L L^H at two elements of the last row. The diagonal one depends on all other elements.
  double compute_factorization_residual(backend& target) const {
    const index_t last_index = call_.n - 1;
    const auto read_factor_row = [&](index_t i) {
      std::vector<reference_value> row =
          read_vector(target, d, call_.is_upper ? i * call_.n : i, call_.is_upper ? 1 : call_.n, i + 1);
      for (reference_value& x : row) x = call_.is_upper ? std::conj(x) : x;
      return row;
    };
    const std::vector<reference_value> last_row = read_factor_row(last_index);
    double max_error = 0;
    for (const index_t j : {last_index / 8, last_index}) {
      const std::vector<reference_value> row = j == last_index ? last_row : read_factor_row(j);
      output_sample sample{d, 0};
      for (index_t k = 0; k <= j; ++k) sample.add_term(last_row[k], std::conj(row[k]));
      max_error = std::max(
          max_error,
          sample.compute_error(get_symmetric_element(square_data_, d, true, last_index, j), call_.type));
    }
    return max_error;
  }

  const matrix_case& call_;
  const operand_data& data_;
  operand_data square_data_;  // buffer d
};

}  // namespace

result_check make_check(const matrix_case& call, const operand_data& data) {
  return matrix_check(call, data);
}

}  // namespace bench
