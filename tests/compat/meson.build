system_libraries = dependency('clblast').get_variable('libdir')
reference_clblast = system_libraries / 'libclblast.so.1'
reference_blas = system_libraries / 'blas/libblas.so.3'
reference_lapack = system_libraries / 'lapack/liblapack.so.3'
no_driver = 'OCL_ICD_VENDORS=' + meson.current_source_dir()
slow = {'suite': 'compat', 'timeout': 1800}

symbols = find_program('symbols.sh')
test('clblast symbols', symbols, args: [clblast_drop_in, reference_clblast, '^CLBlast|^clblast::StatusCode clblast::|^clblast::[A-Za-z]*(Cache|Parameters)\\('], kwargs: slow)
renamed_fortran_patterns = ['@0@_64_', 'scipy_@0@_', 'scipy_@0@_64_']
renamed_cblas_patterns = ['cblas_@0@64_', 'cblas_@0@_64', 'scipy_cblas_@0@', 'scipy_cblas_@0@64_']
blas_extensions = []
foreach prefix : ['s', 'd', 'c', 'z']
  foreach name : ['gemmt', 'gemmtr', 'axpby', 'omatcopy']
    blas_extensions += [prefix + name + '_', 'cblas_' + prefix + name]
  endforeach
  foreach name : ['getrf', 'getrs', 'gesv', 'potrf', 'potrs', 'posv', 'geqrf', 'gels']
    foreach pattern : ['@0@_'] + renamed_fortran_patterns
      blas_extensions += pattern.format(prefix + name)
    endforeach
  endforeach
  hermitian_names = prefix in ['c', 'z'] ? ['hemm', 'herk', 'her2k'] : []
  foreach name : ['gemm', 'gemmt', 'gemmtr', 'symm', 'syrk', 'syr2k', 'trmm', 'trsm'] + hermitian_names
    foreach pattern : renamed_fortran_patterns + renamed_cblas_patterns
      blas_extensions += pattern.format(prefix + name)
    endforeach
  endforeach
endforeach
test('blas symbols', symbols, args: [blas_drop_in, reference_blas, '^(scipy_)?cblas_|^[a-z0-9_]*_$', blas_extensions], kwargs: slow)

test('clblast', executable('clblast_test', 'clblast_test.cpp', dependencies: [gpublas_core_dep, doctest, clblast_headers],
  link_with: clblast_drop_in, override_options: ['optimization=0']), kwargs: slow)

blas_test = executable('blas_test', 'blas_test.cpp', 'blas_extensions_test.cpp', 'blas_lapack_test.cpp',
  'interposers.cpp', 'level3_reference.cpp', dependencies: [gpublas_core_dep, doctest, dl],
  cpp_args: ['-DREFERENCE_BLAS="@0@"'.format(reference_blas), '-DREFERENCE_LAPACK="@0@"'.format(reference_lapack)],
  link_with: blas_drop_in, override_options: ['optimization=1'])
foreach suite, settings : {
  'no host': ['GPUBLAS_OFFLOAD_MEMORY=1'],
  'failures': ['GPUBLAS_OFFLOAD_MEMORY=1', 'GPUBLAS_OFFLOAD=all'],
  'default': ['GPUBLAS_DEVICE=0'],  # a CPU device is used only if it is named
  'lapack on the device': ['GPUBLAS_OFFLOAD=lapack', 'GPUBLAS_OFFLOAD_MEMORY=8'],
  'lapack by default': ['GPUBLAS_DEVICE=0'],
  'lapack with no host and no driver': [no_driver],
}
  test('blas ' + suite, blas_test, args: ['--test-suite=' + suite], env: settings, kwargs: slow)
endforeach

# Netlib lacks the extensions, BLIS has gemmt and axpby, and OpenBLAS has axpby and omatcopy.
hosts = {
  'netlib': reference_blas,
  'openblas': system_libraries / 'openblas-pthread/libopenblas.so.0',
  'blis': system_libraries / 'blis-pthread/libblas.so.3',
}
test('blas extensions on the device', blas_test, args: '--test-suite=extensions', kwargs: slow)
foreach name, host : hosts
  test('blas extensions over @0@ with no driver'.format(name), blas_test, args: '--test-suite=extensions',
    env: ['HOST_BLAS=' + host, no_driver], kwargs: slow)
endforeach

host_process = executable('host_process', 'host_process.cpp', dependencies: [dl, threads], export_dynamic: true,
  override_options: ['optimization=0'])
f2c_host = shared_module('f2c_host', 'f2c_host.cpp')
renamed_host = shared_module('renamed_host', 'renamed_host.cpp')
intrusive_driver = shared_module('intrusive_driver', 'intrusive_driver.cpp', dependencies: threads)
ilp64_hosts = {
  'netlib': system_libraries / 'blas64/libblas64.so.3',
  'openblas': system_libraries / 'openblas64-pthread/libopenblas64.so.0',
}
plugins = []
foreach integer, host : {'int32_t': reference_blas, 'int64_t': ilp64_hosts['netlib']}
  if import('fs').exists(host)
    plugins += shared_module('blas_plugin_' + integer, 'blas_plugin.cpp', cpp_args: '-DBLAS_INTEGER=' + integer,
      link_args: host, build_rpath: import('fs').parent(host), dependencies: threads, override_options: ['optimization=0'])
  endif
endforeach

# Each entry has the host BLAS, the modes, the scenario and the environment: see transparency.sh.
scenarios = {
  'f2c results': [f2c_host, 'auto device level3 all', ['f2c_convention'], []],
  'string lengths': [f2c_host, 'auto device none', ['string_lengths'], []],
  'extension of the host': [f2c_host, 'auto level3', ['host_extension'], []],
  'ilp64 names on the host': [renamed_host, 'auto device none', ['ilp64_names'], []],
  'ilp64 names on the device': [renamed_host, 'level3 all', ['ilp64_names'], ['EXPECTED_LOG=sgemm m=2 .* ran on the device']],
  'ilp64 gemm probe with no driver': [reference_blas, 'auto device level3 none', ['ilp64_gemm_probe'], [no_driver]],
  'no gpu': [reference_blas, 'auto', ['no_gpu'], []],
  'address space limit': [reference_blas, 'auto', ['address_space_limit'], []],
  'process state by default': [reference_blas, 'auto device', ['process_state'], []],
  'process state when offloading': [reference_blas, 'level3 all', ['process_state'], ['EXPECTED_LOG=ran on the device']],
  'process state with an intrusive driver': [reference_blas, 'level3 all', ['process_state'],
    ['OCL_ICD_VENDORS=' + intrusive_driver.full_path(), 'EXPECTED_LOG=reads its own variables']],
  'exit during driver start-up': [reference_blas, 'device level3', ['exit_from_worker', '500'],
    ['OCL_ICD_VENDORS=' + intrusive_driver.full_path(), 'DRIVER_START_MILLISECONDS=2000']],
  'exit during a compile': [reference_blas, 'device level3', ['exit_from_worker', '500'], ['POCL_KERNEL_CACHE=0']],
  'exit from a constructor': ['', 'auto device', ['exit_from_constructor', plugins[0]], []],
  'constructor joins a thread': ['', 'auto all', ['plugins', plugins[0]], []],
}
if plugins.length() == 2
  scenarios += {'private hosts of different abis': ['', 'auto device', ['plugins', plugins], []]}
endif
foreach name, host : hosts
  scenarios += {'nonstandard arguments over ' + name: [host, 'auto device none', ['nonstandard_arguments'], []]}
endforeach
foreach name, host : ilp64_hosts
  scenarios += {'ilp64 ' + name: [host, 'auto device level3 all', ['ilp64'], []]}
endforeach
on_device = 'EXPECTED_LOG=dgesv .* ran on the device'
scenarios += {
  'lapack probe with no driver': [reference_blas, 'auto device lapack none', ['lapack_probe'], [no_driver]],
  'lapack probe with no blas': ['', 'auto lapack', ['lapack_probe'], [no_driver]],
  'lapack probe on the device': [reference_blas, 'lapack level3 all', ['lapack_probe'], [on_device]],
  'lapack probe over an ilp64 blas': [ilp64_hosts['netlib'], 'auto lapack', ['ilp64_lapack_probe'], []],
  'suffixed lapack probe with no driver': [reference_blas, 'auto lapack', ['ilp64_lapack_probe', 'dgesv_64_'], [no_driver]],
  'suffixed lapack probe on the device': [reference_blas, 'lapack', ['ilp64_lapack_probe', 'dgesv_64_'], [on_device]],
  'exit cancels a calibration': [hosts['openblas'], 'device', ['exit_after_solves'],
    ['POCL_KERNEL_CACHE=0', 'GPUBLAS_CACHE_DIR=off', 'EXPECTED_LOG=calibration of dgesv was cancelled']],
  'ilp64 lapack': [ilp64_hosts['openblas'], 'auto device lapack all', ['ilp64_lapack_probe'], []],
  'ilp64 lapack beside an lp64 blas': [reference_blas + ' ' + (system_libraries / 'openblas64-pthread/liblapack64.so.3'),
    'lapack', ['ilp64_lapack_probe'], []],
  'lapack special cases over openblas': [hosts['openblas'], 'auto device lapack none', ['lapack_special_cases'], []],
  'lapack special cases over netlib': [reference_blas + ' ' + reference_lapack, 'auto device lapack none',
    ['lapack_special_cases'], []],
}
foreach name, scenario : scenarios
  test('blas ' + name, find_program('transparency.sh'), args: [blas_drop_in, scenario[0], scenario[1], host_process, scenario[2]],
    env: scenario[3], depends: intrusive_driver, kwargs: slow)
endforeach
test('blas link line', find_program('link_line.sh'), args: blas_drop_in, kwargs: slow)

foreach p : ['s', 'd', 'c', 'z']
  programs = []
  foreach level : ['1', '2', '3']
    programs += ['xblat' + level + p, 'x' + p + 'cblat' + level]
  endforeach
  test('netlib ' + p, find_program('netlib.sh'), args: [blas_drop_in, programs], kwargs: slow)
endforeach
lapack_auditor = shared_module('lapack_auditor', 'lapack_auditor.cpp', dependencies: dl)
foreach p : ['s', 'd']
  test('lapack ' + p, find_program('lapack.sh'), args: [blas_drop_in, p, 'level3', lapack_auditor], kwargs: slow)
endforeach
foreach p : ['s', 'd', 'c', 'z']
  test('lapack factorizations ' + p, find_program('lapack.sh'), args: [blas_drop_in, p, 'lapack', lapack_auditor], kwargs: slow)
endforeach

# Each count is what passes with CLBlast 1.5.3 itself, on a device with doubles and without halves.
foreach group, routines : {
  'level 1': '''amax=48 asum=48 axpy=144 axpybatched=288 copy=144 dot=72 dotc=72 dotu=72 had=72 nrm2=48
    scal=48 swap=144''',
  'level 2': '''gbmv=5760 gemv=1080 ger=216 gerc=216 geru=216 hbmv=576 hemv=216 her=72 her2=216 hpmv=144
    hpr=48 hpr2=144 sbmv=576 spmv=144 spr=48 spr2=144 symv=216 syr=72 syr2=216 tbmv=1920
    tpmv=480 trmv=720 trsv=720''',
  'level 3': '''gemm=3000 gemmbatched=3000 gemmstridedbatched=3000 hemm=228 her2k=264 herk=152 symm=456
    syr2k=528 syrk=304 trmm=1520 trsm=1520''',
  'extras': '''col2im=16384 convgemm=32768 im2col=16384 omatcopy=132''',
}
  test('clblast ' + group, find_program('clblast.sh'), args: [clblast_drop_in, reference_clblast, routines.split()], kwargs: slow)
endforeach

test('numpy', find_program('python.sh'), args: ['numpy', blas_drop_in], kwargs: slow)
test('pypi numpy and scipy', find_program('pypi.sh'), args: [blas_drop_in, 'quick'], kwargs: slow)
test('pyclblast', find_program('python.sh'), args: ['pyclblast', clblast_drop_in], kwargs: slow)
test('scalapack', find_program('scalapack.sh'), args: [scalapack_example], kwargs: slow)
