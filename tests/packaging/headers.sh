#!/bin/sh
# Each header must compile alone and without warnings, with g++ and clang++, as C++17, 20, 23 and 26, and with Debian's
# and conda-forge's Boost. tune.hpp is compiled with every pair of compiler and standard, and each other public header
# in one of the 16 configurations, in rotation. GPUBLAS_TEST_ROUNDS compiles every header in all 16.
# CUDA_INCLUDE_DIRECTORY locates cuda.h, without which the headers that need it are left out.
set -eu
source_directory=$(cd "$(dirname "$0")/../.." && pwd)
work_directory=$(mktemp -d)
trap 'rm -r "$work_directory"' EXIT
cd "$source_directory/include"

boost_prefix=$source_directory/build/boost
conda_boost_flags=-isystem$boost_prefix/include
if [ ! -d "$boost_prefix/include/boost" ] && ! micromamba create -qy -p "$boost_prefix" -c conda-forge libboost-headers; then
  echo "skipping conda-forge's Boost: it needs micromamba"
  conda_boost_flags=
fi
# Each half of the list has every pair of compiler and standard, with the two versions of Boost alternating.
for boost_index in 0 1; do
  for standard in 17 20 23 26; do
    for compiler in g++ clang++-22; do
      [ $((boost_index % 2)) = 0 ] && boost_flags= || boost_flags=$conda_boost_flags
      echo "$compiler -std=c++$standard $boost_flags"
      boost_index=$((boost_index + 1))
    done
    boost_index=$((boost_index + 1))
  done
done >"$work_directory/configurations"

# MinGW must find Boost and OpenCL, but none of this system's other headers. This command is the longest, so it is first.
ln -s /usr/include/boost /usr/include/CL "$work_directory"
echo "x86_64-w64-mingw32-g++-posix -std=c++17 -isystem $work_directory -include gpublas/tune.hpp" \
  "-c ../examples/conjugate_gradient.cpp -o $work_directory/example.o" >"$work_directory/commands"

cuda_directory=${CUDA_INCLUDE_DIRECTORY:-}
line_number=8
find gpublas -name '*.hpp' | sort | while read -r header; do
  case $header in *cuda*) [ -f "$cuda_directory/cuda.h" ] || continue ;; esac
  if [ -n "${GPUBLAS_TEST_ROUNDS:-}" ]; then
    line_range=1,16
  elif [ "$header" = gpublas/tune.hpp ]; then
    line_range=1,8
  elif [ "$(dirname "$header")" = gpublas ]; then
    line_number=$((line_number % 16 + 1))
    line_range=$line_number
  else
    continue
  fi
  sed -n "${line_range}s|\$| -include $header -x c++ /dev/null -fsyntax-only|p" "$work_directory/configurations"
done >>"$work_directory/commands"

for compiler in gcc clang-22; do
  echo "$compiler -std=c99 -pedantic -include gpublas/gpublas.h -x c /dev/null -fsyntax-only"
done >>"$work_directory/commands"

# Any output is a failure, because -Werror does not cover #pragma message.
sed "s|\$| -I. ${cuda_directory:+-idirafter $cuda_directory} -Wall -Wextra -Wshadow -Wsign-conversion -Werror|" "$work_directory/commands" |
  xargs -L 1 -P "$(getconf _NPROCESSORS_ONLN)" env >"$work_directory/output" 2>&1 || echo failed >>"$work_directory/output"
cat "$work_directory/output"
[ ! -s "$work_directory/output" ]
echo "$(wc -l <"$work_directory/commands") compilations gave no diagnostics"
