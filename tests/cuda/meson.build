# The two programs link the mocks, which have the names of NVIDIA's libraries. Elsewhere they load the real ones.
unoptimized = {'override_options': ['optimization=0']}
mock_driver = shared_library('cuda', 'mock_driver.cpp', 'mock_kernels.cpp', soversion: 1,
  dependencies: [gpublas_dep, cuda_headers, dl], kwargs: unoptimized)
mock_opencl = shared_library('nvidia-opencl', 'mock_opencl.cpp', soversion: 1, dependencies: dl, kwargs: unoptimized)
mock_library_path = 'LD_LIBRARY_PATH=' + meson.current_build_dir()
# As in a container, no ICD file exists.
mock_environment = [mock_library_path, 'OCL_ICD_VENDORS=' + meson.current_source_dir()]
mock_options = {'suite': 'cuda', 'timeout': 900, 'depends': [mock_driver, mock_opencl, cublas_drop_in]}

test('cuda', executable('cuda_test', 'cuda_test.cpp', 'ptx_test.cpp', link_with: mock_driver,
  dependencies: [gpublas_core_dep, doctest, dl, cuda_headers], kwargs: unoptimized), env: mock_environment, kwargs: mock_options)
test('cuda smoke', tests, args: ['--test-suite=smoke'],
  env: ['GPUBLAS_TEST_CUDA=1', mock_library_path], kwargs: mock_options)

mock_cublas_objects = static_library('mock_cublas', 'mock_cublas.cpp', dependencies: [boost, cuda_headers], pic: true,
  kwargs: unoptimized)
cublas_test_objects = static_library('cublas_test', 'cublas_test.cpp', 'cublas_forwarding_test.cpp',
  dependencies: [doctest_headers, cuda_headers], kwargs: unoptimized)
preload = 'LD_PRELOAD=' + cublas_drop_in.full_path()
foreach major : ['12', '13']
  versions = configure_file(input: 'mock_cublas.map.in', output: 'mock_cublas_@0@.map'.format(major),
    configuration: {'major': major})
  mock_cublas = shared_library('cublas_mock_' + major, link_whole: mock_cublas_objects, link_depends: versions,
    link_args: '-Wl,--version-script=@0@/mock_cublas_@1@.map'.format(meson.current_build_dir(), major))
  cublas_test = executable('cublas_test_' + major, link_whole: cublas_test_objects, link_with: [mock_driver, mock_cublas],
    dependencies: [doctest, dl])
  test('cublas @0@ forwarding'.format(major), cublas_test, args: '--test-suite=forwarding',
    env: mock_environment + [preload, 'GPUBLAS_OFFLOAD_MEMORY=64'], kwargs: mock_options)
endforeach
test('cublas translation', cublas_test, args: '--test-suite=translation',
  env: mock_environment + [preload, 'GPUBLAS_OFFLOAD=all'], kwargs: mock_options)
test('run', find_program('run.sh'), args: [tool, cublas_test, cublas_drop_in], env: mock_environment, kwargs: mock_options)
