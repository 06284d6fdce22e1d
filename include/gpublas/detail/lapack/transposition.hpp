// The choice between a factored matrix, its transpose and its adjoint. A view cannot express it, because the
// transpose of a factorization's storage is not the storage of the transpose's factorization.
#pragma once

namespace gpublas {

enum class transposition { none, transpose, adjoint };

}  // namespace gpublas
