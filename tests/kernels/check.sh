#!/bin/sh
# Compiles kernels with no device: all as OpenCL C 1.2 without warnings, and NVIDIA's down to machine code
# where ptxas exists. Usage: check.sh WRITE_PROGRAMS
set -eu
script_directory=$(cd "$(dirname "$0")" && pwd)
program_directory=$(mktemp -d)
trap 'rm -r "$program_directory"' EXIT
"$1" "$program_directory"

find "$script_directory/../../include" -name '*.cl' | while read -r file; do
  grep -qF "\"${file##*/kernels/}\"" "$program_directory"/*.cl || { echo "no program includes $file"; exit 1; }
done

# OpenCL C reserves these names, or makes them keywords from 2.0 on. Some compilers accept them and others do not.
reserved='(bool|quad)(2|3|4|8|16)|quad|complex|imaginary|(half|float|double)(2|3|4|8|16)x(2|3|4|8|16)|long +(long|double)'
reserved="$reserved|ulong +long|generic|pipe|uniform|queue_t|ndrange_t|clk_event_t|reserve_id_t|memory_(order|scope)"
if sed 's/"[^"]*"//g; s#//.*##' "$program_directory"/*.cl | grep -wE "$reserved"; then
  echo "these lines of kernels use a reserved name"
  exit 1
fi

ptxas=$(PATH=$PATH:/usr/local/cuda/bin command -v ptxas) || echo "ptxas not found: PTX is not assembled"
# Defines switch parts of a kernel off, which leaves functions and parameters unused and conditions constant.
flags="-x cl -cl-std=CL1.2 -Wall -Wextra -Werror -Wno-unused-function
       -Wno-unused-parameter -Wno-constant-logical-operand -Wno-pass-failed"
for program in "$program_directory"/*.cl; do
  head -n 1 "$program"
  device=$(basename "$program" | cut -d - -f 1)
  # shellcheck disable=SC2086
  case $device in
    sm_*)
      clang-22 $flags -target nvptx64-nvidia-nvcl -march=sm_80 -include "$script_directory/offline_builtins.h" -O1 -S "$program" \
        -o "$program.ptx"
      [ "$device" = sm_90 ] && device=sm_90a
      sed -i "s#//@##; s#exit; //masked##; s/^\.version .*/.version 8.3/; s/^\.target .*/.target $device/" "$program.ptx"
      # The driver allows large static local arrays on every chip, and ptxas only on sm_90a.
      [ "$device" = sm_90a ] || sed -i -E 's/(\.shared .*memory)\[[0-9]+\]/\1[1024]/' "$program.ptx"
      [ -z "$ptxas" ] || "$ptxas" -O1 -arch="$device" "$program.ptx" -o /dev/null
      ;;
    nvidia) clang-22 $flags -target nvptx64-nvidia-nvcl -fsyntax-only "$program" ;;
    # Without fp64, one double literal would fail the build.
    *) grep -q '^#define REAL double' "$program" && fp64_sign=+ || fp64_sign=-
      clang-22 $flags -Xclang -cl-ext="${fp64_sign}cl_khr_fp64" -target spir64 -fsyntax-only "$program" ;;
  esac
done
