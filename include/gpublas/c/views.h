// The operands of the C API. They are plain values that keep nothing alive, and routines validate them.
// Sizes, offsets and strides count elements.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "queue.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gpublas_type {
  GPUBLAS_NO_TYPE,  // so a view that was only zeroed is rejected
  GPUBLAS_HALF,
  GPUBLAS_BFLOAT16,
  GPUBLAS_FLOAT,
  GPUBLAS_DOUBLE,
  GPUBLAS_COMPLEX_FLOAT,
  GPUBLAS_COMPLEX_DOUBLE,
  GPUBLAS_INDEX  // int64_t
} gpublas_type;

typedef enum gpublas_triangle { GPUBLAS_BOTH_TRIANGLES, GPUBLAS_UPPER, GPUBLAS_LOWER } gpublas_triangle;
typedef enum gpublas_diagonal { GPUBLAS_NON_UNIT, GPUBLAS_UNIT } gpublas_diagonal;
typedef enum gpublas_storage { GPUBLAS_DENSE, GPUBLAS_BAND, GPUBLAS_PACKED } gpublas_storage;
typedef enum gpublas_structure {
  GPUBLAS_GENERAL,
  GPUBLAS_TRIANGULAR,
  GPUBLAS_SYMMETRIC,
  GPUBLAS_HERMITIAN
} gpublas_structure;

// Elements from `offset` on. Exactly one of the three addresses is set. As a scalar, it is its first element.
typedef struct gpublas_memory {
  gpublas_type type;
  struct _cl_mem* buffer;
  const void* cuda_pointer;
  void* host_pointer;  // only for a result, for which the call then waits
  int64_t offset;
} gpublas_memory;

// If `is_batch` is set, entry e starts e * stride past the view's offset, or offsets[e] if that host array is
// not NULL.
typedef struct gpublas_batch {
  bool is_batch;
  int64_t count, stride;
  const int64_t* offsets;
} gpublas_batch;

// The memory's offset is the lowest address, so a negative increment starts at the far end.
typedef struct gpublas_vector {
  gpublas_memory memory;
  int64_t size, increment;
  bool is_conjugated;
  gpublas_batch batch;
} gpublas_vector;

// A band or packed matrix has the sizes of the whole matrix. A band has the `ld` of its BLAS band array.
typedef struct gpublas_matrix {
  gpublas_memory memory;
  int64_t rows, cols, ld;
  bool is_row_major, is_conjugated;
  gpublas_structure structure;
  gpublas_triangle triangle;  // the stored one, with a structure or packed storage
  gpublas_diagonal diagonal;  // of a triangular matrix
  gpublas_storage storage;
  int64_t subdiagonal_count, superdiagonal_count;  // of a band
  gpublas_batch batch;
} gpublas_matrix;

// Alpha or beta. It is the first of these that is set:
//   - the device scalar `numerator`, over `denominator` if that is set, and negated if `is_negated`
//   - the host array `per_entry`, with `entry_count` values. They have the routine's precision, or float for
//     the 16-bit types, and are real where the coefficient must be.
//   - the number real + i imaginary
typedef struct gpublas_coefficient {
  double real, imaginary;
  gpublas_memory numerator, denominator;
  bool is_negated;
  const void* per_entry;
  int64_t entry_count;
} gpublas_coefficient;

// These return a struct whose other members are zero.

gpublas_memory gpublas_buffer(gpublas_type type, struct _cl_mem* buffer, int64_t offset);
gpublas_memory gpublas_cuda_pointer(gpublas_type type, const void* pointer);
gpublas_memory gpublas_host_result(gpublas_type type, void* pointer);

gpublas_vector gpublas_make_vector(gpublas_memory memory, int64_t size, int64_t increment);
gpublas_matrix gpublas_row_major(gpublas_memory memory, int64_t rows, int64_t cols, int64_t ld);
gpublas_matrix gpublas_col_major(gpublas_memory memory, int64_t rows, int64_t cols, int64_t ld);

gpublas_coefficient gpublas_number(double real);
gpublas_coefficient gpublas_complex_number(double real, double imaginary);
gpublas_coefficient gpublas_device_scalar(gpublas_memory scalar);

// These return a changed copy of `matrix`, as their C++ namesakes do.

gpublas_matrix gpublas_transposed(gpublas_matrix matrix);
gpublas_matrix gpublas_adjoint(gpublas_matrix matrix);
gpublas_matrix gpublas_symmetric(gpublas_matrix matrix, gpublas_triangle stored);
gpublas_matrix gpublas_hermitian(gpublas_matrix matrix, gpublas_triangle stored);
gpublas_matrix gpublas_triangular(gpublas_matrix matrix, gpublas_triangle stored, gpublas_diagonal diagonal);

#ifdef __cplusplus
}
#endif
