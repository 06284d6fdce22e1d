// The addresses of the elements of a matrix, or of a batch of matrices, in a buffer.
#pragma once

#include <memory>
#include <vector>

#include "precision.hpp"

namespace gpublas {

enum class triangle { both, upper, lower };
inline constexpr triangle upper = triangle::upper;
inline constexpr triangle lower = triangle::lower;

enum class diagonal { non_unit, unit };
inline constexpr diagonal non_unit = diagonal::non_unit;
inline constexpr diagonal unit = diagonal::unit;

// The side of a product on which its square matrix is.
enum class side { left, right };
inline constexpr side left = side::left;
inline constexpr side right = side::right;

enum class structure { general, triangular, symmetric, hermitian };
enum class storage { dense, band, packed };

// Element (i, j) is at
//   offset + i row_stride + j col_stride + row_stride_increment i (i + 1) / 2 + col_stride_increment j (j +
//   1) / 2,
// and is stored if i - j <= lower_bandwidth and j - i <= upper_bandwidth. A vector has one column.
struct layout {
  static constexpr index_t unbounded = index_t{1} << 40;

  index_t rows = 0, cols = 0;
  index_t row_stride = 1, col_stride = 1;
  index_t offset = 0;
  bool conjugate = false;
  bool is_row_major = false;  // which stride is the leading dimension, even if both are 1
  index_t lower_bandwidth = unbounded, upper_bandwidth = unbounded;
  int row_stride_increment = 0, col_stride_increment = 0;
  gpublas::storage storage = storage::dense;
  gpublas::structure structure = structure::general;
  gpublas::triangle triangle = triangle::both;
  gpublas::diagonal diagonal = non_unit;

  bool is_plain() const { return storage == storage::dense && structure == structure::general; }
  bool is_symmetric_or_hermitian() const {
    return structure == structure::symmetric || structure == structure::hermitian;
  }
};

// Entry e is e * stride, or (*offsets)[e], past the layout's offset.
struct batching {
  bool batched = false;
  index_t count = 1, stride = 0;
  std::shared_ptr<const std::vector<index_t>> offsets;

  index_t get_entry_offset(index_t entry) const {
    return offsets ? (*offsets)[detail::to_size(entry)] : entry * stride;
  }
};

}  // namespace gpublas
