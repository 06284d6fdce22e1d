// The parts of the module gpublas._core.
#pragma once

#include <nanobind/nanobind.h>

namespace gpublas::python {

void bind_matmul(nanobind::module_& module);
void bind_routines(nanobind::module_& module);

}  // namespace gpublas::python
