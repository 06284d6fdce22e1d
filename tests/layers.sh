#!/bin/sh
# Checks that each header includes only its own layer or a lower one, and that planners include neither OpenCL nor
# kernel text. docs/architecture.md describes the layers.
set -eu
cd "$(dirname "$0")/../include/gpublas"

# Layers with the same number may not include each other.
get_layer() {
  case $1 in
    detail/support/*) echo 1 support ;;
    detail/core/* | half.hpp | precision.hpp | error.hpp | layout.hpp | window.hpp | tuning.hpp) echo 2 core ;;
    detail/runtime/* | view.hpp | structure.hpp | scalar.hpp | epilogue.hpp) echo 3 runtime ;;
    detail/cuda/*) echo 4 cuda ;;
    detail/transform/*) echo 4 transform ;;
    detail/level1/*) echo 4 level1 ;;
    detail/level2/*) echo 5 level2 ;;
    detail/gemm/*) echo 5 gemm ;;
    detail/level3/*) echo 6 level3 ;;
    detail/lapack/*) echo 7 lapack ;;
    detail/families.hpp) echo 8 families ;;
    detail/tuner/* | detail/entry_points/tune.hpp | tune.hpp) echo 10 tuner ;;
    detail/entry_points/*) echo 9 api ;;
    detail/*) echo "$1 is in no layer" >&2 && return 1 ;;
    *) echo 9 api ;;
  esac
}

# Prints the library's files that the file $1 includes.
list_includes() {
  sed -n 's/^#include "\(.*\)"/\1/p' "$1" | (cd "$(dirname "$1")" && xargs -r realpath --relative-to="$OLDPWD")
}

find_layer_violations() {
  layer=$(get_layer "$1")
  for included in $(list_includes "$1" | grep -v '^kernels/'); do
    included_layer=$(get_layer "$included")
    [ "$included_layer" = "$layer" ] || [ "${included_layer% *}" -lt "${layer% *}" ] ||
      echo "$1 (${layer#* }) includes $included (${included_layer#* })"
  done
}

headers=$(find . -name '*.hpp' -printf '%P\n')
violations=$(
  for header in $headers; do
    find_layer_violations "$header"
  done
  for planner in detail/*/plan*.hpp detail/gemm/descriptor.hpp detail/gemm/cost*.hpp; do
    c++ -std=c++17 -MM "$planner" | grep -oE '[^ ]*(\.cl|/opencl\.hpp)\b' | sed "s|^|the planner $planner includes |"
  done
)
[ -z "$violations" ] || { echo "$violations" && exit 1; }
