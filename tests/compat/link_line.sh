#!/bin/sh
# The manual's link line must keep the drop-in for a program that calls only LAPACK. Usage: link_line.sh DROP-IN
set -eu
library_directory=$(dirname "$(realpath "$1")")
link_line=$(grep -m 1 '^cc main\.c ' "$(dirname "$0")/../../docs/drop-ins.md")
work_directory=$(mktemp -d)
trap 'rm -r "$work_directory"' EXIT
cd "$work_directory"

cat >main.c <<'END'
void dpotrs_(const char*, const int*, const int*, const double*, const int*, double*, const int*, int*, long);
int main(void) {
  const int n = 1;
  const double factor = 2;
  double x = 12;
  int info = -1;
  dpotrs_("L", &n, &n, &factor, &n, &x, &n, &info, 1);
  return info != 0 || x != 3;
}
END
# Ubuntu's compilers pass --as-needed by default.
sh -c "cc -Wl,--as-needed -L'$library_directory' ${link_line#cc }"
GPUBLAS_OFFLOAD=level3 GPUBLAS_LOG=1 LD_LIBRARY_PATH=$library_directory ./a.out 2>log
grep 'dpotrs .* ran on the device' log
