#!/bin/sh
# Runs Netlib's BLAS and CBLAS test programs with every call on the device.
# Usage: netlib.sh LIBRARY PROGRAM..., such as xblat2d or xzcblat3. NETLIB_DIR holds them, if Debian's package does not.
set -eu
library=$(realpath "$1")
shift
program_directory=${NETLIB_DIR:-$(dirname "$(dpkg -L libblas-test | grep '/xblat1s$')")}
work_directory=$(mktemp -d)
trap 'rm -r "$work_directory"' EXIT
cd "$work_directory"

for program; do
  level=$(echo "$program" | tr -cd 123)
  # They exit with 0 even when they fail. Each routine has a line for its errors, and one for each layout.
  case $program in
    xblat1[sd]) input=/dev/null expected_count=13 ;;
    *1*) input=/dev/null expected_count=10 ;;
    xblat*) input=$program_directory/${program#xblat?}blat$level.in lines_per_routine=2 ;;
    *) input=$program_directory/$(echo "$program" | cut -c 2)in$level lines_per_routine=3 ;;
  esac
  [ "$level" = 1 ] || expected_count=$((lines_per_routine * $(grep -c ' T PUT F FOR NO TEST' "$input")))
  mkdir "$program"
  (cd "$program" && GPUBLAS_OFFLOAD=all LD_PRELOAD=$library LD_DEBUG=bindings LD_DEBUG_OUTPUT=../bindings \
    "$program_directory/$program" <"$input" >output 2>&1) || echo "FATAL: exit status $?" >>"$program/output"
  cat "$program"/* >report
  pass_count=$(grep -cE -- '- PASS -|PASSED THE' report || true)
  grep -hF "file $program_directory/$program " bindings.* | grep -E "symbol .(cblas_\w+|i?[sdcz][a-z0-9]+_)'" >routines || true
  bound_count=$(grep -cF "to $library " routines || true)
  echo "$program: $pass_count of $expected_count checks passed, and $bound_count of $(wc -l <routines) routines were bound to the drop-in"
  # The drop-in prints a warning only if it fell back to the host.
  if [ "$pass_count" != "$expected_count" ] || [ "$bound_count" = 0 ] || grep -qvF "to $library " routines ||
    grep -qE 'FAIL|FATAL|SUSPECT|ABANDONED|NOT DETECTED|\*\*\*\*\*|^gpublas:' report; then
    head -n 60 report
    exit 1
  fi
done
