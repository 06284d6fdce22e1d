// Converts the C API's structs to the operands of the C++ routines.
#pragma once

#include <gpublas/c/routines.h>

#include <gpublas/scalar.hpp>
#include <gpublas/window.hpp>

#include "status.hpp"

namespace gpublas::c_api {

// For error messages.
struct operand_name {
  const char *routine, *parameter;
};

inline constexpr data_type index_type = data_type::int64;

data_type get_type(operand_name name, const gpublas_memory& memory);
const char* get_type_name(data_type type);

detail::untyped_scalar make_scalar(operand_name name, const gpublas_memory& memory);
detail::untyped_view make_view(operand_name name, const gpublas_vector& vector);
detail::untyped_view make_view(operand_name name, const gpublas_matrix& matrix);
window make_window(const gpublas_window& geometry);

// `scalar_type` is float, double or a complex type.
detail::untyped_coefficient make_coefficient(operand_name name, const gpublas_coefficient& source,
                                             data_type scalar_type);

// Converts to the coefficient of whichever type a routine's parameter has.
struct coefficient_source {
  operand_name name;
  const gpublas_coefficient* source;

  template <class Scalar>
  operator coefficient<Scalar>() const {
    coefficient<Scalar> result = 0;
    static_cast<detail::untyped_coefficient&>(result) = make_coefficient(name, *source, precision_of<Scalar>);
    return result;
  }
};

}  // namespace gpublas::c_api
