// How a program finds an operand's elements: see kernels/common/matrix_access.cl.
#pragma once

namespace gpublas::detail {

enum class access_mode { plain, structured, image, concatenated };

}  // namespace gpublas::detail
