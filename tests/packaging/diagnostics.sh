#!/bin/sh
# Each common mistake must give exactly one error, which says what to write instead, with g++ and clang++.
set -eu
script_directory=$(cd "$(dirname "$0")" && pwd)
work_directory=$(mktemp -d)
trap 'rm -r "$work_directory"' EXIT
cd "$work_directory"
cat "$script_directory/samples.hpp" - >operands.hpp <<'END'
extern const bc::vector<float> constants;
extern bc::vector<double> doubles;
END
sed -i '/#pragma once/d' operands.hpp
flags="-std=c++17 -DCL_TARGET_OPENCL_VERSION=300 -DGPUBLAS_SEPARATE_COMPILATION -I $script_directory/../../include"

# Usage: check_error MESSAGE STATEMENT
check_error() {
  echo "void call() { $2; }" >call.cpp
  # shellcheck disable=SC2086
  $compiler $flags -include operands.hpp -fsyntax-only call.cpp 2>&1 | grep '^[^ ]* error: ' >errors || true
  if [ "$(wc -l <errors)" != 1 ] || ! grep -q "$1" errors; then
    echo "$compiler: expected one error with \"$1\" for: $2" && cat errors && exit 1
  fi
}

for compiler in g++ clang++-22; do
  rm -f operands.hpp.gch
  # shellcheck disable=SC2086
  $compiler $flags -x c++-header operands.hpp -o operands.hpp.gch
  check_error 'copy host data' 'gb::gemm(q, 1, gb::row_major(alphas, m, k), B, 0, C)'
  check_error 'copy host data' 'float values[3]; gb::scal(q, 2, gb::vector(values, 3))'
  check_error "name the buffer's element type" 'gb::gemm(q, 1, gb::col_major(a, m, k), B, 0, C)'
  check_error 'pass a view' 'gb::axpy(q, 2, data, y).wait()'
  check_error 'pass a view' 'float norm = gb::nrm2(q, data)'
  check_error 'precisions differ' 'gb::gemm(q, 1, A, B, 0, gb::row_major(doubles, m, n))'
  check_error 'precisions differ' 'gb::gemm(q, 1, A, gb::matrix_view<double>{}, 0, gb::matrix_view<double>{})'
  check_error 'precisions differ' 'gb::matrix_view<gb::half> H; gb::gemm(q, 1, H, H, 0, gb::matrix_view<gb::bfloat16>{})'
  check_error 'precisions differ' 'gb::axpy(q, 2, gb::vector(doubles), y)'
  check_error 'precisions differ' 'gb::scal(q, gb::scalar(doubles), y)'
  # A view of a const container is no output, and neither is anything derived from it.
  check_error 'no matching function' 'gb::copy(q, x, gb::vector(constants))'
  check_error 'no matching function' 'gb::gemm(q, 1, A, B, 0, gb::transposed(gb::row_major(constants, n, n).block(0, 0, m, m)))'
  check_error 'no matching function' 'gb::nrm2(q, x, gb::scalar(constants))'
  check_error 'no matching function' 'gb::potrf(q, gb::symmetric(gb::col_major(constants, n, n), gb::lower))'
done
