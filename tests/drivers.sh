#!/bin/sh
# Runs a command on another OpenCL driver, which it installs under build/ if necessary.
# Usage: drivers.sh oclgrind|pocl7|intel COMMAND... Exits with 77 if the driver is unavailable.
set -eu
driver=$1
shift
unset GPUBLAS_DEVICE
skip_test() {
  echo "skipping $driver: $1"
  exit 77
}

case $driver in
  oclgrind)
    command -v oclgrind >/dev/null || skip_test "it is not installed"
    # Oclgrind reports an invalid access on standard error without changing the exit status.
    status=0
    output=$(oclgrind --data-races --uniform-writes "$@" 2>&1) || status=$?
    echo "$output" | grep -v 'warnings\{0,1\} generated' || true
    [ $status = 0 ] && ! echo "$output" | grep -q 'Kernel:'
    exit
    ;;
  pocl7) package='pocl-cpu>=7' ;;
  intel) package=intel-opencl-rt ;;
  *)
    echo "there is no driver \"$driver\": try oclgrind, pocl7 or intel" >&2
    exit 2
    ;;
esac

prefix=$(cd "$(dirname "$0")/.." && pwd)/build/drivers/$driver
if [ ! -d "$prefix/etc/OpenCL/vendors" ]; then
  command -v micromamba >/dev/null || skip_test "installing it needs micromamba"
  micromamba create -qy -p "$prefix" -c conda-forge "$package" || skip_test "conda-forge's $package did not install"
fi
export OCL_ICD_VENDORS="$prefix/etc/OpenCL/vendors"
[ "$driver" != intel ] || export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$prefix/lib"
exec "$@"
