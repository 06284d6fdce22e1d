#!/bin/sh
# Checks the harness's results and output. Usage: harness_test.sh SAMPLE_CASES_PROGRAM
set -eu
program=$(realpath "$1")
work_directory=$(mktemp -d)
trap 'rm -r "$work_directory"' EXIT
cd "$work_directory"

# Usage: check_run EXPECTED_STATUS EXPECTED_LAST_LINE ARGUMENT...
check_run() {
  expected_status=$1 expected_line=$2
  shift 2
  status=0
  "$program" "$@" >output 2>&1 || status=$?
  cat output
  [ "$status" = "$expected_status" ]
  tail -n 1 output | grep -qx "$expected_line"
}

for job_count in 0 1 3; do
  check_run 1 '1 passed, 4 failed, 1 skipped' --jobs "$job_count" --test-suite=outcomes
  grep -q '^skipped .* outcomes/skip in a function$' output
  grep -q 'reason: the feature is missing' output
  grep -q 'made no assertion' output
done
check_run 0 '1 passed, 0 failed, 1 skipped' --jobs=2 '--test-case=pass,skip*'
check_run 0 '1 passed, 0 failed, 0 skipped' --test-suite=outcomes --first=2 --last=2
check_run 2 '.*: no test case matches the filters' --test-case=missing
check_run 2 '.*: --jobs needs a non-negative integer, not "2x"' --jobs 2x
check_run 2 '.*: --jobs needs a non-negative integer, not ""' --jobs
"$program" --list-test-suites | grep -qx crashes

check_run 1 '1 passed, 3 failed, 0 skipped' --test-suite=crashes
grep -A 2 'crashes/signal' output | grep -A 1 'output before the signal' | grep -q 'terminated by signal 9'
grep -q 'exited with status 0 during the case' output
grep -q 'exited with status 3 after crashes/failure at exit' output

mkfifo fifo
check_run 0 '2 passed, 0 failed, 0 skipped' --jobs 2 --test-suite=concurrency
for name in writer reader; do
  grep -A 2 "concurrency/$name" output | grep -A 1 "$name line 1" | grep -q "$name line 2"
done

check_run 0 '5 passed, 0 failed, 0 skipped' --test-suite=schedule
[ "$(sed -n '1,5s#.*schedule/##p' output | paste -sd ,)" = 'long,ordinary,isolated,after isolated,exclusive' ]
[ "$(grep -A 5 '^Slowest cases:' output | grep -c ' s  schedule/')" = 5 ]
