#!/bin/sh
# Debian's NumPy on the BLAS drop-in, or pyclblast on the CLBlast one. Usage: python.sh numpy|pyclblast LIBRARY
set -eu
library=$(realpath "$2")
script_directory=$(dirname "$0")
if [ "$1" = numpy ]; then
  log=$(GPUBLAS_LOG=1 GPUBLAS_OFFLOAD=all LD_PRELOAD=$library /usr/bin/python3 "$script_directory/numpy_products.py" 2>&1) || { echo "$log"; exit 1; }
  for call in sgemm zgemm dsyrk; do echo "$log" | grep "blas: $call .* ran on the device"; done
  log=$(GPUBLAS_LOG=1 GPUBLAS_OFFLOAD=lapack LD_PRELOAD=$library /usr/bin/python3 "$script_directory/numpy_linalg.py" 2>&1) || { echo "$log"; exit 1; }
  for call in dgesv zgesv dpotrf zpotrf dgetrf dgeqrf; do echo "$log" | grep -m 1 "blas: $call .* ran on the device"; done
  # Python loads its BLAS privately, and by default small calls must find it there.
  for script in numpy_products.py numpy_linalg.py; do
    log=$(GPUBLAS_LOG=1 LD_PRELOAD=$library /usr/bin/python3 "$script_directory/$script" 2>&1) || { echo "$log"; exit 1; }
    if echo "$log" | grep 'gpublas: .*[mn]='; then exit 1; fi
  done
  exit
fi

environment=$(dirname "$library")/pyclblast
if ! "$environment/bin/python" -c 'import pyclblast' 2>/dev/null; then
  /usr/bin/python3 -m venv --system-site-packages "$environment"
  "$environment/bin/pip" install -q --no-deps --no-build-isolation pyclblast==1.3.1
fi
log=$(GPUBLAS_LOG=1 LD_LIBRARY_PATH=$(dirname "$library") "$environment/bin/python" "$script_directory/pyclblast_gemm.py" 2>&1) || { echo "$log"; exit 1; }
echo "$log" | grep 'gpublas: gemm float'
