# Unless -Dtools=enabled, a missing CLI11 only disables the command.
tool_cli11 = dependency('CLI11', include_type: 'system', required: get_option('tools').enabled(), disabler: true)
tool = executable('gpublas', 'gpublas.cpp', 'cache.cpp', 'check.cpp', 'devices.cpp', 'run.cpp', 'tune.cpp',
  dependencies: [gpublas_core_dep, tool_cli11], install: true,
  cpp_args: ['-DGPUBLAS_LIBDIR="@0@"'.format(get_option('prefix') / get_option('libdir')),
    '-DGPUBLAS_BINDIR="@0@"'.format(get_option('prefix') / get_option('bindir'))])
