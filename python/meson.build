# The Python package. pip builds it through pyproject.toml, and installs only the files with this tag.
package_tag = 'python-runtime'
python = import('python').find_installation()
package_directory = python.get_install_dir(pure: false) / 'gpublas'

nanobind_directory = run_command(python, '-c', 'import nanobind; print(nanobind.__path__[0])', check: true).stdout().strip()
python_headers = python.dependency(include_type: 'system')
nanobind_headers = declare_dependency(dependencies: python_headers,
  compile_args: ['-isystem', nanobind_directory / 'include', '-DNB_DOMAIN=gpublas'])
nanobind = static_library('nanobind', nanobind_directory / 'src/nb_combined.cpp', dependencies: nanobind_headers,
  cpp_args: ['-isystem', nanobind_directory / 'ext/robin_map/include', '-fno-strict-aliasing', '-DNDEBUG'],
  gnu_symbol_visibility: 'hidden', pic: true, override_options: ['warning_level=0'])

extension_sources = []
foreach name : ['arguments', 'array', 'dlpack', 'host_staging', 'library', 'matmul', 'module', 'opencl_order',
  'queue_cache', 'routines', 'session']
  extension_sources += files('src' / name + '.cpp')
endforeach
foreach name : ['device', 'level3_execution', 'settings', 'stream', 'worker_pool']
  extension_sources += files('../compat/blas' / name + '.cpp')
endforeach
# The linker drops the drop-in's calls of the host BLAS. The C++ runtime is static, because an environment may have
# loaded an older one.
python.extension_module('_core', extension_sources, subdir: 'gpublas', install: true, install_tag: package_tag,
  dependencies: [gpublas_c_dep, nanobind_headers, python_headers], link_with: nanobind, cpp_args: '-ffunction-sections',
  link_args: ['-Wl,--gc-sections', '-static-libstdc++', '-Wl,--version-script=' + meson.current_source_dir() / 'src/exports.map'],
  link_depends: 'src/exports.map')

install_subdir('gpublas', install_dir: python.get_install_dir(pure: false), install_tag: package_tag,
  exclude_directories: '__pycache__')

# The command and the drop-ins keep their installed layout, from which `gpublas run` finds the libraries.
bundled = [[tool, 'bin', 'gpublas'], [blas_drop_in, 'lib', 'libgpublas_blas.so']]
if has_cuda
  bundled += [[cublas_drop_in, 'lib', 'libgpublas_cublas.so']]
endif
if not is_disabler(clblast_drop_in)
  bundled += [[clblast_drop_in, 'lib/gpublas', 'libclblast.so.1']]
endif
foreach file : bundled
  custom_target('bundled_' + file[2], input: file[0], output: file[2], command: ['cp', '@INPUT@', '@OUTPUT@'],
    install: true, install_dir: package_directory / file[1], install_tag: package_tag)
endforeach
