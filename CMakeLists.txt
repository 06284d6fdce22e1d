# For FetchContent and add_subdirectory. Meson builds and installs everything else.
cmake_minimum_required(VERSION 4.4)
project(gpublas VERSION 0.2.0 DESCRIPTION "A header-only BLAS for OpenCL devices" LANGUAGES CXX)

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost CONFIG REQUIRED)

add_library(gpublas INTERFACE)
add_library(gpublas::gpublas ALIAS gpublas)
target_include_directories(gpublas SYSTEM INTERFACE include)
target_compile_features(gpublas INTERFACE cxx_std_17)
target_link_libraries(gpublas INTERFACE OpenCL::OpenCL Threads::Threads Boost::headers)

# These two are built only for a target that links them.
add_library(gpublas_core STATIC EXCLUDE_FROM_ALL src/core.cpp src/tuner.cpp)
add_library(gpublas::core ALIAS gpublas_core)
target_compile_definitions(gpublas_core PUBLIC GPUBLAS_SEPARATE_COMPILATION)
target_link_libraries(gpublas_core PUBLIC gpublas)

find_package(CUDAToolkit QUIET)
file(GLOB c_api_sources src/c_api/*.cpp)
add_library(gpublas_c STATIC EXCLUDE_FROM_ALL)
add_library(gpublas::c ALIAS gpublas_c)
if(CUDAToolkit_FOUND)
  list(FILTER c_api_sources EXCLUDE REGEX "/no_cuda.cpp$")
  target_include_directories(gpublas_c SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
else()
  list(FILTER c_api_sources EXCLUDE REGEX "/cuda.cpp$")
endif()
target_sources(gpublas_c PRIVATE ${c_api_sources})
target_include_directories(gpublas_c SYSTEM INTERFACE include)
target_link_libraries(gpublas_c PRIVATE gpublas_core ${CMAKE_DL_LIBS})

set_target_properties(gpublas_core gpublas_c PROPERTIES
  CXX_STANDARD 23 CXX_SCAN_FOR_MODULES OFF POSITION_INDEPENDENT_CODE ON)
