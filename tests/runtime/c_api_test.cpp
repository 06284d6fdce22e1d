// Each C routine must give the bits of its C++ namesake, and each mistake a status and a message.
#include <gpublas/gpublas.h>

#include <boost/compute/user_event.hpp>
#include <gpublas/gpublas.hpp>
#include <thread>

#include "../support/operands.hpp"

using namespace test;
using complex_float = std::complex<float>;

namespace {

// One argument in both languages.
template <class C, class Cpp>
struct argument {
  C c;
  Cpp cpp;
};

using queue_handle = std::unique_ptr<gpublas_queue, decltype(&gpublas_release_queue)>;

queue_handle wrap_shared_queue() {
  gpublas_queue* handle = nullptr;
  REQUIRE(gpublas_wrap_opencl_queue(get_shared_queue().command_queue(), &handle) == GPUBLAS_SUCCESS);
  return {handle, gpublas_release_queue};
}

template <class T>
constexpr gpublas_type c_type = static_cast<gpublas_type>(static_cast<int>(gb::precision_of<T>) + 1);

// One buffer of slots, each of which holds one operand.
template <class T>
class fixture {
 public:
  static constexpr index_t order = 6, ld = 7, slot_size = 128, slot_count = 8;

  fixture() : values_(slot_size * slot_count) {
    std::mt19937 random(20);
    for (size_t i = 0; i < values_.size(); ++i)  // diagonals dominate
      values_[i] = round_to<T>(wide_complex(
          static_cast<long double>(random() % 64) / 64 + (i % slot_size % (ld + 1) == 0 ? 20 : 0.5),
          static_cast<long double>(random() % 64) / 64));
    buffer_ = gb::detail::create_buffer_from(q.context(), values_);
    index_buffer_ = gb::detail::create_buffer_from(q.context(), indices_);
  }

  template <class Element = T>
  gpublas_memory get_memory(index_t slot) const {
    return gpublas_buffer(c_type<Element>, buffer_.get(),
                          slot * slot_size * index_t{sizeof(T)} / index_t{sizeof(Element)});
  }
  template <class Element = T>
  auto make_scalar(index_t slot) const {
    return argument{get_memory<Element>(slot),
                    gb::scalar<Element>(buffer_, get_memory<Element>(slot).offset)};
  }
  auto make_vector(index_t slot, index_t size = order, index_t increment = 1) const {
    return argument{gpublas_make_vector(get_memory(slot), size, increment),
                    gb::vector<T>(buffer_, size, increment, slot * slot_size)};
  }
  auto make_matrix(index_t slot, index_t rows = order, index_t cols = order) const {
    return argument{gpublas_col_major(get_memory(slot), rows, cols, ld),
                    gb::col_major<T>(buffer_, rows, cols, ld, slot * slot_size)};
  }
  auto make_indices(index_t offset, index_t size) const {
    return argument{gpublas_make_vector(gpublas_buffer(GPUBLAS_INDEX, index_buffer_.get(), offset), size, 1),
                    gb::vector<index_t>(index_buffer_, size, 1, offset)};
  }
  auto make_info() const {
    return argument{gpublas_buffer(GPUBLAS_INDEX, index_buffer_.get(), 15),
                    gb::scalar<index_t>(index_buffer_, 15)};
  }

  // Both calls start from the same contents, and must change them in the same way.
  void compare_calls(const std::string& name, const std::function<gpublas_status(gpublas_event**)>& call_c,
                     const std::function<void()>& call_cpp) const {
    INFO(name, ": ", std::string(gpublas_get_last_error()));
    const std::string initial = exchange_contents();
    gpublas_event* done = nullptr;
    REQUIRE(call_c(&done) == GPUBLAS_SUCCESS);
    CHECK(gpublas_wait_for_event(done) == GPUBLAS_SUCCESS);
    gpublas_release_event(done);
    const std::string actual = exchange_contents();
    call_cpp();
    CHECK((actual == exchange_contents()));
    CHECK((actual != initial));
  }

  // Returns the bytes of both buffers, and restores their initial contents.
  std::string exchange_contents() const {
    std::string bytes(buffer_.size() + index_buffer_.size(), '\0');
    bc::command_queue& commands = q.command_queue();
    commands.enqueue_read_buffer(buffer_, 0, buffer_.size(), bytes.data());
    commands.enqueue_read_buffer(index_buffer_, 0, index_buffer_.size(), bytes.data() + buffer_.size());
    commands.enqueue_write_buffer(buffer_, 0, buffer_.size(), values_.data());
    commands.enqueue_write_buffer(index_buffer_, 0, index_buffer_.size(), indices_.data());
    return bytes;
  }

  const gb::queue& q = get_shared_queue();
  const queue_handle handle = wrap_shared_queue();

 private:
  std::vector<T> values_;
  std::vector<index_t> indices_ = {3, 2, 5, 3, 5, 5, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
  bc::buffer buffer_, index_buffer_;
};

#define COMPARE_AS(c_function, routine, ...)                                                       \
  [&](const auto&... arguments) {                                                                  \
    data.compare_calls(                                                                            \
        #c_function,                                                                               \
        [&](gpublas_event** done) { return c_function(data.handle.get(), arguments.c..., done); }, \
        [&] { gb::routine(data.q, arguments.cpp...); });                                           \
  }(__VA_ARGS__)
#define COMPARE(routine, ...) COMPARE_AS(gpublas_##routine, routine, __VA_ARGS__)

auto make_number(double value) { return argument{gpublas_number(value), value}; }
auto make_complex_number(float real, float imaginary) {
  return argument{gpublas_complex_number(real, imaginary), complex_float(real, imaginary)};
}
auto make_symmetric(const auto& a) {
  return argument{gpublas_symmetric(a.c, GPUBLAS_LOWER), gb::symmetric(a.cpp, gb::lower)};
}
auto make_hermitian(const auto& a) {
  return argument{gpublas_hermitian(a.c, GPUBLAS_LOWER), gb::hermitian(a.cpp, gb::lower)};
}
auto make_triangular(const auto& a) {
  return argument{gpublas_triangular(a.c, GPUBLAS_LOWER, GPUBLAS_UNIT),
                  gb::triangular(a.cpp, gb::lower, gb::unit)};
}
auto make_adjoint(const auto& a) { return argument{gpublas_adjoint(a.c), gb::adjoint(a.cpp)}; }
auto make_band(auto a, index_t superdiagonal_count = 0) {
  a.c.storage = GPUBLAS_BAND;
  a.c.subdiagonal_count = 2;
  a.c.superdiagonal_count = superdiagonal_count;
  return argument{a.c, gb::banded(a.cpp, 2, superdiagonal_count)};
}
auto make_packed(auto a) {
  a.c.storage = GPUBLAS_PACKED;
  return argument{a.c, gb::packed(a.cpp)};
}
auto make_batch(auto view, index_t stride) {
  view.c.batch = {true, 2, stride, nullptr};
  return argument{view.c, gb::batch(view.cpp, 2, stride)};
}

constexpr argument right_side{GPUBLAS_RIGHT, gb::right};

void check_failure(gpublas_status actual, gpublas_status expected, const char* message) {
  CHECK(actual == expected);
  CHECK(gpublas_get_last_error() == doctest::Contains(message));
}

}  // namespace

TEST_SUITE_BEGIN("c_api");

TEST_CASE("the C routines of level 1 match those of C++") {
  const fixture<float> data;
  const auto x = data.make_vector(0), y = data.make_vector(1, 6, -2), z = data.make_vector(2),
             param = data.make_vector(3, 5);
  const auto alpha = make_number(0.1), beta = make_number(-2);
  const auto result = data.make_scalar(4);
  COMPARE(copy, x, y);
  COMPARE(swap, x, y);
  COMPARE(fill, alpha, y);
  COMPARE(scal, alpha, y);
  COMPARE(axpy, alpha, x, y);
  COMPARE(axpby, alpha, x, beta, y);
  COMPARE(hadamard, alpha, x, y, beta, z);
  COMPARE(rot, x, y, alpha, beta);
  COMPARE(rotm, x, y, param);
  COMPARE(rotg, data.make_scalar(5), data.make_scalar(6), data.make_scalar(7), result);
  COMPARE(rotmg, data.make_scalar(5), data.make_scalar(6), data.make_scalar(7), result, param);
  COMPARE(dot, x, y, result);
  COMPARE(nrm2, y, result);
  COMPARE(asum, y, result);
  COMPARE(sum, y, result);
  COMPARE(iamax, y, data.make_info());
  COMPARE(iamin, y, data.make_info());
  COMPARE(imax, y, data.make_info());
  COMPARE(imin, y, data.make_info());
  if (!get_properties().has_fp64) return;
  COMPARE(dsdot, x, y, data.make_scalar<double>(4));
  COMPARE(sdsdot, argument{2.5F, 2.5F}, x, y, result);
}

TEST_CASE("the C routines of level 2 match those of C++") {
  const fixture<complex_float> data;
  const auto x = data.make_vector(0), y = data.make_vector(1);
  const auto a = data.make_matrix(2), s = make_symmetric(a), h = make_hermitian(a), t = make_triangular(a);
  const auto alpha = make_complex_number(0.5, -1), beta = make_complex_number(2, 3);
  COMPARE(dotu, x, y, data.make_scalar(4));
  COMPARE(dotc, x, y, data.make_scalar(4));
  COMPARE(gemv, alpha, make_adjoint(a), x, beta, y);
  COMPARE(gbmv, alpha, make_adjoint(make_band(a, 1)), x, beta, y);
  COMPARE(symv, alpha, s, x, beta, y);
  COMPARE(sbmv, alpha, make_band(s), x, beta, y);
  COMPARE(spmv, alpha, make_packed(s), x, beta, y);
  COMPARE(hemv, alpha, h, x, beta, y);
  COMPARE(hbmv, alpha, make_band(h), x, beta, y);
  COMPARE(hpmv, alpha, make_packed(h), x, beta, y);
  COMPARE(trmv, t, x);
  COMPARE(tbmv, make_band(t), x);
  COMPARE(tpmv, make_adjoint(make_packed(t)), x);
  COMPARE(trsv, t, x);
  COMPARE(tbsv, make_band(t), x);
  COMPARE(tpsv, make_packed(t), x);
  COMPARE(ger, alpha, x, y, a);
  COMPARE(geru, alpha, x, y, a);
  COMPARE(gerc, alpha, x, y, a);
  COMPARE(syr, alpha, x, s);
  COMPARE(spr, alpha, x, make_packed(s));
  COMPARE(her, make_number(3), x, h);
  COMPARE(hpr, make_number(3), x, make_packed(h));
  COMPARE(syr2, alpha, x, y, s);
  COMPARE(spr2, alpha, x, y, make_packed(s));
  COMPARE(her2, alpha, x, y, h);
  COMPARE(hpr2, alpha, x, y, make_packed(h));
}

TEST_CASE("the C routines of level 3, the copies and convolution match those of C++") {
  const fixture<float> data;
  const auto a = data.make_matrix(0), b = data.make_matrix(2), c = data.make_matrix(4);
  const auto alpha = make_number(0.1), beta = make_number(-2);
  COMPARE(gemm, alpha, a, b, beta, c);
  COMPARE(gemmt, alpha, a, b, beta, make_symmetric(c));
  COMPARE(symm, right_side, alpha, make_symmetric(a), b, beta, c);
  COMPARE(hemm, right_side, alpha, make_hermitian(a), b, beta, c);
  COMPARE(syrk, alpha, a, beta, make_symmetric(c));
  COMPARE(herk, alpha, a, beta, make_hermitian(c));
  COMPARE(syr2k, alpha, a, b, beta, make_symmetric(c));
  COMPARE(her2k, alpha, a, b, beta, make_hermitian(c));
  COMPARE(trmm, right_side, alpha, make_triangular(a), b);
  COMPARE(trsm, right_side, alpha, make_triangular(a), b);
  COMPARE(omatcopy, alpha, a, b);
  COMPARE(geam, alpha, a, beta, b, c);
  COMPARE(convert, a, b);
  COMPARE(pad, data.make_matrix(0, 3, 4), b);

  const auto bias = data.make_vector(6);
  const gpublas_epilogue epilogue{&bias.c, true, GPUBLAS_RELU};
  data.compare_calls(
      "gemm_fused",
      [&](gpublas_event** done) {
        return gpublas_gemm_fused(data.handle.get(), alpha.c, a.c, b.c, beta.c, c.c, epilogue, done);
      },
      [&] { gb::gemm(data.q, alpha.cpp, a.cpp, b.cpp, beta.cpp, c.cpp, gb::row_bias(bias.cpp), gb::relu); });

  const argument window{gpublas_window{{3, 4}, {2, 3}, {0, 1}, {1, 2}, {1, 1}, true},
                        gb::window{{3, 4}, {2, 3}, {0, 1}, {1, 2}, 1, gb::kernel_mode::convolution}};
  const gpublas_extent extent = gpublas_get_output_extent(window.c);
  REQUIRE((extent.height == 2 && extent.width == 2));
  const auto image = data.make_matrix(2, 1, 12), columns = data.make_matrix(4, 6, 4);
  COMPARE(im2col, window, image, columns);
  COMPARE(col2im, window, columns, beta, image);
  COMPARE(convgemm, window, alpha, a, image, beta, columns);
  data.compare_calls(
      "convgemm_fused",
      [&](gpublas_event** done) {
        return gpublas_convgemm_fused(data.handle.get(), window.c, alpha.c, a.c, image.c, beta.c, columns.c,
                                      {nullptr, false, GPUBLAS_GELU}, done);
      },
      [&] {
        gb::convgemm(data.q, window.cpp, alpha.cpp, a.cpp, image.cpp, beta.cpp, columns.cpp, gb::gelu);
      });
}

TEST_CASE("the C factorizations match those of C++") {
  const fixture<float> data;
  const auto a = data.make_matrix(0), b = data.make_matrix(2);
  const auto tau = data.make_vector(4);
  const auto pivots = data.make_indices(0, 6), infos = data.make_indices(12, 2);
  const argument transpose{GPUBLAS_TRANSPOSE, gb::transposition::transpose};
  COMPARE(potrf, make_symmetric(a), data.make_info());
  COMPARE_AS(gpublas_potrf_batched, potrf, make_batch(make_symmetric(a), 128), infos);
  COMPARE(potrs, make_symmetric(a), b);
  COMPARE(getrf, a, pivots, data.make_info());
  COMPARE_AS(gpublas_getrf_batched, getrf, make_batch(a, 128), make_batch(pivots, 6), infos);
  COMPARE(getrs, a, pivots, b, transpose);
  COMPARE(getri, a, pivots, b);
  COMPARE(laswp, a, data.make_indices(0, 4), argument{GPUBLAS_BACKWARD, gb::direction::backward},
          argument{index_t{1}, index_t{1}});
  COMPARE(geqrf, a, tau);
  COMPARE(orgqr, a, tau);
  COMPARE(ormqr, right_side, transpose, a, tau, b);
  COMPARE(gels, a, b, data.make_info());
}

TEST_CASE("C coefficients may be device scalars or arrays, and batches may have offsets") {
  const fixture<float> data;
  const auto x = data.make_vector(0), y = data.make_vector(1);
  const auto s = data.make_scalar(4), t = data.make_scalar(5);
  gpublas_coefficient quotient = gpublas_device_scalar(s.c);
  quotient.denominator = t.c;
  quotient.is_negated = true;
  COMPARE(axpy, argument{quotient, -s.cpp / t.cpp}, x, y);

  const float alphas[] = {2, -3};
  const index_t offsets[] = {40, 8};
  gpublas_coefficient per_entry{};
  per_entry.per_entry = alphas;
  per_entry.entry_count = 2;
  gpublas_vector batch = y.c;
  batch.batch = {true, 2, 0, offsets};
  COMPARE(axpy, argument{per_entry, gb::per_entry(alphas)}, x, argument{batch, gb::batch(y.cpp, offsets)});
}

TEST_CASE("a C result on the host waits and has no event") {
  const fixture<float> data;
  const auto x = data.make_vector(0);
  float norm = 0;
  index_t index = -1;
  gpublas_event* done = nullptr;
  CHECK(gpublas_nrm2(data.handle.get(), x.c, gpublas_host_result(GPUBLAS_FLOAT, &norm), &done) ==
        GPUBLAS_SUCCESS);
  CHECK(done == nullptr);
  CHECK(norm == gb::nrm2(data.q, x.cpp));
  CHECK(gpublas_iamin(data.handle.get(), x.c, gpublas_host_result(GPUBLAS_INDEX, &index), nullptr) ==
        GPUBLAS_SUCCESS);
  CHECK(index == gb::iamin(data.q, x.cpp));
}

TEST_CASE("a C queue waits for its dependencies, and its copies do not") {
  const fixture<float> data;
  gpublas_queue* copy = nullptr;
  REQUIRE(gpublas_copy_queue(data.handle.get(), &copy) == GPUBLAS_SUCCESS);
  const queue_handle dependent{copy, gpublas_release_queue};
  bc::user_event dependency(data.q.context());
  CHECK(gpublas_add_opencl_dependency(copy, dependency.get()) == GPUBLAS_SUCCESS);
  CHECK(gpublas_set_math(copy, GPUBLAS_MATH_PLAIN) == GPUBLAS_SUCCESS);
  CHECK(gpublas_set_workspace_limit(copy, 0) == GPUBLAS_SUCCESS);
  const gpublas_vector x = data.make_vector(0).c;
  CHECK(gpublas_scal(data.handle.get(), gpublas_number(2), x, nullptr) == GPUBLAS_SUCCESS);
  CHECK(gpublas_finish(data.handle.get()) == GPUBLAS_SUCCESS);

  gpublas_event* done = nullptr;
  cl_event completion = nullptr;
  CHECK(gpublas_scal(copy, gpublas_number(2), x, &done) == GPUBLAS_SUCCESS);
  CHECK(gpublas_get_opencl_event(done, &completion) == GPUBLAS_SUCCESS);
  CHECK(bc::event(completion).status() > CL_COMPLETE);
  dependency.set_status(CL_COMPLETE);
  CHECK(gpublas_add_dependency(data.handle.get(), done) == GPUBLAS_SUCCESS);
  CHECK(gpublas_wait_for_event(done) == GPUBLAS_SUCCESS);
  gpublas_release_event(done);
}

TEST_CASE("a rejected C call changes nothing, and leaves a message for its own thread") {
  const fixture<complex_float> data;
  const gpublas_queue* q = data.handle.get();
  const std::string initial = data.exchange_contents();
  const gpublas_vector x = data.make_vector(0).c, y = data.make_vector(1).c,
                       floats = gpublas_make_vector(data.get_memory<float>(2), 6, 1);
  const gpublas_matrix a = data.make_matrix(3).c, h = gpublas_hermitian(a, GPUBLAS_LOWER);
  const gpublas_coefficient one = gpublas_number(1);
  float number = 0;
  check_failure(gpublas_axpy(nullptr, one, x, y, nullptr), GPUBLAS_INVALID_ARGUMENT, "axpy: q is null");
  check_failure(gpublas_axpy(q, one, {}, y, nullptr), GPUBLAS_INVALID_ARGUMENT, "x has the type 0");
  check_failure(gpublas_axpy(q, one, floats, y, nullptr), GPUBLAS_TYPE_MISMATCH,
                "y has type complex-float and x has type float");
  check_failure(gpublas_axpy(q, one, data.make_vector(0, 5).c, y, nullptr), GPUBLAS_SHAPE_MISMATCH, "has 5");
  check_failure(gpublas_scal(q, one, data.make_vector(7, 129).c, nullptr), GPUBLAS_OUT_OF_BOUNDS,
                "holds 1024");
  check_failure(gpublas_gemm(q, one, a, a, one, a, nullptr), GPUBLAS_OVERLAP, "overlaps");
  check_failure(gpublas_imax(q, x, data.make_info().c, nullptr), GPUBLAS_TYPE_MISMATCH,
                "does not take x of type complex-float");
  check_failure(gpublas_her(q, gpublas_complex_number(1, 2), x, h, nullptr), GPUBLAS_TYPE_MISMATCH,
                "alpha has the imaginary part 2");
  check_failure(gpublas_scal(q, gpublas_device_scalar(data.get_memory<double>(4)), x, nullptr),
                GPUBLAS_TYPE_MISMATCH, "alpha is a device scalar of type double");
  check_failure(gpublas_potrf(q, h, gpublas_host_result(GPUBLAS_FLOAT, &number), nullptr),
                GPUBLAS_TYPE_MISMATCH, "info has type float");
  check_failure(gpublas_dotu(q, x, y, gpublas_host_result(GPUBLAS_FLOAT, &number), nullptr),
                GPUBLAS_TYPE_MISMATCH, "must have type complex-float");
  check_failure(
      gpublas_scal(q, one, gpublas_make_vector(gpublas_host_result(GPUBLAS_FLOAT, &number), 1, 1), nullptr),
      GPUBLAS_INVALID_ARGUMENT, "x has a host pointer");
  check_failure(gpublas_set_tuning_file(data.handle.get(), "/dev/null/tuning"), GPUBLAS_INVALID_TUNING,
                "/dev/null/tuning");
  std::thread([] { CHECK(std::string(gpublas_get_last_error()).empty()); }).join();
  CHECK((data.exchange_contents() == initial));
}

TEST_SUITE_END();
