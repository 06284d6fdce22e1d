# Each peer library that is installed becomes a backend of the benchmark. gpublas never depends on them.
compiler = meson.get_compiler('cpp')
peer_sources = []
peer_deps = []
cuda_dep = []

foreach name : ['clblast', 'openblas']
  peer_dep = dependency(name, required: false, include_type: 'system')
  if peer_dep.found()
    peer_sources += 'backends' / name + '.cpp'
    peer_deps += peer_dep
  endif
endforeach

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false)
if nvcc.found()
  fs = import('fs')
  cuda_root = fs.parent(fs.parent(nvcc.full_path()))
  cublas = compiler.find_library('cublas', dirs: cuda_root / 'lib64', required: false)
  if cublas.found()
    peer_sources += 'backends/cublas.cpp'
    cuda_dep = declare_dependency(
      compile_args: ['-isystem', cuda_root / 'include', '-DWITH_CUBLAS'],
      dependencies: [cublas, compiler.find_library('cusolver', dirs: cuda_root / 'lib64'),
                     compiler.find_library('cudart', dirs: cuda_root / 'lib64')])
  endif
endif

bench_sources = files(
  'backends/gpublas_backend.cpp',
  'backends/gpublas_factorizations.cpp',
  'backends/gpublas_gemm.cpp',
  'backends/gpublas_matrices.cpp',
  'backends/gpublas_vectors.cpp',
  'harness/operand_data.cpp',
  'harness/options.cpp',
  'harness/report.cpp',
  'harness/session.cpp',
  'harness/timing.cpp',
  'programs/bench.cpp',
  'suites/factorization_cases.cpp',
  'suites/factorization_checks.cpp',
  'suites/factorization_suites.cpp',
  'suites/gemm_cases.cpp',
  'suites/gemm_checks.cpp',
  'suites/gemm_suites.cpp',
  'suites/matrix_cases.cpp',
  'suites/matrix_checks.cpp',
  'suites/matrix_suites.cpp',
  'suites/samples.cpp',
  'suites/vector_cases.cpp',
  'suites/vector_checks.cpp',
  'suites/vector_suites.cpp')
bench = executable('bench', bench_sources, peer_sources,
  dependencies: [gpublas_core_dep, dependency('CLI11', include_type: 'system'), peer_deps, cuda_dep])
test('benchmark', bench, args: ['70x50x90', 'small', 'cg', 'level3=70x50', 'getrf=70x50', 'geqrf=50x70', 'potrf=70',
  'potrf-upper=9x9x5', '--peers', 'none'], suite: 'examples', timeout: 300)
executable('c_calls', 'programs/c_calls.cpp', dependencies: gpublas_c_dep)
executable('fit_costs', 'programs/fit_costs.cpp', dependencies: gpublas_core_dep)
executable('first_call', 'programs/first_call.cpp', dependencies: gpublas_dep)
executable('offload', 'programs/offload.cpp', dependencies: [dependency('dl'), threads, cuda_dep])
if nvcc.found() and cublas.found()
  executable('cuda_calls', 'programs/cuda_calls.cpp', dependencies: [gpublas_core_dep, dependency('dl'), cuda_dep])
endif
