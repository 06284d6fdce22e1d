#!/bin/sh
# Tests the gpublas command through its command line. Usage: tool.sh GPUBLAS
set -eu
work_directory=$(mktemp -d)
trap 'rm -r "$work_directory"' EXIT
export GPUBLAS_TUNING="$work_directory/config/tuning.txt" GPUBLAS_CACHE_DIR="$work_directory/cache"
tool=$1

# Usage: check_error EXPECTED_MESSAGE ARGUMENT...
check_error() {
  expected_message=$1
  shift
  if "$tool" "$@" 2>"$work_directory/error"; then exit 1; fi
  grep -F -- "$expected_message" "$work_directory/error"
}

"$tool" --help | grep 'tune \[ROUTINE'
"$tool" tune --help | grep -e --seconds
"$tool" --version | grep '^gpublas [0-9]'
check_error 'a command is required'
check_error 'not expected: tun' tun
check_error 'not expected: --speed' check --speed
check_error 'not expected: all' cache all
check_error '"5x5" is not a shape' tune --shape 5x5
check_error '"single" is not a precision' check --precision float,single
check_error '"fast" is not accurate, plain, tf32 or native_double' --math fast check
check_error '--seconds = 1m' tune --seconds 1m
check_error 'no routine "gem"' tune --shape 8x8x8 --shape 9x9x9 --precision HALF,float gemm gem
check_error 'matches none of these devices' check --device 'no such thing'
"$tool" devices | grep 'the default'
"$tool" check | grep ' passed, 0 failed'
"$tool" cache | grep 'programs  [1-9]'
"$tool" cache clear | grep 'programs  0'
export GPUBLAS_CACHE_DIR=off

# Two concurrent tuners each replace a slow entry. One of them is interrupted.
slow_parameters='tile_m=1 tile_n=32 tile_k=4 item_m=1 item_n=1 slices=1 stages=1 pack=0 parts=1 finish=0'
mkdir "$work_directory/config"
cat >"$GPUBLAS_TUNING" <<END
gpublas tuning 1
device $("$tool" devices | sed -n 's/^[0-9]*: \(.*\) (the default)$/\1/p')
gemm-portable float 256x256x256 NN accurate $slow_parameters
gemm-portable float 320x256x256 NN accurate $slow_parameters
gemm-portable float 9x9x9 NN accurate $slow_parameters
END
"$tool" tune gemm --shape 256x256x256 --seconds 1000 >"$work_directory/tuner_output" 2>"$work_directory/progress" &
tuner_pid=$!
"$tool" tune --shape 320x256x256 --seconds 8 | grep 'gemm float 320x256x256 NN'
until grep -q tried "$work_directory/progress"; do kill -0 $tuner_pid && sleep 1; done
kill -TERM $tuner_pid
kill -TERM $tuner_pid
wait $tuner_pid
grep 'Interrupted' "$work_directory/tuner_output"
[ "$(grep -cF "$slow_parameters" "$GPUBLAS_TUNING")" = 1 ]

echo 'map float group' >>"$GPUBLAS_TUNING"
check_error 'tuning.txt, line' check
