# It is preloaded into programs that may bring a C++ runtime of their own, so it links its copy statically and exports
# none of it. The driver may call it back after any dlclose. Link-time optimization cannot see its .symver directives.
cublas_drop_in = shared_library('gpublas_cublas',
  'exports.cpp', 'host.cpp', 'level3.cpp', 'matmul.cpp', 'offload.cpp', 'opencl_dispatch.cpp', 'report.cpp',
  '../blas/settings.cpp',
  dependencies: [gpublas_core_dep, cuda_headers, dependency('dl')], cpp_args: '-fno-lto',
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-z,nodelete', '-static-libstdc++'],
  link_depends: 'exports.map', install: install_cublas)
