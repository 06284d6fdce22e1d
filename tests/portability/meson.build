# Programs that need compiler flags of their own.
test('fast math', executable('fast_math_test', 'fast_math_test.cpp', dependencies: [gpublas_dep, doctest],
  cpp_args: '-ffast-math', link_args: '-ffast-math', override_options: ['optimization=1']), timeout: 300)

queue_owner = static_library('queue_owner', 'queue_owner.cpp', dependencies: gpublas_dep,
  gnu_symbol_visibility: 'inlineshidden', override_options: ['optimization=0'])
queue_owners = []
foreach name : ['first', 'second']
  queue_owners += shared_module(name, link_whole: queue_owner, dependencies: gpublas_dep)
endforeach
test('shared libraries', executable('shared_libraries_test', 'shared_libraries_test.cpp', dependencies: [doctest, dl],
  override_options: ['optimization=0']), depends: queue_owners, workdir: meson.current_build_dir(), timeout: 300)

test('other hosts', find_program('other_hosts.sh'), timeout: 600)
