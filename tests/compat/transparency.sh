#!/bin/sh
# A program must have the same standard output and exit status with the drop-in as without it.
# Usage: [EXPECTED_LOG=REGEX] transparency.sh DROP-IN HOST-BLAS MODES PROGRAM [ARGUMENT...]
# HOST-BLAS is preloaded unless it is empty. MODES lists values of GPUBLAS_OFFLOAD, and `device` for `auto` with
# GPUBLAS_DEVICE set. With the drop-in, standard error must match EXPECTED_LOG.
set -eu
drop_in=$(realpath "$1")
host=$2
modes=$3
shift 3
for library in $host; do
  [ -f "$library" ] || { echo "skipping the host BLAS: $library is not installed"; exit 77; }
done
work_directory=$(mktemp -d)
trap 'rm -r "$work_directory"' EXIT
unset GPUBLAS_OFFLOAD GPUBLAS_DEVICE

# Usage: run_program OUTPUT-NAME [VARIABLE=VALUE...] PROGRAM [ARGUMENT...]
run_program() {
  output=$work_directory/$1
  shift
  status=0
  timeout -s KILL 300 env "$@" >"$output" 2>"$work_directory/log" || status=$?
  echo "exit status $status" >>"$output"
}

run_program expected LD_PRELOAD="$host" "$@"
cat "$work_directory/expected" "$work_directory/log"
case $status in
  77) echo "skipping $2: this machine cannot run it"; exit 77 ;;
  99 | 126 | 127 | 137) echo "$* does not work without the drop-in"; exit 1 ;;
esac
[ "$(wc -l <"$work_directory/expected")" -gt 1 ]

for mode in $modes; do
  [ "$mode" = device ] && setting=GPUBLAS_DEVICE=0 || setting=GPUBLAS_OFFLOAD=$mode
  run_program actual LD_PRELOAD="$drop_in $host" GPUBLAS_LOG=1 "$setting" "$@"
  if ! diff "$work_directory/expected" "$work_directory/actual" ||
    { [ -n "${EXPECTED_LOG:-}" ] && ! grep -qE "$EXPECTED_LOG" "$work_directory/log"; }; then
    echo "failed with $setting, and this standard error:"
    tail -n 20 "$work_directory/log"
    exit 1
  fi
done
