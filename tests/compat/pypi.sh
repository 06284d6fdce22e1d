#!/bin/sh
# PyPI's NumPy and SciPy on the BLAS drop-in. `quick` runs a subset of NumPy's own tests, and `full` all of those for
# matmul, dot and linalg. Usage: pypi.sh LIBRARY quick|full
set -eu
library=$(realpath "$1")
script_directory=$(realpath "$(dirname "$0")")
environment=$(dirname "$library")/pypi
[ -x "$environment/bin/pip" ] || python3 -m venv "$environment"
"$environment/bin/pip" install -q --disable-pip-version-check --no-compile --upgrade numpy scipy pytest hypothesis
cd "$environment"

# Usage: run_python MODE ARGUMENT...
run_python() {
  mode=$1
  shift
  GPUBLAS_LOG=1 GPUBLAS_OFFLOAD=$mode LD_PRELOAD=$library bin/python "$@" 2>log || { tail -n 40 log; exit 1; }
}
require_offloaded() {
  for routine; do
    grep -m 1 "blas: $routine .* ran on the device" log || { echo "$routine did not run on the device"; exit 1; }
  done
}

# Small calls must reach the OpenBLAS that each wheel loads privately.
for script in numpy_products.py numpy_linalg.py scipy_routines.py; do
  run_python auto "$script_directory/$script"
  if grep 'gpublas: .*[mn]=' log; then exit 1; fi
done

run_python level3 "$script_directory/scipy_routines.py"
require_offloaded 'dgemm m=50 n=3' dgetrf dgetrs

if [ "$2" = full ]; then
  products='matmul or dot' linalg='test_'
else
  products='(TestMatmul and not TestMatmulOperator and not TestMatmulInplace) or test_dot_2args or test_dot_3args'
  linalg='(TestCholesky and float64) or (TestSolve and (test_types or test_1_d) and not complex)'
fi
run_numpy_tests() { run_python level3 -m pytest -q --capture=sys -p no:cacheprovider --pyargs "$@"; }
run_numpy_tests numpy._core.tests.test_multiarray -k "$products"
require_offloaded dgemm dsyrk
run_numpy_tests numpy.linalg -k "$linalg"
require_offloaded dgesv dpotrf
