# The compiled core. It is built only for a target that links it, or if it is to be installed.
# It is static because it shares the layout of its types with the headers, which have no stable ABI.
core_sources = files('core.cpp')
separate_compilation = '-DGPUBLAS_SEPARATE_COMPILATION'
core = static_library('gpublas', core_sources, 'tuner.cpp', cpp_args: separate_compilation, dependencies: gpublas_dep,
  pic: true, build_by_default: install_core, install: install_core)
gpublas_core_dep = declare_dependency(compile_args: separate_compilation, link_with: core, dependencies: gpublas_dep)
meson.override_dependency('gpublas-core', gpublas_core_dep)

# The C API, for static linking in this project. The shared libgpublas exports nothing else.
c_api_sources = files('c_api/factorizations.cpp', 'c_api/operands.cpp', 'c_api/queue.cpp', 'c_api/routines.cpp',
  'c_api/status.cpp', 'c_api/views.cpp', has_cuda ? 'c_api/cuda.cpp' : 'c_api/no_cuda.cpp')
c_api = static_library('gpublas_c_api', c_api_sources, dependencies: [gpublas_core_dep, cuda_headers], pic: true,
  build_by_default: false)
gpublas_c_dep = declare_dependency(link_with: c_api, dependencies: [gpublas_core_dep, dependency('dl')])
shared_c_api = shared_library('gpublas', link_whole: c_api, dependencies: gpublas_c_dep, version: meson.project_version(),
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'c_api/exports.map', link_depends: 'c_api/exports.map',
  build_by_default: install_core, install: install_core)
gpublas_shared_c_dep = declare_dependency(link_with: shared_c_api, include_directories: include_directories('../include'))
meson.override_dependency('gpublas-c', gpublas_shared_c_dep)

if install_core
  # -lgpublas would select the shared library.
  pkgconfig.generate(name: 'gpublas-core', description: 'gpublas with its compiled core',
    libraries: ['${libdir}/libgpublas.a', opencl, threads], extra_cflags: separate_compilation)
  pkgconfig.generate(name: 'gpublas-c', description: 'The C API of gpublas', libraries: ['-L${libdir}', '-lgpublas'])
endif
