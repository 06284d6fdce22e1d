# Each library exports only its own interface, so it can share a process with any other version of gpublas.
# The Python package does without the CLBlast drop-in if its headers are missing.
clblast_library = dependency('clblast', include_type: 'system', required: compat, disabler: true)
clblast_headers = clblast_library.partial_dependency(compile_args: true, includes: true)
exports = '-Wl,--version-script=' + meson.current_source_dir() / '@0@/exports.map'

clblast_drop_in = shared_library('clblast', 'clblast/exports.cpp',
  soversion: 1,
  dependencies: [gpublas_core_dep, clblast_headers],
  link_args: exports.format('clblast'), link_depends: 'clblast/exports.map',
  install: true, install_dir: get_option('libdir') / 'gpublas')

# Its threads and wrappers outlive any dlclose. Link-time optimization cannot see the references in its assembly.
blas_drop_in = shared_library('gpublas_blas',
  'blas/device.cpp', 'blas/device_session.cpp', 'blas/dispatch.cpp', 'blas/driver_isolation.cpp',
  'blas/driver_thread.cpp', 'blas/elf_object.cpp', 'blas/error_handlers.cpp', 'blas/exports.cpp', 'blas/host.cpp',
  'blas/host_abi.cpp', 'blas/lapack_execution.cpp', 'blas/lapack_fallback.cpp', 'blas/lapack_offload.cpp',
  'blas/level3_execution.cpp', 'blas/loader_lock.cpp', 'blas/offload.cpp', 'blas/operand_backup.cpp',
  'blas/scheduler.cpp', 'blas/settings.cpp', 'blas/stream.cpp', 'blas/trampoline.cpp', 'blas/worker_pool.cpp',
  dependencies: [gpublas_core_dep, dependency('dl')], cpp_args: '-fno-lto',
  link_args: [exports.format('blas'), '-Wl,-z,nodelete'], link_depends: 'blas/exports.map',
  install: true)
