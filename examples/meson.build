foreach name : ['demo', 'mlp', 'conjugate_gradient', 'polynomial_fit']
  test(name, executable(name, name + '.cpp', dependencies: gpublas_dep), suite: 'examples', timeout: 300)
endforeach

if compat
  # It comes first, so that ScaLAPACK's calls find it before the system's BLAS.
  scalapack_example = executable('scalapack', 'scalapack.cpp', link_with: blas_drop_in, link_args: '-Wl,--no-as-needed',
    dependencies: meson.get_compiler('cpp').find_library('scalapack-openmpi'))
endif

if has_cuda
  # It needs an NVIDIA GPU, so no test runs it.
  executable('cuda_graph', 'cuda_graph.cpp', dependencies: [gpublas_core_dep, cuda_headers, dependency('dl'),
    meson.get_compiler('cpp').find_library('cudart', dirs: get_option('nvidia_toolkit') / 'lib64', required: false, disabler: true)])
endif
