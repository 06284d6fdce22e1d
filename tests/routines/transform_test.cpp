// Matrix copies and conversions, im2col, col2im and convolution.
#include "../reference/transform.hpp"

#include "../reference/gemm.hpp"
#include "../support/checks.hpp"
#include "../support/fault_injection.hpp"

using namespace test;
using gb::errc;

TEST_SUITE_BEGIN("transform");

TEST_EACH_PRECISION("random matrix copies", check_random_copies) {
  const precision other_type =
      gb::detail::is_complex(type)
          ? (type == precision::complex64 ? precision::complex128 : precision::complex64)
          : floating_point_types[(static_cast<int>(type) + 3) % 4];
  for (int call = 0; call < scale_call_count(get_properties().is_cpu ? 9 : 30); ++call) {
    const unsigned seed = 100000 * static_cast<unsigned>(type) + call;
    CAPTURE(seed);
    CHECK(run_random_copy(call % 4 == 1 ? get_portable_queue() : get_shared_queue(), type,
                          call % 3 == 2 && is_supported(other_type) ? other_type : type, seed,
                          clamp_size_for_oclgrind(300, 140)) == "");
  }
}

TEST_CASE("a conjugate-transposed copy") {
  const bc::buffer a = upload<complex_float>({{1, 1}, {2, 2}, {3, 3}, {4, 4}}),
                   b = upload(std::vector<complex_float>(4));
  gb::omatcopy(get_shared_queue(), 1, gb::adjoint(gb::col_major<complex_float>(a, 2, 2)),
               gb::col_major<complex_float>(b, 2, 2));
  CHECK(download<complex_float>(b) == std::vector<complex_float>{{1, -1}, {3, -3}, {2, -2}, {4, -4}});
}

TEST_CASE("an output band may have a single element") {
  const bc::buffer source = upload<float>({5, 6, 7}), target = upload<float>({0, 0, 0});
  gb::convert(get_shared_queue(), gb::col_major<float>(source, 3, 1),
              gb::banded(gb::row_major<float>(target, 3, 1, 1), 0, 0));
  CHECK(download<float>(target) == float_vector{5, 0, 0});
}

TEST_CASE("copies in place") {
  const gb::queue& q = get_shared_queue();
  const bc::buffer x = upload<float>({1, 2, NAN, 3}), y = upload<float>({10, 20, 30, 40});
  const auto a = gb::col_major<float>(x, 2, 2), b = gb::col_major<float>(y, 2, 2);
  gb::convert(q, gb::symmetric(a, gb::lower), a);
  CHECK(download<float>(x) == float_vector{1, 2, 2, 3});
  gb::geam(q, 2, a, 1, gb::transposed(b), a);
  CHECK(download<float>(x) == float_vector{12, 34, 24, 46});
  gb::omatcopy(q, -1, gb::triangular(a, gb::upper, gb::unit), a);
  CHECK(download<float>(x) == float_vector{-1, 0, -24, -1});
  check_throws(errc::overlap, "omatcopy: the output B overlaps",
               [&] { gb::omatcopy(q, 1, gb::transposed(a), a); });
  check_throws(errc::overlap, "overlaps the input A",
               [&] { gb::omatcopy(q, 2, gb::symmetric(a, gb::lower), a); });
  check_throws(errc::shape_mismatch, "A is 2 x 1 and B is 2 x 2",
               [&] { gb::convert(q, b.block(0, 0, 2, 1), a); });
  check_throws(errc::shape_mismatch, "pad: A is 2 x 2 and B is 2 x 1",
               [&] { gb::pad(q, b, a.block(0, 0, 2, 1)); });
}

TEST_CASE("a double is rounded to 16 bits once") {
  skip_unless_supported(precision::float64);
  for (const gb::queue& q : {get_shared_queue(), get_portable_queue()}) {
    // Rounded to float, the first two would be exact ties, which then round to even.
    const bc::buffer x = upload<double>({1 + 0x1p-11 + 0x1p-40, 1 + 0x1p-8 + 0x1p-40, 1e300, -1e-300}, q);
    const auto convert_to = [&](auto zero) {
      using T = decltype(zero);
      const bc::buffer y = upload(std::vector<T>(4), q);
      gb::convert(q, gb::col_major<double>(x, 2, 2), gb::col_major<T>(y, 2, 2));
      const std::vector<T> result = download<T>(y, q);
      return float_vector(result.begin(), result.end());
    };
    CHECK(convert_to(gb::half{}) == float_vector{1 + 0x1p-10F, 1 + 0x1p-8F, INFINITY, 0});
    CHECK(convert_to(gb::bfloat16{}) == float_vector{1, 1 + 0x1p-7F, INFINITY, 0});
  }
}

TEST_CASE("a long tridiagonal matrix changes storage in linear time") {
  const index_t n = clamp_size_for_oclgrind(1'000'000, 1000);
  float_vector band(3 * n);
  for (index_t index = 0; index < 3 * n; ++index) band[index] = static_cast<float>(index % 3 + 1);
  const bc::buffer x = upload(band), y = upload(float_vector(3 * n, 7));
  // A work-group copies a tile of a fixed size, so the time is proportional to the number of work-groups.
  const auto count_work_groups = [&](index_t order) {
    const std::vector<kernel_launch> launches = record_launches(get_shared_queue(), [&] {
      gb::convert(get_shared_queue(), gb::banded(gb::col_major<float>(x, order, order, 3), 1, 1),
                  gb::banded(gb::row_major<float>(y, order, order, 3), 1, 1));
    });
    REQUIRE(launches.size() == 1);
    return launches[0].group_count;
  };
  const index_t half_order_group_count = count_work_groups(n / 2);
  CHECK(count_work_groups(n) <= 2 * half_order_group_count);
  std::reverse(band.begin(), band.end());
  band.front() = band.back() = 7;
  CHECK((download<float>(y) == band));
}

TEST_EACH_PRECISION("random convolutions", check_random_convolutions) {
  for (int call = 0; call < scale_call_count(get_properties().is_cpu || is_on_oclgrind() ? 20 : 8); ++call) {
    const convolution_spec conv = make_random_convolution(type, 100000 * static_cast<unsigned>(type) + call);
    CAPTURE(conv.seed);
    CHECK(run_im2col(get_shared_queue(), conv) == "");
    CHECK(run_col2im(get_shared_queue(), conv) == "");
    CHECK(make_convgemm_runner(get_shared_queue(), conv)() == "");
  }
}

TEST_EACH_PRECISION("convolution on every mainloop", check_convolution_mainloops) {
  SKIP_UNLESS(!get_properties().is_cpu || type == precision::float32,
              "a CPU runs these GPU kernels in float only");
  const gb::queue& q = get_properties().is_cpu ? get_portable_queue() : get_shared_queue();
  for (unsigned iteration = 0;
       iteration < (type == precision::float32 && !get_properties().is_cpu ? 3U : 1U) * get_round_count();
       ++iteration) {
    const convolution_spec conv{
        type,
        {{clamp_size_for_oclgrind(19, 8), clamp_size_for_oclgrind(21, 8)}, 3, 1, {1, iteration % 2 + 1}},
        clamp_size_for_oclgrind(24, 8),
        clamp_size_for_oclgrind(72, 16),
        2,
        iteration + static_cast<unsigned>(type)};
    CAPTURE(conv.seed);
    // The small workspace limit divides a packed image into panels.
    const gb::queue limited_queue = q.workspace_limit(iteration == 2 ? 600'000 : gb::default_workspace_limit);
    check_forced_plans(limited_queue, conv.seed, make_convgemm_runner(limited_queue, conv));
    CHECK(run_im2col(q, conv) == "");
  }
}

TEST_CASE("col2im on rows that a CPU sums in several chunks") {
  for (unsigned seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    const convolution_spec conv{
        precision::float32, {{2, 1100}, {2, 3}, 1, {1, seed % 3 + 1}, {1, seed % 2 + 1}}, 2, 1, 0, seed};
    CHECK(run_col2im(get_shared_queue(), conv) == "");
  }
}

TEST_CASE("cross-correlation, convolution and a fused bias") {
  const gb::queue& q = get_shared_queue();
  const bc::buffer image = upload<float>({1, 2, 3, 4, 5, 6}), weights = upload<float>({1, 10});
  const bc::buffer output_buffer = upload(float_vector(4, NAN)), bias = upload<float>({-30});
  const auto filters = gb::row_major<float>(weights, 1, 2), pixels = gb::row_major<float>(image, 1, 6),
             output = gb::row_major<float>(output_buffer, 1, 4);
  gb::window window{{2, 3}, {1, 2}};
  gb::convgemm(q, window, 1, filters, pixels, 0, output);
  CHECK(download<float>(output_buffer) == float_vector{21, 32, 54, 65});
  window.mode = gb::kernel_mode::convolution;
  gb::convgemm(q, window, 1, filters, pixels, 0, output, gb::row_bias(gb::vector<float>(bias, 1)), gb::relu);
  CHECK(download<float>(output_buffer) == float_vector{0, 0, 15, 26});

  const auto check_invalid_window = [&](errc code, const char* expected_text,
                                        const gb::window& invalid_window) {
    check_throws(code, expected_text,
                 [&] { gb::convgemm(q, invalid_window, 1, filters, pixels, 0, output); });
  };
  check_invalid_window(errc::invalid_argument, "the window's stride is 0 x 0", {{2, 3}, {1, 2}, 0, 0});
  check_invalid_window(errc::shape_mismatch, "the image has 6 pixels", {{3, 3}, {1, 2}});
  check_invalid_window(errc::shape_mismatch, "the image as columns is 2 x 16", {{2, 3}, {1, 2}, 1});
  check_throws(errc::shape_mismatch, "2 taps at 4 positions", [&] { gb::im2col(q, window, pixels, output); });
}

TEST_SUITE_END();
