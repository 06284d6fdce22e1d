project('gpublas', 'cpp',
  version: '0.2.0',
  license: 'Apache-2.0',
  meson_version: '>= 0.62',
  default_options: ['cpp_std=none', 'warning_level=2', 'buildtype=release'])

opencl = dependency('OpenCL')
# These apply to this project's programs only: the headers need C++17. Meson 1.0 has no cpp_std=c++23.
# Project arguments follow the -std of a parent project's cpp_std, and so override it.
add_project_arguments('-std=c++23', '-DCL_TARGET_OPENCL_VERSION=300', language: 'cpp')
boost = dependency('boost', include_type: 'system')
threads = dependency('threads')

gpublas_dep = declare_dependency(
  include_directories: include_directories('include'),
  dependencies: [opencl, boost, threads])
meson.override_dependency('gpublas', gpublas_dep)

build_tests = get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
build_tools = build_tests or get_option('tools').disable_auto_if(meson.is_subproject()).allowed()
compat = get_option('compat').enabled()
install_core = get_option('core').enabled()
build_python = get_option('python').enabled()

pkgconfig = import('pkgconfig')
if get_option('install').disable_auto_if(meson.is_subproject()).allowed()
  install_subdir('include/gpublas', install_dir: get_option('includedir'))
  pkgconfig.generate(
    name: 'gpublas',
    description: 'A header-only BLAS for OpenCL devices',
    libraries: [opencl, threads],
    install_dir: get_option('datadir') / 'pkgconfig')
  foreach file : ['gpublas-config.cmake', 'gpublas-config-version.cmake']
    configure_file(input: 'cmake' / file + '.in', output: file, install_dir: 'share/cmake/gpublas',
      configuration: {'includedir': get_option('includedir'), 'libdir': get_option('libdir'),
        'has_core': install_core.to_int(), 'version': meson.project_version()})
  endforeach
endif

# The headers of the CUDA toolkit. Without them, nothing that uses CUDA is built.
fs = import('fs')
cuda_include_directory = get_option('nvidia_toolkit') / 'include'
has_cuda = fs.exists(cuda_include_directory / 'cublasLt.h')
install_cublas = get_option('cublas').require(has_cuda,
  error_message: 'there is no @0@/cublasLt.h; set -Dnvidia_toolkit'.format(cuda_include_directory)).enabled()
cuda_headers = declare_dependency(compile_args: ['-isystem', cuda_include_directory])

subdir('src')
if build_tools or build_python
  subdir('tools')
endif
if compat or build_python
  subdir('compat')
endif
if install_cublas or ((build_tests or build_python) and has_cuda)
  subdir('compat/cublas')
endif
if build_python
  subdir('python')
endif
if build_tests
  add_test_setup('default', is_default: true, env: ['GPUBLAS_TUNING=off', 'GPUBLAS_CACHE_DIR=off'])
  subdir('examples')
  subdir('benchmarks')
  subdir('tests')
endif
