#!/bin/sh
# Builds and runs a GEMM outside the checkout, with each method in the README.
# Also checks the error message for a missing driver, and the output of GPUBLAS_LOG.
set -eu
source_directory=$(cd "$(dirname "$0")/../.." && pwd)
work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
cd "$work_directory"
export GPUBLAS_CACHE_DIR="$work_directory/cache"
mkdir -p origin user/subprojects empty
(cd "$source_directory" && cp -r include src tools compat cmake CMakeLists.txt meson.build meson_options.txt LICENSE "$work_directory/origin")
git -C origin init -q
git -C origin add .
git -C origin -c user.name=gpublas -c user.email=gpublas@example.invalid commit -qm 'The files to package'

# shellcheck disable=SC2016
sed -n '/^```cpp$/,/^```$/p' "$source_directory/README.md" | grep -v '^```' >user/main.cpp
g++ -std=c++17 -I "$source_directory/include" user/main.cpp -lOpenCL -o plain
GPUBLAS_LOG=1 ./plain 2>log
grep 'gpublas: gemm float m=' log
OCL_ICD_VENDORS=$work_directory/empty ./plain 2>&1 | grep 'apt install pocl-opencl-icd'

cat >user/meson.build <<'END'
project('user', 'cpp', default_options: ['cpp_std=c++17'])
executable('main', 'main.cpp', dependencies: dependency('gpublas'))
END
cat >user/subprojects/gpublas.wrap <<END
[wrap-git]
url = file://$work_directory/origin
revision = HEAD

[provide]
dependency_names = gpublas
END
meson setup vendored user --wrap-mode=forcefallback
meson compile -C vendored
vendored/main
[ "$(meson introspect --installed vendored)" = '{}' ]
meson setup --reconfigure vendored user -Dgpublas:install=enabled
meson introspect --installed vendored | grep -q include/gpublas

# Usage: get_language_standard SOURCE_FILE. Prints the last -std option, which is the effective one.
get_language_standard() {
  jq -r --arg file "$1" '.[] | select(.file | endswith($file)) | [.command | scan("-std=\\S+")] | last' \
    with-tools/compile_commands.json
}
meson setup with-tools user --wrap-mode=forcefallback -Dgpublas:tools=enabled
[ "$(get_language_standard user/main.cpp)" = -std=c++17 ]
[ "$(get_language_standard tools/gpublas.cpp)" = -std=c++23 ]
rm -rf user/subprojects

meson setup release origin -Dtests=disabled
meson dist -C release --no-tests
tar xf release/meson-dist/gpublas-*.tar.xz
meson setup library gpublas-* --prefix="$work_directory/prefix" -Dtests=disabled -Dcore=enabled --libdir=lib --buildtype=plain
meson install -C library
version=$(meson introspect --projectinfo library | jq -r .version)
[ "$(prefix/bin/gpublas --version)" = "gpublas $version" ]
grep -q "project(gpublas VERSION $version " origin/CMakeLists.txt
echo GPUBLAS_VERSION_MAJOR GPUBLAS_VERSION_MINOR GPUBLAS_VERSION_PATCH |
  cpp -P -include prefix/include/gpublas/version.h | tr ' ' . | grep -xF "$version"
echo "executable('with_core', 'main.cpp', dependencies: dependency('gpublas-core'))" >>user/meson.build
export PKG_CONFIG_PATH="$work_directory/prefix/share/pkgconfig:$work_directory/prefix/lib/pkgconfig"
meson setup installed user
meson compile -C installed
installed/main
installed/with_core

# Usage: check_c_program PROGRAM
check_c_program() { LD_LIBRARY_PATH=prefix/lib "$1" | grep -F 'C = [58 64; 139 154]'; }
cp "$source_directory/examples/gemm.c" user
# shellcheck disable=SC2046
cc -std=c99 -Wall -Wextra -Werror user/gemm.c $(pkg-config --cflags --libs gpublas-c OpenCL) -o from_c
check_c_program ./from_c

cat >user/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(user C CXX)
if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(gpublas GIT_REPOSITORY ${REPOSITORY} GIT_TAG HEAD)
  FetchContent_MakeAvailable(gpublas)
  find_package(OpenCL REQUIRED)
else()
  find_package(gpublas 9.9 QUIET)
  if(gpublas_FOUND)
    message(FATAL_ERROR "the package claims to be version 9.9")
  endif()
  find_package(gpublas 0.2 REQUIRED)
endif()
add_executable(from_c gemm.c)
target_link_libraries(from_c gpublas::c OpenCL::OpenCL)
add_executable(main main.cpp)
target_link_libraries(main gpublas::gpublas)
add_executable(with_core main.cpp)
target_link_libraries(with_core gpublas::core)
END
cmake -S user -B with-cmake -G Ninja -DCMAKE_PREFIX_PATH="$work_directory/prefix"
cmake --build with-cmake
with-cmake/main
with-cmake/with_core
check_c_program with-cmake/from_c

cmake -S user -B fetched -G Ninja -DREPOSITORY="file://$work_directory/origin"
cmake --build fetched
fetched/main
fetched/with_core
check_c_program fetched/from_c
cmake --install fetched --prefix "$work_directory/fetched-prefix"
[ ! -e fetched-prefix ]
