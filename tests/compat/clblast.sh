#!/bin/sh
# Runs Debian's clblast-tests on the drop-in. Usage: clblast.sh LIBRARY REAL-LIBRARY ROUTINE=PASSES...
set -eu
library=$(realpath "$1")
real=$2
shift 2
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

for expected; do
  routine=${expected%=*}
  # The programs take helper functions from the real library.
  GPUBLAS_LOG=1 LD_PRELOAD="$library $real" "clblast_test_x$routine" >"$work/report" 2>"$work/log" ||
    { grep -E 'Error|failed' "$work/report" | head -n 40; exit 1; }
  total() { sed -n "s/.*[ m]\([0-9][0-9]*\) test(s) $1.*/\1/p" "$work/report" | awk '{ sum += $1 } END { print sum + 0 }'; }
  passed=$(total passed) failed=$(total failed) calls=$(grep -c '^gpublas: [a-z0-9]* ' "$work/log")
  echo "$routine: $passed passed, $failed failed and $(total skipped) skipped, in $calls calls to gpublas"
  # Any error status counts as a skip, and some cases are invalid, so only the number of passes tells.
  [ "$passed" -ge "${expected#*=}" ] && [ "$calls" -ge "$passed" ] && [ "$failed" = 0 ] || exit 1
done
