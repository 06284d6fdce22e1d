// What a failed build, launch or allocation disables, and for how long.
#include <boost/compute/user_event.hpp>
#include <gpublas/detail/gemm/driver.hpp>
#include <gpublas/detail/level1/plan.hpp>

#include "../reference/gemm.hpp"
#include "../reference/lapack.hpp"
#include "../reference/level1.hpp"
#include "../reference/level2.hpp"
#include "../reference/level3.hpp"
#include "../reference/transform.hpp"
#include "../support/checks.hpp"
#include "../support/fault_injection.hpp"

using namespace test;
namespace detail = gb::detail;

namespace {

// Makes the build of every program that contains `text` fail.
faulty_sources break_programs_with(const std::string& text) {
  return faulty_sources([text](std::string& source) {
    if (source.contains(text)) source += "\n#error injected\n";
  });
}

// Rejects each launch with more than 128 work-items in a group, and counts it in `rejection_count`.
faulty_launches reject_large_groups(int& rejection_count) {
  return faulty_launches([&rejection_count](const bc::kernel&, size_t group_size) {
    rejection_count += group_size > 128 ? 1 : 0;
    return group_size > 128 ? launch_fault::invalid_group_size : launch_fault::none;
  });
}

// An 8 x 8 x 4096 GEMM of ones.
gb::event enqueue_large_k_gemm(const gb::queue& q, const bc::buffer& ones, const bc::buffer& result) {
  const auto a = gb::row_major<float>(ones, 8, 4096);
  return gb::gemm(q, 1, a, gb::transposed(a), 0, gb::row_major<float>(result, 8, 8));
}

// Makes enqueue_large_k_gemm() use the workspace, which the preferred plan of most GPUs does not.
void force_workspace_plan(const gb::queue& q, const bc::buffer& ones, const bc::buffer& result) {
  const auto a = gb::row_major<float>(ones, 8, 4096), b = gb::transposed(a),
             c = gb::row_major<float>(result, 8, 8);
  const gb::coefficient<float> one = 1, zero = 0;
  const gemm_descriptor descriptor =
      detail::get_gemm_descriptor(q.get_settings(), {"gemm", a, b, c, one, zero});
  const std::vector<gemm_plan> plans = detail::enumerate_gemm_plans(get_properties(q), descriptor);
  const auto plan =
      std::ranges::find_if(plans, [](const gemm_plan& candidate) { return candidate.workspace_bytes > 0; });
  REQUIRE(plan != plans.end());
  detail::force_gemm_plan(q.get_state(), descriptor, *plan);
}

gemm_descriptor make_large_descriptor(precision type) {
  gemm_descriptor descriptor = detail::make_gemm_descriptor(type, type, 4096, 4096, 4096);
  descriptor.workspace_limit = gb::default_workspace_limit;
  return descriptor;
}

}  // namespace

TEST_SUITE_BEGIN("fallback");

TEST_CASE("a workspace whose allocation fails at a launch is not used again") {
  const gb::queue q = make_cold_queue();
  const bc::buffer ones = upload(float_vector(size_t{8} * 4096, 1), q), result = upload(float_vector(64), q);
  force_workspace_plan(q, ones, result);
  for (const cl_int status : {CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY}) {
    // The driver can never allocate the first workspace that a launch uses.
    bc::buffer unallocatable;
    const faulty_calls injected_failure([&](const std::string& function) {
      if (function != "clEnqueueNDRangeKernel" || q.get_state().workspace.get() == nullptr) return CL_SUCCESS;
      if (unallocatable.get() == nullptr) unallocatable = q.get_state().workspace;
      return q.get_state().workspace == unallocatable ? status : CL_SUCCESS;
    });
    check_throws(gb::errc::opencl, std::to_string(status), [&] { enqueue_large_k_gemm(q, ones, result); });
    enqueue_large_k_gemm(q, ones, result);
    CHECK(download<float>(result, q) == float_vector(64, 4096));
  }
}

TEST_CASE("a call succeeds if only the growth of the workspace beyond its need fails") {
  const gb::queue q = make_cold_queue();
  const bc::buffer ones = upload(float_vector(size_t{8} * 4096, 1), q), result = upload(float_vector(64), q);
  force_workspace_plan(q, ones, result);
  enqueue_large_k_gemm(q, ones, result);
  const index_t required_bytes = q.get_state().workspace_bytes;
  REQUIRE(required_bytes > 0);
  q.get_state().workspace_bytes = required_bytes - 1;
  const faulty_calls injected_failure([&](const std::string& function) {
    const bool is_oversized =
        function == "clEnqueueNDRangeKernel" && q.get_state().workspace_bytes > required_bytes;
    return is_oversized ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
  });
  gb::fill(q, 0, gb::vector<float>(result, 64));
  enqueue_large_k_gemm(q, ones, result);
  CHECK(download<float>(result, q) == float_vector(64, 4096));
}

TEST_CASE("a call whose large workspace cannot be allocated uses a smaller one") {
  // The triangle spans several tiles, so trmm packs all of B, unless the workspace limit divides it.
  constexpr index_t order = 300, rhs_count = 20'000, available_bytes = 16 << 20;
  const gb::queue q = make_cold_portable_queue();
  const bc::buffer a = upload(float_vector(order * order, 1), q);
  const auto compute_last_element = [&] {
    const bc::buffer b = upload(float_vector(order * rhs_count, 1), q);
    gb::trmm(q, gb::left, 1, gb::triangular(gb::row_major<float>(a, order, order), gb::lower),
             gb::row_major<float>(b, order, rhs_count));
    return download<float>(b, q).back();
  };
  CHECK(compute_last_element() == order);
  REQUIRE(get_workspace_bytes(q) > available_bytes);
  const faulty_calls injected_failure([&](const std::string& function) {
    const bool is_too_large =
        function == "clEnqueueNDRangeKernel" && q.get_state().workspace_bytes > available_bytes;
    return is_too_large ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
  });
  CHECK(compute_last_element() == order);
  CHECK(get_workspace_bytes(q) <= available_bytes);
}

TEST_CASE("a failed command on an out-of-order queue does not fail later users of the workspace") {
  const gb::queue q = make_queue(get_shared_queue().context(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const bc::buffer ones = upload(float_vector(size_t{8} * 4096, 1), q), result = upload(float_vector(64), q);
  force_workspace_plan(q, ones, result);
  bc::user_event failed(q.context());
  failed.set_status(CL_OUT_OF_RESOURCES);
  q.get_state().workspace_user = failed;
  CHECK(download<float>(result, q, enqueue_large_k_gemm(q, ones, result)) == float_vector(64, 4096));
}

TEST_CASE("CL_OUT_OF_RESOURCES does not disable a kernel beyond the call that it fails") {
  const gb::queue q = make_cold_portable_queue();
  const bc::buffer ones = upload(float_vector(size_t{8} * 4096, 1), q), result = upload(float_vector(64), q);
  const std::function<void()> calls[] = {[&] { gb::fill(q, 4096, gb::vector<float>(result, 64)); },
                                         [&] { enqueue_large_k_gemm(q, ones, result); }};
  for (const auto& call : calls) {
    // Returns the programs of the successful launches, after the first `failure_count` have failed.
    const auto run_with_failures = [&](int failure_count) {
      std::vector<cl_program> programs;
      const faulty_launches injected_failure([&](const bc::kernel& kernel, size_t) {
        if (failure_count-- > 0) return launch_fault::out_of_resources;
        programs.push_back(kernel.get_info<cl_program>(CL_KERNEL_PROGRAM));
        return launch_fault::none;
      });
      call();
      CHECK(download<float>(result, q) == float_vector(64, 4096));
      return programs;
    };
    run_with_failures(2);  // on a cold queue, this fails GEMM's self-test
    run_with_failures(0);
    const std::vector<cl_program> preferred = run_with_failures(0);
    CHECK(run_with_failures(1) == preferred);
    for (int repetition = 0; repetition < 3; ++repetition) {
      CHECK(run_with_failures(2) != preferred);
      CHECK(run_with_failures(0) == preferred);
    }
  }
}

TEST_CASE("a period in which every launch fails leaves no kernel disabled") {
  const gb::queue q = make_cold_queue();
  const bc::buffer x = upload(float_vector(100, 1), q);
  const auto scale = [&] { gb::scal(q, 2, gb::vector<float>(x, 100)); };
  const auto fail_every_launch = [&] {
    const faulty_launches injected_failure(
        [](const bc::kernel&, size_t) { return launch_fault::out_of_resources; });
    for (int call = 0; call < 3; ++call) CHECK_THROWS_AS(scale(), gb::error);
  };
  const index_t preferred_group_size =
      detail::map_family::get_defaults(get_properties(q), precision::float32).group_size;
  // With inline PTX, the first period fails the self-test, and only the second reaches the kernel of scal.
  fail_every_launch();
  CHECK(record_launches(q, scale).at(0).group_size == preferred_group_size);
  fail_every_launch();
  const int build_count = get_build_count(q);
  CHECK(record_launches(q, scale).at(0).group_size == preferred_group_size);
  CHECK(get_build_count(q) == build_count);
  CHECK(download<float>(x, q) == float_vector(100, 4));
  CHECK(q.get_state().device->disabled_ptx_features == 0);
}

TEST_CASE("a kernel that always lacks resources is retried with exponential backoff") {
  const gb::queue q = make_cold_portable_queue();
  int failure_count = 0;
  const faulty_launches injected_failure([&](const bc::kernel&, size_t group_size) {
    failure_count += group_size > 128 ? 1 : 0;
    return group_size > 128 ? launch_fault::out_of_resources : launch_fault::none;
  });
  const bc::buffer x = upload(float_vector(100, 1), q);
  for (int call = 0; call < 101; ++call) gb::scal(q, -1, gb::vector<float>(x, 100));
  CHECK(download<float>(x, q) == float_vector(100, -1));
  CHECK(failure_count == 2 * 7);  // twice each in calls 0, 1, 3, 7, 15, 31 and 63
}

TEST_CASE("a pack kernel that does not build disables only the plans that use it") {
  SKIP_UNLESS(!is_on_oclgrind(), "Oclgrind is too slow for this product");
  const gb::queue q = get_properties().is_cpu ? make_cold_portable_queue() : make_cold_queue();
  const auto device = q.get_state().device;
  gemm_descriptor misaligned = make_large_descriptor(precision::half);
  misaligned.a.alignment = misaligned.b.alignment = 2;
  const gemm_plan preferred = detail::enumerate_gemm_plans(device->properties, misaligned).at(0);
  REQUIRE(packs_an_input(preferred));

  const faulty_sources injected_error = break_programs_with("\"transform/pack.cl\"");
  const gemm_plan fallback = detail::compile_best_gemm_plan(device, misaligned).plan;
  CHECK_FALSE(packs_an_input(fallback));
  CHECK(uses_tensor_cores(fallback.config) == uses_tensor_cores(preferred.config));
  CHECK(device->disabled_ptx_features == 0);
}

TEST_CASE("a tensor-core program that does not build disables no other") {
  SKIP_UNLESS(get_properties().cuda_arch == 90 && get_properties().cuda_version >= 1203,
              "the device has no tensor maps");
  const auto device = make_cold_queue().get_state().device;
  const faulty_sources injected_error = break_programs_with("\"gemm/tensor/tensor_map.cl\"");
  for (const precision type : {precision::half, precision::float32}) {
    const gemm_kernel_config config =
        detail::compile_best_gemm_plan(device, make_large_descriptor(type)).plan.config;
    CHECK(config.get_name() == "wgmma");
    CHECK(config.producer != detail::producer_kind::tma);
  }
  CHECK(device->validated_ptx_features == (detail::ptx_helpers | detail::ptx_sm90a));
}

TEST_CASE("without the sm_90a target, GEMM falls back to mma.sync after one failed build") {
  SKIP_UNLESS(get_properties().cuda_arch == 90, "the device is not a Hopper GPU");
  const auto device = make_cold_queue().get_state().device;
  const faulty_sources injected_error = break_programs_with("#define MASKED 1");
  CHECK(
      detail::compile_best_gemm_plan(device, make_large_descriptor(precision::half)).plan.config.get_name() ==
      "mma");
  CHECK(device->disabled_ptx_features == detail::ptx_sm90a);
  CHECK(device->programs.get_build_count() <= 5);
}

TEST_CASE("kernels that were built with inline PTX are not used once it is disabled") {
  SKIP_UNLESS(get_properties().cuda_arch >= 80, "the device has no inline PTX");
  const gb::queue q = make_cold_queue();
  for (const unsigned disabled : {0U, unsigned{detail::ptx_helpers}}) {
    q.get_state().device->disabled_ptx_features = disabled;
    level2_call call = make_random_level2_call(precision::float32, 1, 700);
    for (unsigned seed = 2; call.operation != level2_operation::solve; ++seed)
      call = make_random_level2_call(precision::float32, seed, 700);
    CHECK(run_level2(q, call) == "");
    const bc::buffer ones = upload(float_vector(1 << 20, 1), q);
    CHECK(gb::sum(q, gb::vector<float>(ones, 1 << 20)) == 1 << 20);
  }
}

TEST_CASE("GEMM falls back to the portable kernel if PTX does not build") {
  SKIP_UNLESS(get_properties().cuda_arch == 0 && !is_on_oclgrind(), "this compiler accepts PTX");
  const gb::queue q = make_cold_queue();
  detail::device_properties& properties = get_properties(q);
  properties.is_cpu = false;
  properties.cuda_arch = 90;
  const gemm_descriptor descriptor =
      detail::make_gemm_descriptor(precision::half, precision::half, 4096, 4096, 4096);
  const gemm_plan plan = detail::compile_best_gemm_plan(q.get_state().device, descriptor).plan;
  CHECK(plan.config.get_name() == "portable");
  CHECK(q.get_state().device->disabled_ptx_features == detail::ptx_helpers);
  CHECK(gemm_fixture(q, make_gemm_case(precision::half, 64, 64, 64)).run() == "");
}

TEST_CASE("a kernel falls back to smaller work-groups if its launch is rejected") {
  const gb::queue q = make_cold_portable_queue();
  int rejection_count = 0;
  const faulty_launches injected_failure = reject_large_groups(rejection_count);
  const bc::buffer x = upload(float_vector(1000, 1), q);
  gb::scal(q, 2, gb::vector<float>(x, 1000));
  CHECK(gb::asum(q, gb::vector<float>(x, 1000)) == 2000);
  CHECK(rejection_count == 2);
  gb::scal(q, 2, gb::vector<float>(x, 1000));
  CHECK(rejection_count == 2);
}

TEST_CASE("GEMM falls back to smaller work-groups if its launch is rejected") {
  SKIP_UNLESS(!is_on_oclgrind(),
              "GEMM detects rejected launches in its self-tests, which do not run on Oclgrind");
  const gb::queue q = make_cold_portable_queue();
  int rejection_count = 0;
  const faulty_launches injected_failure = reject_large_groups(rejection_count);
  CHECK(gemm_fixture(q, make_gemm_case(precision::float32, 4, 128, 3000)).run() == "");
  CHECK(rejection_count > 0);
}

TEST_CASE("a CPU with a maximum work-group size of 1 runs every family") {
  SKIP_UNLESS(get_properties().is_cpu, "the device is not a CPU");
  const gb::queue q = make_cold_queue();
  get_properties(q).max_work_group_size = 1;
  const faulty_launches injected_failure([](const bc::kernel&, size_t group_size) {
    return group_size > 1 ? launch_fault::invalid_group_size : launch_fault::none;
  });
  for (unsigned seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    CHECK(run_random_level1_call(q, precision::float32, seed, 6000) == "");
    CHECK(run_level2(q, make_random_level2_call(precision::float32, seed, 300)) == "");
  }
  CHECK(gemm_fixture(q, make_gemm_case(precision::float32, 5, 5, 9000)).run() == "");
  CHECK(gemm_fixture(q.workspace_limit(0), make_gemm_case(precision::float32, 30, 20, 10)).run() == "");
  CHECK(run_cholesky(q, precision::float32, 100, 1) == "");
  CHECK(run_col2im(q, make_random_convolution(precision::float32, 2)) == "");
}

TEST_CASE("the self-test rejects a kernel that computes a wrong product") {
  const gemm_fixture fixture(get_shared_queue(), make_gemm_case(precision::float32, 64, 64, 64));
  const gemm_descriptor descriptor = fixture.get_descriptor();
  const auto device = get_shared_queue().get_state().device;
  const auto plans = fixture.list_plans();
  const auto shallow =
      std::find_if(plans.begin(), plans.end(), [](const auto& plan) { return !plan.config.can_split_k(); });
  REQUIRE(shallow != plans.end());
  detail::compiled_gemm compiled = detail::compile_gemm_plan(device, descriptor, *shallow);
  CHECK_NOTHROW(detail::run_gemm_self_test(device, descriptor, compiled));
  compiled.plan.config.a.is_k_major =
      !compiled.plan.config.a.is_k_major;  // the kernel was compiled for the other layout
  check_throws(gb::errc::kernel_failed, "self-test",
               [&] { detail::run_gemm_self_test(device, descriptor, compiled); });
}

TEST_SUITE_END();
