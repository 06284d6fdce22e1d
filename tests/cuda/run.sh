#!/bin/sh
# Tests `gpublas run`, on the mock driver and the mock cuBLAS. Usage: run.sh GPUBLAS CUBLAS_TEST DROP_IN
set -eu
tool=$1
program=$2
output=$(mktemp)
trap 'rm "$output"' EXIT

# Usage: check_exit_status EXPECTED_STATUS ARGUMENT...
check_exit_status() {
  expected_status=$1
  shift
  "$tool" run "$@" >"$output" 2>&1 && status=0 || status=$?
  [ "$status" = "$expected_status" ] || { cat "$output" && false; }
}

# The drop-in brings no library that could replace one of the program's, or that a container may lack.
readelf -d "$3" >"$output"
if grep NEEDED "$output" | grep -vE 'lib(c|m|dl|gcc_s|pthread)\.so|ld-linux'; then exit 1; fi

check_exit_status 2 --report
grep -q 'a program is required' "$output"
check_exit_status 2 --verbose true
check_exit_status 127 no-such-program
grep -q 'cannot run no-such-program' "$output"
check_exit_status 7 sh -c 'exit 7'
check_exit_status 0 printf '[%s]' --report --help 'two words' ''
[ "$(cat "$output")" = '[--report][--help][two words][]' ]
LD_PRELOAD=libm.so.6 check_exit_status 0 printenv LD_PRELOAD
grep -q '^libm.so.6:/.*/libgpublas_cublas.so' "$output"
check_exit_status 0 --report -- true
grep -q 'made no call to cuBLAS' "$output"

check_exit_status 0 --report "$program" --jobs 0 '--test-case=a large product runs*'
grep -qE '^ +1 +2\.1  cublasSgemm_v2 +accelerated$' "$output"
grep -qE '^ +1 +2\.1  cublasLtMatmul +accelerated$' "$output"
grep -qE '^ +1 +0\.0  cublasSgemm_v2 +forwarded: too small to gain$' "$output"
# The case fails, since nothing is accelerated.
GPUBLAS_OFFLOAD=none check_exit_status 1 --report "$program" --jobs 0 '--test-case=a large product runs*'
grep -qE '^ +2 .* forwarded: GPUBLAS_OFFLOAD=none$' "$output"
