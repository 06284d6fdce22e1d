doctest_headers = dependency('doctest', required: false)
if not doctest_headers.found()  # Debian's package has no pkg-config file
  meson.get_compiler('cpp').has_header('doctest/doctest.h', required: true)
endif
# A program that uses this calls test::run_tests from its main function.
doctest = declare_dependency(dependencies: [doctest_headers, threads],
  link_with: static_library('harness', 'harness/harness.cpp', 'harness/cases.cpp', 'harness/report.cpp',
    'harness/worker.cpp', dependencies: doctest_headers, override_options: ['optimization=1']))
test('harness', find_program('harness/harness_test.sh'), timeout: 300,
  args: [executable('sample_cases', 'harness/sample_cases.cpp', dependencies: doctest,
    override_options: ['optimization=0'])])

dl = meson.get_compiler('cpp').find_library('dl', required: false)

support_sources = files('main.cpp', 'support/fault_injection.cpp', 'support/queues.cpp')
sources = support_sources + files('support/operands.cpp', 'portability/simulated_devices_test.cpp')
sources += files(has_cuda ? 'support/cuda_mirror.cpp' : 'support/no_cuda_mirror.cpp')
foreach name : ['error_bounds', 'gemm', 'guarded_plans', 'lapack', 'level1', 'level2', 'level3', 'lu', 'qr', 'transform']
  sources += files('reference' / name + '.cpp')
endforeach
foreach directory, names : {
  'unit': ['disk_cache', 'fuzz', 'half', 'overlap', 'planner', 'released_tuning_file', 'tuning_file'],
  'routines': ['division', 'gemm', 'gemm_configs', 'gemm_guard', 'guarded_level3', 'intermediates', 'lapack',
    'level1', 'level2', 'level3', 'lu', 'qr', 'smoke', 'special_values', 'transform'],
  'runtime': ['api', 'c_api', 'cache', 'fallback', 'interop', 'invalid_arguments', 'queue', 'tuner'],
  'stress': ['driver', 'invalid_operands', 'large', 'random'],
}
  foreach name : names
    sources += files(directory / name + '_test.cpp')
  endforeach
endforeach
# The static C++ runtime lets the binary run on a host with an older GCC. Sanitizers need the shared one.
tests = executable('tests', sources, dependencies: [gpublas_c_dep, doctest, dl, cuda_headers],
  link_args: get_option('b_sanitize') == 'none' ? ['-static-libstdc++'] : [], override_options: ['optimization=1'])

# ./dev test excludes this suite and runs the program itself, with --jobs. PoCL compiles each kernel for seconds.
test('cases', tests, suite: 'cases', timeout: 7200, is_parallel: false)
test('two devices', tests, args: ['--test-case=each device of a context*'], env: ['POCL_DEVICES=pthread basic'],
  timeout: 300)

# The cases that stress the host code, in programs that are small enough to build twice more, each with its own
# instrumented core. ./dev test --with runs all cases under a sanitizer.
foreach name, sanitizers : {'thread': 'thread', 'address': 'address,undefined'}
  flags = ['-fsanitize=' + sanitizers, '-fno-sanitize-recover=all']
  sanitized_sources = core_sources + support_sources + files('support/no_cuda_mirror.cpp', 'stress/driver_test.cpp')
  sanitized_sources += name == 'address' ? files('stress/invalid_operands_test.cpp', 'unit/fuzz_test.cpp') : []
  if get_option('b_sanitize') == 'none'
    program = executable(name + '_sanitizer', sanitized_sources, dependencies: [gpublas_dep, doctest, dl],
      cpp_args: flags + ['-DGPUBLAS_SEPARATE_COMPILATION'], link_args: flags, override_options: ['optimization=0'])
    test(name + ' sanitizer', find_program('sanitized.sh'), timeout: 1800,
      args: [program, name == 'thread' ? '--test-case=sixteen*' : '--test-case-exclude=contexts*'])
  endif
endforeach

test('tool', find_program('tool.sh'), args: [tool], timeout: 600)

# A quick subset on other drivers. Those that cannot be installed count as skipped.
drivers = find_program('drivers.sh')
test('oclgrind', drivers, args: ['oclgrind', tests, '--test-suite=smoke'], timeout: 1800)
test('intel', drivers, args: ['intel', tool, 'check'], timeout: 1800)

write_programs = executable('write_programs', 'kernels/write_programs.cpp', dependencies: gpublas_core_dep,
  override_options: ['optimization=0'])
if find_program('clang-22', required: false).found()
  test('kernels', find_program('kernels/check.sh'), args: [write_programs], timeout: 1800)
endif
foreach name : ['builds', 'diagnostics', 'headers', 'samples']
  test(name, find_program('packaging' / name + '.sh'), suite: 'packaging', timeout: 3600,
    env: has_cuda ? ['CUDA_INCLUDE_DIRECTORY=' + cuda_include_directory] : [])
endforeach

subdir('portability')
if has_cuda
  subdir('cuda')
endif
test('python', find_program('python/package.sh'), suite: 'packaging', timeout: 3600,
  args: [meson.current_build_dir() / 'ccache'] + (has_cuda ? [meson.current_build_dir() / 'cuda'] : []),
  depends: has_cuda ? [mock_driver, mock_opencl] : [])
if compat
  subdir('compat')
endif
