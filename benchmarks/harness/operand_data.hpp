// Fills every backend's buffers with the same pseudorandom values, and reads and writes single elements.
#pragma once

#include <complex>
#include <functional>
#include <random>

#include "../backends/backend.hpp"
#include "data_kind.hpp"

namespace bench {

using reference_value = std::complex<long double>;

// `offset` and `count` are in elements of `type`.
void write_values(backend& target, precision type, buffer_id id, index_t offset,
                  const std::vector<reference_value>& values);
std::vector<reference_value> read_values(backend& target, precision type, buffer_id id, index_t offset,
                                         index_t count);

// Two periodic random sequences: one for buffer b, and one for buffers a, c and d.
class operand_data {
 public:
  // If `order` is positive, the sequence of `near_identity_buffer` is a near-identity matrix of that order:
  // it has ones on the diagonal and magnitudes of about 2^-12 elsewhere. If that buffer is d, b has no
  // sequence.
  explicit operand_data(precision type, index_t order = 0, buffer_id near_identity_buffer = d);
  // The inputs of a GEMM. Only the type of `call` matters, unless `kind` depends on the position.
  operand_data(const gemm_case& call, data_kind kind);
  // The input of a factorization, for buffer a: uniform values, with a diagonal that makes potrf's definite.
  explicit operand_data(const factorization_case& call);

  // `size` is in elements.
  void create_buffer(backend& target, buffer_id id, index_t size, bool should_fill) const;
  void fill_buffer(backend& target, buffer_id id, index_t size) const;

  index_t get_period(buffer_id id) const { return std::ssize(values_[id == b]); }
  reference_value get_value(buffer_id id, index_t index) const {
    return values_[id == b][index % get_period(id)];
  }

 private:
  std::complex<double> draw_element(data_kind kind, index_t index, std::mt19937_64& engine) const;
  void generate_sequence(buffer_id id, index_t period,
                         const std::function<std::complex<double>(index_t)>& generate_element);

  precision type_;
  std::vector<unsigned char> bytes_[2];
  std::vector<std::complex<double>> values_[2];
};

}  // namespace bench
