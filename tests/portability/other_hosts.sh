#!/bin/sh
# The headers compile after headers that define common macros, and lay out kernel arguments alike on i386 and x86-64.
set -eu
script_directory=$(cd "$(dirname "$0")" && pwd)
work_directory=$(mktemp -d)
trap 'rm -r "$work_directory"' EXIT
# The cross compilers must see the portable headers, and none of this system's own.
ln -s /usr/include/boost /usr/include/CL "$work_directory"

# Compiles argument_sizes.cpp with the compiler and flags in "$@", and prints the sizes.
print_sizes() {
  "$@" -std=c++17 -Wall -Wextra -Werror -I "$script_directory/../../include" -isystem "$work_directory" -S "$script_directory/argument_sizes.cpp" \
    -o "$work_directory/sizes.s"
  sed -n '/^argument_sizes:/,$s/^[[:space:]]*\.long[[:space:]]*\([0-9]*\)$/\1/p' "$work_directory/sizes.s" | head -n 13 | xargs
}

# Qt's keywords, and what <windows.h> defines under MSVC but not under MinGW.
cat >"$work_directory/macros.h" <<'END'
#include <windows.h>
#include <boost/compute/core.hpp>
#define small char
#define slots
#define signals public
#define emit
#define forever for (;;)
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
END
# CLBlast 1.7's header sets this OpenCL target.
expected=$(print_sizes x86_64-w64-mingw32-g++-posix -DCL_TARGET_OPENCL_VERSION=110 -include "$work_directory/macros.h")
actual=$(print_sizes i686-linux-gnu-g++)
echo "x86-64: $expected"
echo "i386:   $actual"
[ "$(echo "$expected" | wc -w)" = 13 ] && [ "$actual" = "$expected" ]
