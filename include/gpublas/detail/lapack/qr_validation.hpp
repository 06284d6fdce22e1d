// The checks that the QR routines share.
#pragma once

#include "lu_operands.hpp"

namespace gpublas::detail {

// Checks the type, structure and shape of a matrix by the rules of LU, and not yet its memory.
inline void validate_qr_matrix(const operand_validator& validator, const char* name,
                               const untyped_view& matrix, bool allows_batch = false) {
  if (matrix.batch.batched && !allows_batch)
    validator.reject(errc::invalid_argument, name, " must not be a batch");
  validate_lu_matrix(validator, name, matrix, matrix.batch.count);
}

// Checks that `tau` is one vector, and that `a` has a reflector for each of its elements.
inline void validate_reflector_count(const operand_validator& validator, const untyped_view& a,
                                     const untyped_view& tau) {
  if (tau.batch.batched) validator.reject(errc::invalid_argument, "tau must not be a batch");
  validator.check_vector("tau", tau, tau.layout.rows, 1);
  if (tau.layout.rows > std::min(a.layout.rows, a.layout.cols))
    validator.reject(errc::shape_mismatch, "tau has ", tau.layout.rows, " elements and A is ", a.layout.rows,
                     " x ", a.layout.cols, ", so it holds fewer reflectors");
}

}  // namespace gpublas::detail
