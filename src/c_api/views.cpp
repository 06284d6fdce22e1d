// The functions that fill the C API's structs.
#include <gpublas/c/views.h>

#include <utility>

gpublas_memory gpublas_buffer(gpublas_type type, _cl_mem* buffer, int64_t offset) {
  return {type, buffer, nullptr, nullptr, offset};
}

gpublas_memory gpublas_cuda_pointer(gpublas_type type, const void* pointer) {
  return {type, nullptr, pointer, nullptr, 0};
}

gpublas_memory gpublas_host_result(gpublas_type type, void* pointer) {
  return {type, nullptr, nullptr, pointer, 0};
}

gpublas_vector gpublas_make_vector(gpublas_memory memory, int64_t size, int64_t increment) {
  return {memory, size, increment, false, {}};
}

gpublas_matrix gpublas_col_major(gpublas_memory memory, int64_t rows, int64_t cols, int64_t ld) {
  gpublas_matrix matrix{};
  matrix.memory = memory;
  matrix.rows = rows;
  matrix.cols = cols;
  matrix.ld = ld;
  return matrix;
}

gpublas_matrix gpublas_row_major(gpublas_memory memory, int64_t rows, int64_t cols, int64_t ld) {
  gpublas_matrix matrix = gpublas_col_major(memory, rows, cols, ld);
  matrix.is_row_major = true;
  return matrix;
}

gpublas_coefficient gpublas_complex_number(double real, double imaginary) {
  return {real, imaginary, {}, {}, false, nullptr, 0};
}

gpublas_coefficient gpublas_number(double real) { return gpublas_complex_number(real, 0); }

gpublas_coefficient gpublas_device_scalar(gpublas_memory scalar) {
  return {0, 0, scalar, {}, false, nullptr, 0};
}

gpublas_matrix gpublas_transposed(gpublas_matrix matrix) {
  std::swap(matrix.rows, matrix.cols);
  std::swap(matrix.subdiagonal_count, matrix.superdiagonal_count);
  matrix.is_row_major = !matrix.is_row_major;
  if (matrix.triangle == GPUBLAS_UPPER || matrix.triangle == GPUBLAS_LOWER)
    matrix.triangle = matrix.triangle == GPUBLAS_UPPER ? GPUBLAS_LOWER : GPUBLAS_UPPER;
  return matrix;
}

gpublas_matrix gpublas_adjoint(gpublas_matrix matrix) {
  matrix.is_conjugated = !matrix.is_conjugated;
  return gpublas_transposed(matrix);
}

gpublas_matrix gpublas_triangular(gpublas_matrix matrix, gpublas_triangle stored, gpublas_diagonal diagonal) {
  matrix.structure = GPUBLAS_TRIANGULAR;
  matrix.triangle = stored;
  matrix.diagonal = diagonal;
  return matrix;
}

gpublas_matrix gpublas_symmetric(gpublas_matrix matrix, gpublas_triangle stored) {
  matrix = gpublas_triangular(matrix, stored, GPUBLAS_NON_UNIT);
  matrix.structure = GPUBLAS_SYMMETRIC;
  return matrix;
}

gpublas_matrix gpublas_hermitian(gpublas_matrix matrix, gpublas_triangle stored) {
  matrix = gpublas_symmetric(matrix, stored);
  matrix.structure = GPUBLAS_HERMITIAN;
  return matrix;
}
