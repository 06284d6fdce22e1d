// Cholesky factorizations and solves.
#include "../reference/lapack.hpp"

#include "../support/checks.hpp"

using namespace test;
using gb::errc;

namespace {

// Runs each order on each kind of data, for `call` with those two members replaced.
void check_each_kind_of_data(const gb::queue& q, cholesky_batch_case call,
                             std::initializer_list<index_t> orders) {
  using enum cholesky_data;
  for (int round = 0; round < get_round_count(); ++round)
    for (const index_t order : orders)
      for (const cholesky_data data : {well_conditioned, ill_conditioned, badly_scaled, indefinite}) {
        call.order = order, call.data = data, ++call.seed;
        INFO("order ", order, ", data ", static_cast<int>(data), ", seed ", call.seed);
        CHECK(run_cholesky_batch(q, call) == "");
      }
}

}  // namespace

TEST_SUITE_BEGIN("lapack");

TEST_EACH_PRECISION("Cholesky factors and solves", check_cholesky) {
  unsigned seed = 10 * static_cast<unsigned>(type);
  for (const index_t order : {0, 1, 31, 129, 296}) {
    CAPTURE(order);
    CHECK(run_cholesky(get_shared_queue(), type, order, ++seed) == "");
  }
  if (type == precision::float32 || type == precision::complex128)
    CHECK(run_cholesky(get_portable_queue(), type, 150, ++seed) == "");
}

// With these seeds, subtracting each term from the diagonal separately gives too large a residual.
TEST_CASE("potrf sums small terms before it subtracts them from a large diagonal") {
  skip_unless_supported(precision::complex128);
  for (const unsigned seed : {295064, 556896, 592132, 785712})
    CHECK(run_cholesky(get_portable_queue(), precision::complex128, seed / 7 % 36, seed) == "");
}

TEST_CASE("potrf reports the first pivot that fails, and keeps the factor before it") {
  unsigned seed = 0;
  for (const index_t pivot : {1, 2, 64, 65, 128, 129, 200, 290}) {
    CAPTURE(pivot);
    CHECK(run_cholesky(get_shared_queue(), precision::float32, 290, ++seed, pivot) == "");
  }
  CHECK(run_cholesky(get_portable_queue(), precision::float32, 150, 1, 70) == "");
}

TEST_CASE("potrf computes an exact factor, and rejects invalid views") {
  const gb::queue& q = get_shared_queue();
  const bc::buffer x = upload<float>({4, 7, 6, 25}), y = upload(std::vector<complex_float>(4));
  const auto a = gb::col_major<float>(x, 2, 2);
  check_throws(errc::invalid_argument, "A must be a symmetric view", [&] { (void)gb::potrf(q, a); });
  check_throws(errc::invalid_argument, "A must be a hermitian view",
               [&] { (void)gb::potrf(q, gb::symmetric(gb::col_major<complex_float>(y, 2, 2), gb::lower)); });
  check_throws(errc::overlap, "info",
               [&] { gb::potrf(q, gb::symmetric(a, gb::upper), gb::scalar<index_t>(x)); });
  CHECK(gb::potrf(q, gb::symmetric(a, gb::upper)) == 0);
  CHECK(download<float>(x) == float_vector{2, 7, 3, 4});
}

TEST_EACH_PRECISION("batched Cholesky factors and solves", check_batched_cholesky) {
  const unsigned seed = 1000 * static_cast<unsigned>(type);
  check_each_kind_of_data(get_shared_queue(), {type, 0, 37, {}, seed}, {0, 1, 4, 5, 16, 17});
  check_each_kind_of_data(get_shared_queue(), {type, 0, 3, {}, seed + 500}, {32, 33, 64, 65, 129});
}

TEST_CASE("a GPU factors small matrices several to a work-group") {
  const gb::queue& q = get_portable_queue();
  check_each_kind_of_data(q, {precision::float32, 0, 35, {}, 100, false},
                          {1, 4, 5, 8, 9, 12, 13, 16, 17, 24, 25, 32});
  for (const precision type : filter_supported({precision::half, precision::complex128}))
    check_each_kind_of_data(q, {type, 0, 35, {}, 200, false}, {7});
}

// With one compute unit, every batch fills the device. NVIDIA's work-groups share the entries of the small
// one.
TEST_CASE("a GPU factors the entries of a batch in tiles") {
  for (const gb::queue& model : get_shared_and_portable_queues()) {
    if (get_properties(model).is_cpu) continue;
    const gb::queue q = make_queue_with_compute_units(model, 1);
    check_each_kind_of_data(q, {precision::float32, 0, 9, {}, 300, false}, {33, 63, 64, 65, 96, 97});
    check_each_kind_of_data(q, {precision::float32, 0, 2, {}, 400, false}, {128, 129, 256, 257});
    // Complex doubles have smaller tiles, and real doubles have a product of their own only on NVIDIA.
    for (const precision type : filter_supported({precision::float64, precision::complex128}))
      if (type == precision::complex128 || get_properties(q).cuda_arch != 0)
        check_each_kind_of_data(q, {type, 0, 9, {}, 500, false}, {33, 48, 49, 70});
  }
}

TEST_CASE("potrf factors one matrix, or too few to fill the device, on both sides of a panel's width") {
  check_each_kind_of_data(get_shared_queue(), {precision::float32, 0, 0, {}, 600},
                          {63, 64, 65, 128, 129, 256, 257});
  const gb::queue q = make_queue_with_compute_units(get_portable_queue(), 4);
  check_each_kind_of_data(q, {precision::float32, 0, 3, {}, 700, false}, {64, 65});
}

TEST_CASE("potrf splits a large matrix into panels, and repeats its bits") {
  const gb::queue q =
      get_properties().is_cpu ? get_shared_queue() : make_queue_with_compute_units(get_shared_queue(), 2);
  for (const precision type : filter_supported({precision::float32, precision::float64}))
    for (const cholesky_data data : {cholesky_data::ill_conditioned, cholesky_data::indefinite})
      CHECK(run_cholesky_batch(q, {type, 530, 0, data, 800 + static_cast<unsigned>(type)}) == "");

  const index_t order = clamp_size_for_oclgrind(700, 40);
  float_vector values(order * order);
  for (index_t i = 0; i < order * order; ++i)
    values[i] = i % (order + 1) == 0 ? 900 : std::sin(static_cast<float>(i % 9973));
  const auto compute_factor = [&] {
    const bc::buffer a = upload(values);
    CHECK(gb::potrf(get_shared_queue(), gb::symmetric(gb::col_major<float>(a, order, order), gb::lower)) ==
          0);
    return download<float>(a);
  };
  const float_vector first = compute_factor();
  for (int i = 0; i < 4; ++i) CHECK(compute_factor() == first);
}

TEST_CASE("a 16-bit batch is factored a few entries at a time under a small workspace limit") {
  for (const index_t limit : {0, 500'000})
    for (const cholesky_data data : {cholesky_data::well_conditioned, cholesky_data::indefinite})
      CHECK(run_cholesky_batch(get_shared_queue().workspace_limit(limit),
                               {precision::half, 130, 5, data, 900, false}) == "");
}

TEST_CASE("batched potrf needs one info for each entry") {
  const gb::queue& q = get_shared_queue();
  const bc::buffer x = upload<float>({4, 9, -1, 25}), infos = upload<index_t>({7, 7, 7, 7});
  const auto make_batch = [&](index_t count) {
    return gb::batch(gb::symmetric(gb::col_major<float>(x, 1, 1), gb::lower), count, 1);
  };
  const auto check_rejected = [&](errc code, const std::string& text, const auto& info) {
    check_throws(code, text, [&] { gb::potrf(q, make_batch(2), info); });
  };
  check_rejected(errc::invalid_argument, "info must be a vector", gb::scalar<index_t>(infos));
  check_rejected(errc::shape_mismatch, "info has 3 elements and A has 2 entries",
                 gb::vector<index_t>(infos, 3));
  check_rejected(errc::invalid_argument, "not a batch", gb::batch(gb::vector<index_t>(infos, 2), 2, 2));
  check_rejected(errc::out_of_bounds, "info", gb::vector<index_t>(infos, 2, 1, 3));
  check_rejected(errc::overlap, "info", gb::vector<index_t>(infos, 2, 0));
  check_rejected(errc::overlap, "info", gb::vector<index_t>(x, 2));
  gb::potrf(q, make_batch(0), gb::vector<index_t>(infos, 0));
  CHECK(download<index_t>(infos) == std::vector<index_t>{7, 7, 7, 7});
  gb::potrf(q, make_batch(4), gb::vector<index_t>(infos, 4));
  CHECK(download<index_t>(infos) == std::vector<index_t>{0, 0, 1, 0});
  const float_vector factors = download<float>(x);
  CHECK(float_vector{factors[0], factors[1], factors[3]} == float_vector{2, 3, 5});
}

TEST_SUITE_END();
