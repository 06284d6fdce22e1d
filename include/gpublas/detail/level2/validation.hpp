// The operand checks that the routines of level 2 share.
#pragma once

#include "../runtime/validation.hpp"
#include "calls.hpp"

namespace gpublas::detail {

inline void check_level2_matrix(const operand_validator& validator, const matrix_requirements& required,
                                const untyped_view& a, index_t entry_count) {
  if (required.structure) validator.require_structure("A", a, *required.structure);
  if (required.storage && a.layout.storage != *required.storage)
    validator.reject(errc::invalid_argument, "A must be a ",
                     required.storage == storage::band ? "banded" : "packed", " view");
  validator.check_matrix("A", a, entry_count);
}

inline void validate_triangular_vector_call(operand_validator& validator,
                                            const triangular_vector_call& call) {
  if (call.a.batch.batched || call.x.batch.batched)
    validator.reject(errc::invalid_argument, "A and x must not be batches");
  check_level2_matrix(validator, {structure::triangular, call.required_storage}, call.a, 1);
  validator.check_vector("x", call.x, call.a.layout.rows, 1, "a column of A");
  validator.check_output("x", call.x, access::read_write);
  validator.check_input("A", call.a);
}

}  // namespace gpublas::detail
