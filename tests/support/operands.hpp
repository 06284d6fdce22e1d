// Operands with random values on the device, and host copies that share no code with the library's views.
#pragma once

#include <gpublas/scalar.hpp>
#include <gpublas/structure.hpp>
#include <optional>

#include "../reference/error_bounds.hpp"
#include "queues.hpp"

namespace test {

// A value generator for an operand that the routine must not read.
inline constexpr auto generate_nan = [](auto...) { return wide_complex(NAN, NAN); };

// Elements at given offsets in a buffer. The rest of the buffer is NaN in an input, and sentinels in an
// output.
class device_array {
 public:
  // Overrides the random value of the element at an index, unless it returns nullopt.
  using value_generator = std::function<std::optional<wide_complex>(index_t)>;

  device_array() = default;
  // If `is_conjugated`, operator[] and get_result() return the conjugates of the stored values.
  device_array(const gb::queue& q, precision type, std::vector<index_t> offsets, bool is_output,
               bool is_conjugated, std::mt19937& random, const value_generator& generator = nullptr,
               index_t min_size = 0);

  const bc::buffer& get_buffer() const { return buffer_; }
  index_t size() const { return std::ssize(inputs_); }
  wide_complex operator[](index_t i) const { return inputs_[i]; }

  // Writes the initial contents to the device again.
  void restore(const gb::queue& q) const;
  void download(const gb::queue& q, const bc::event& dependency = {});

  // These use the contents that download() read. compare() returns a failure message, or an empty string.
  wide_complex get_result(index_t i) const;
  const std::vector<char>& get_result_bytes() const { return result_bytes_; }
  std::string compare(const std::vector<reference_value>& expected, tolerance bound) const;
  bool are_sentinels_intact() const;

 private:
  precision type_ = precision::float32;
  bool is_conjugated_ = false;
  std::vector<index_t> offsets_;
  std::vector<wide_complex> inputs_;
  std::vector<char> input_bytes_, result_bytes_;
  bc::buffer buffer_;
};

// Where a routine reads a coefficient: a host value, or s, -s or -s / t for device scalars s and t.
enum class scalar_source { host, device, negated, quotient };

scalar_source pick_scalar_source(std::mt19937& random);
// A value that every precision represents exactly. Zero and one are among the choices.
wide_complex pick_scalar(std::mt19937& random);

class test_coefficient {
 public:
  test_coefficient(const gb::queue& q, precision type, wide_complex value,
                   scalar_source source = scalar_source::host);

  wide_complex get_value() const { return value_; }

  // `Stored` is the C++ type of the constructor's `type`.
  template <class Stored>
  gb::coefficient_t<Stored> get() const {
    const auto get_scalar = [&](index_t offset) { return gb::scalar<Stored>(scalars_.get_buffer(), offset); };
    if (source_ == scalar_source::device) return get_scalar(1);
    if (source_ == scalar_source::negated) return -get_scalar(2);
    if (source_ == scalar_source::quotient) return -get_scalar(3) / get_scalar(4);
    return round_to<gb::scalar_t<Stored>>(value_);
  }

 private:
  wide_complex value_;
  scalar_source source_;
  device_array scalars_;
};

struct vector_spec {
  index_t increment = 1, offset = 0;
  bool is_conjugated = false;
  device_array::value_generator generator = nullptr;
};

vector_spec make_random_vector_spec(std::mt19937& random, bool is_output);

// A batch of `batch_count` vectors of `size` elements, or a single vector if `batch_count` is 0.
class stored_vector : public device_array {
 public:
  stored_vector(const gb::queue& q, precision type, index_t size, index_t batch_count,
                const vector_spec& spec, bool is_output, std::mt19937& random);

  // A batch with an even count is described by offsets, and one with an odd count by a stride.
  template <class T>
  gb::vector_view<T> make_view() const {
    auto view = gb::vector<T>(get_buffer(), length_, spec_.increment, spec_.offset);
    if (batch_count_ > 0)
      view =
          batch_count_ % 2 == 0
              ? gb::batch(view, entry_offsets_)
              : gb::batch(view, batch_count_, entry_offsets_.back() / std::max<index_t>(batch_count_ - 1, 1));
    return spec_.is_conjugated ? gb::conjugated(view) : view;
  }

 private:
  index_t length_, batch_count_;
  vector_spec spec_;
  std::vector<index_t> entry_offsets_;
};

// A broadcast batch has a stride of 0.
enum class batch_layout { strided, broadcast, reversed_offsets, shuffled_offsets };

// A matrix, or a batch, in any of the BLAS storage schemes.
struct matrix_spec {
  index_t m = 0, n = 0;  // of the stored matrix, before gb::transposed
  gb::structure structure = gb::structure::general;
  gb::storage storage = gb::storage::dense;
  gb::triangle triangle = gb::lower;
  gb::diagonal diagonal = gb::non_unit;
  index_t lower_bandwidth = 0, upper_bandwidth = 0;  // of band storage
  bool is_row_major = false;
  bool is_transposed = false,
       is_conjugated = false;  // whether gb::transposed or gb::conjugated makes the view
  index_t padding = 0, offset = 0;
  index_t batch_count = 0;  // 0 for a single matrix
  batch_layout batching = batch_layout::strided;
  // Overrides the random value of the view's element (i, j), unless it returns nullopt.
  std::function<std::optional<wide_complex>(index_t i, index_t j)> generator = nullptr;

  index_t get_row_count() const { return is_transposed ? n : m; }
  index_t get_col_count() const { return is_transposed ? m : n; }
  bool is_symmetric_or_hermitian() const {
    return structure == gb::structure::symmetric || structure == gb::structure::hermitian;
  }
};

// A dense matrix in a random layout, whose view is `rows` x `cols`.
matrix_spec make_random_matrix_spec(std::mt19937& random, index_t rows, index_t cols, bool is_aligned,
                                    gb::structure kind = gb::structure::general);

// Values for a triangular matrix, with which the solution of a system does not overflow.
decltype(matrix_spec::generator) make_triangle_generator(index_t order, unsigned seed);

// Every element of a view, in row-major order. A structural zero has no value.
struct full_matrix {
  struct element {
    std::optional<wide_complex> value;
    bool is_real = false;  // it contributes no imaginary terms to a product
  };

  index_t rows, cols;
  std::vector<element> elements = std::vector<element>(rows * cols);

  element& at(index_t i, index_t j) { return elements[i * cols + j]; }
  const element& at(index_t i, index_t j) const { return elements[i * cols + j]; }
  // Element (i, j) as a term of a sum. It is zero outside the matrix and for a structural zero.
  reference_value get_term(index_t i, index_t j) const;
  full_matrix make_transpose(bool conjugate) const;
  // Element (i, j) of the product of this matrix and `right`.
  reference_value compute_product_element(const full_matrix& right, index_t i, index_t j) const;
};

class stored_matrix {
 public:
  // The batch entry of a stored element, and its row and column in the view.
  struct coordinate {
    index_t entry, i, j;
  };

  // The imaginary parts of a Hermitian diagonal are NaN, unless `spec.generator` overrides them.
  stored_matrix(const gb::queue& q, precision type, matrix_spec spec, bool is_output, std::mt19937& random);

  template <class T>
  gb::matrix_view<T> make_view() const {
    auto view = spec_.is_row_major
                    ? gb::row_major<T>(values.get_buffer(), spec_.m, spec_.n, ld_, spec_.offset)
                    : gb::col_major<T>(values.get_buffer(), spec_.m, spec_.n, ld_, spec_.offset);
    if (spec_.structure == gb::structure::symmetric) view = gb::symmetric(view, spec_.triangle);
    if (spec_.structure == gb::structure::hermitian) view = gb::hermitian(view, spec_.triangle);
    if (spec_.structure == gb::structure::triangular)
      view = gb::triangular(view, spec_.triangle, spec_.diagonal);
    if (spec_.storage == gb::storage::packed) view = gb::packed(view);
    if (spec_.storage == gb::storage::band && spec_.structure == gb::structure::general)
      view = gb::banded(view, spec_.lower_bandwidth, spec_.upper_bandwidth);
    if (spec_.storage == gb::storage::band && spec_.structure != gb::structure::general)
      view = gb::banded(view, spec_.triangle == gb::lower ? spec_.lower_bandwidth : spec_.upper_bandwidth);
    const bool has_offsets =
        spec_.batching == batch_layout::reversed_offsets || spec_.batching == batch_layout::shuffled_offsets;
    if (spec_.batch_count > 0)
      view = has_offsets ? gb::batch(view, entry_offsets_) : gb::batch(view, spec_.batch_count, stride_);
    if (spec_.is_transposed) view = gb::transposed(view);
    return spec_.is_conjugated ? gb::conjugated(view) : view;
  }

  // An entry before the call, and after values.download(). A single matrix ignores `entry`.
  full_matrix get_input(index_t entry = 0) const;
  full_matrix get_result(index_t entry = 0) const;

  // The expected value of each stored element. make_entry_reference(entry) returns a function of (i, j).
  template <class Factory>
  std::vector<reference_value> compute_expected(Factory&& make_entry_reference) const {
    std::vector<reference_value> expected;
    std::function<reference_value(index_t, index_t)> compute_element;
    for (size_t index = 0; index < coordinates.size(); ++index) {
      const auto [entry, i, j] = coordinates[index];
      if (index == 0 || entry != coordinates[index - 1].entry) compute_element = make_entry_reference(entry);
      expected.push_back(compute_element(i, j));
    }
    return expected;
  }

  device_array values;
  std::vector<coordinate> coordinates;  // of each of `values`

 private:
  full_matrix expand_entry(index_t entry, const std::function<wide_complex(index_t)>& get_value) const;

  precision type_;
  matrix_spec spec_;
  index_t ld_, stride_;
  std::vector<index_t> entry_offsets_;
};

}  // namespace test
