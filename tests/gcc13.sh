#!/bin/sh
# Checks each source file of a Meson build with conda-forge's GCC 13, the oldest compiler that the programs support.
# Usage: gcc13.sh BUILD_DIRECTORY
set -eu
cd "$1"
[ -x gcc13/bin/g++ ] || micromamba create -qy -p "$PWD/gcc13" --override-channels -c conda-forge 'gxx=13'

# The system's headers replace conda-forge's sysroot, which has neither OpenCL nor Boost.
compiler="gcc13/bin/g++ --sysroot=/ -idirafter /usr/include/$(uname -m)-linux-gnu -Wall -Wextra -Werror -fsyntax-only"
# Each command loses its compiler and its options for output files.
jq -r --arg compiler "$compiler" 'unique_by(.file)[].command | sub("^.*? -I"; $compiler + " -I") | sub(" -MD .* -c "; " ")' \
  compile_commands.json >gcc13/commands
xargs -d '\n' -n 1 -P "$(getconf _NPROCESSORS_ONLN)" sh -c <gcc13/commands
echo "GCC 13 compiles $(wc -l <gcc13/commands) files without warnings"
