#!/bin/sh
# Compiles the manual's C++ samples. Each becomes the body of a function that can use the names in samples.hpp.
# Those of cuda.md need CUDA_INCLUDE_DIRECTORY.
set -eu
script_directory=$(cd "$(dirname "$0")" && pwd)
work_directory=$(mktemp -d)
trap 'rm -r "$work_directory"' EXIT
awk -v has_cuda="${CUDA_INCLUDE_DIRECTORY:+1}" -v includes="$work_directory/includes.hpp" '
  FILENAME ~ /cuda\.md$/ && !has_cuda { next }
  /^```$/ && in_sample { print "}"; in_sample = 0 }
  in_sample && /^#include/ { print >includes; print ""; next }
  in_sample { print }
  /^```cpp$/ { printf "void sample_%d() {\n#line %d \"%s\"\n", ++sample_count, FNR + 1, FILENAME; in_sample = 1 }
  END { if (sample_count == 0) exit 1 }' "$script_directory"/../../docs/*.md >"$work_directory/samples.cpp"
c++ -std=c++17 ${CUDA_INCLUDE_DIRECTORY:+-isystem "$CUDA_INCLUDE_DIRECTORY"} -Wall -Wextra -Werror -Wno-unused -I "$script_directory/../../include" -include "$work_directory/includes.hpp" \
  -include "$script_directory/samples.hpp" -fsyntax-only "$work_directory/samples.cpp"
echo "$(grep -c '^void sample' "$work_directory/samples.cpp") samples compile"
