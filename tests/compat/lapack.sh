#!/bin/sh
# Runs LAPACK's linear equation tests on the drop-in. Usage: lapack.sh LIBRARY s|d|c|z level3|lapack AUDITOR
# The third argument is GPUBLAS_OFFLOAD. With lapack, the tests of LU, Cholesky, QR and least squares run on LAPACK's
# own input. With level3, all tests run on a reduced one.
set -eu
library=$(realpath "$1")
precision=$2
mode=$3
auditor=$(realpath "$4")
program_directory=$(dirname "$(dpkg -L liblapack-test | grep '/xlintsts$')")
work_directory=$(mktemp -d)
trap 'rm -r "$work_directory"' EXIT
cd "$work_directory"

# Three sizes, one count of right-hand sides and one block size, where the full input makes 20 million BLAS calls.
awk -v mode="$mode" 'mode == "lapack" { if (NR <= 16 || /^.(GE|PO|QR|LS) /) print; next }
  NR == 2 || NR == 4 { $0 = 3 } NR == 3 || NR == 5 { $0 = "0 5 21" } NR == 6 || NR == 8 || NR == 11 { $0 = 1 }
  NR == 7 { $0 = 3 } NR == 9 { $0 = 8 } NR == 10 { $0 = 2 } NR == 12 { $0 = 50 } { print }' "$program_directory/${precision}test.in" >input
# Netlib's LAPACK, since OpenBLAS's own does not call the BLAS by name. And Netlib's levels 1 and 2, since the
# xLATRS3 test fails on OpenBLAS alone.
GPUBLAS_OFFLOAD=$mode GPUBLAS_LOG=1 LD_PRELOAD="$library $auditor" LD_LIBRARY_PATH=$program_directory:$program_directory/../blas \
  "$program_directory/xlintst$precision" <input 2>&1 >report | grep -E '^(gpublas: blas|auditor):' >log

pass_count=$(grep -c 'passed the threshold' report)
echo "$pass_count groups passed, with $(grep -c 'ran on the device' log) calls on the device"
if grep -m 20 -iE 'fail|\*\*\*|the host' report log; then exit 1; fi
for routine in getrf getrs gesv potrf potrs posv geqrf gels; do
  printf '%s: ' "$precision$routine"
  grep -c "blas: $precision$routine .* ran on the device" log
done
grep 'End of tests' report
[ "$mode" = lapack ] && expected_count=6 || expected_count=44
[ "$pass_count" -ge "$expected_count" ]
