// Calls of every routine with one invalid operand.
#include <set>

#include "../support/checks.hpp"
#include "../support/fault_injection.hpp"

using namespace test;
using gb::errc;

namespace {

constexpr index_t n = 9;  // every matrix is n x n, and every vector has n elements

enum class defect {
  null_buffer,
  foreign_context,
  short_buffer,
  huge_offset,
  negative_offset,
  negative_size,
  huge_size,
  short_ld,
  mismatched_size,
  overlapping,
  read_only
};

// Creates the operands of a routine in order, and gives the one at `invalid_index` a defect. The first is the
// output.
struct operand_factory {
  std::vector<cl_mem> buffers;
  cl_mem foreign_buffer, read_only;
  defect injected_defect;
  int invalid_index;
  index_t magnitude;
  int created_count = 0;

  struct view_fields {
    cl_mem buffer;
    index_t size, stride, offset;
  };
  view_fields make_next_fields(index_t stride, index_t element_count) {
    const int index = created_count++;
    view_fields fields{buffers.at(index), n, stride, 0};
    if (index != invalid_index) return fields;
    switch (injected_defect) {
      case defect::null_buffer: fields.buffer = nullptr; break;
      case defect::foreign_context: fields.buffer = foreign_buffer; break;
      case defect::short_buffer: fields.offset = 2 * n * n - element_count + 1 + magnitude % 5; break;
      case defect::huge_offset: fields.offset = INT64_MAX - magnitude; break;
      case defect::negative_offset: fields.offset = -1 - magnitude; break;
      case defect::negative_size: fields.size = magnitude % 2 == 0 ? -1 - magnitude : INT64_MIN; break;
      case defect::huge_size: fields.size = fields.stride = INT64_MAX >> magnitude % 40; break;
      case defect::short_ld: fields.stride = n - 1 - magnitude % (2 * n); break;
      case defect::mismatched_size: fields.size = n - 1; break;
      case defect::overlapping: fields.buffer = buffers[0], fields.offset = 1; break;
      case defect::read_only: fields.buffer = read_only; break;
    }
    return fields;
  }
  gb::vector_view<float> make_vector() {
    const view_fields fields = make_next_fields(1, n);
    return gb::vector<float>(fields.buffer, fields.size, fields.stride, fields.offset);
  }
  gb::matrix_view<float> make_matrix() {
    const view_fields fields = make_next_fields(n, n * n);
    return gb::col_major<float>(fields.buffer, fields.size, fields.size, fields.stride, fields.offset);
  }
};

using matrix_view = gb::matrix_view<float>;
using vector_view = gb::vector_view<float>;

struct routine_descriptor {
  std::string name;
  std::function<void(const gb::queue&, operand_factory&)> call;
  std::vector<bool> is_matrix;
  bool has_output;
};

template <class... Views, class Call>
routine_descriptor make_routine(const char* name, Call call, bool has_output = true) {
  const auto make_operand = [](operand_factory& factory, auto* view_tag) {
    if constexpr (std::is_same_v<decltype(view_tag), matrix_view*>) {
      return factory.make_matrix();
    } else {
      return factory.make_vector();
    }
  };
  return {name,
          [=](const gb::queue& q, operand_factory& factory) {
            std::apply(call, std::tuple<gb::queue, Views...>{
                                 q, make_operand(factory, static_cast<Views*>(nullptr))...});
          },
          {std::is_same_v<Views, matrix_view>...},
          has_output};
}

std::vector<routine_descriptor> list_routines() {
  using queue_ref = const gb::queue&;
  using matrix_ref = const matrix_view&;
  using vector_ref = const vector_view&;
  const auto make_symmetric = [](matrix_ref a) { return gb::symmetric(a, gb::lower); };
  const auto make_triangular = [](matrix_ref a) { return gb::triangular(a, gb::upper); };
  const gb::window pointwise{3, 1};
  return {
      make_routine<vector_view>("fill", [](queue_ref q, vector_ref x) { gb::fill(q, 1, x); }),
      make_routine<vector_view>("scal", [](queue_ref q, vector_ref x) { gb::scal(q, 2, x); }),
      make_routine<vector_view, vector_view>(
          "copy", [](queue_ref q, vector_ref y, vector_ref x) { gb::copy(q, x, y); }),
      make_routine<vector_view, vector_view>(
          "swap", [](queue_ref q, vector_ref y, vector_ref x) { gb::swap(q, x, y); }),
      make_routine<vector_view, vector_view>(
          "axpy", [](queue_ref q, vector_ref y, vector_ref x) { gb::axpy(q, 2, x, y); }),
      make_routine<vector_view, vector_view>(
          "axpby", [](queue_ref q, vector_ref y, vector_ref x) { gb::axpby(q, 2, x, 3, y); }),
      make_routine<vector_view, vector_view>(
          "rot", [](queue_ref q, vector_ref y, vector_ref x) { gb::rot(q, x, y, 0, 1); }),
      make_routine<vector_view, vector_view, vector_view>(
          "hadamard",
          [](queue_ref q, vector_ref z, vector_ref x, vector_ref y) { gb::hadamard(q, 2, x, y, 1, z); }),
      make_routine<vector_view, vector_view>(
          "dot", [](queue_ref q, vector_ref x, vector_ref y) { gb::dot(q, x, y); }, false),
      make_routine<vector_view>(
          "nrm2", [](queue_ref q, vector_ref x) { gb::nrm2(q, x); }, false),
      make_routine<vector_view>(
          "iamax", [](queue_ref q, vector_ref x) { gb::iamax(q, x); }, false),
      make_routine<vector_view, matrix_view, vector_view>(
          "gemv", [](queue_ref q, vector_ref y, matrix_ref a, vector_ref x) { gb::gemv(q, 1, a, x, 1, y); }),
      make_routine<vector_view, matrix_view, vector_view>(
          "gbmv", [](queue_ref q, vector_ref y, matrix_ref a,
                     vector_ref x) { gb::gbmv(q, 1, gb::banded(a, n - 1, 0), x, 1, y); }),
      make_routine<vector_view, matrix_view, vector_view>(
          "symv", [=](queue_ref q, vector_ref y, matrix_ref a,
                      vector_ref x) { gb::symv(q, 1, make_symmetric(a), x, 1, y); }),
      make_routine<vector_view, matrix_view>(
          "trmv", [=](queue_ref q, vector_ref x, matrix_ref a) { gb::trmv(q, make_triangular(a), x); }),
      make_routine<vector_view, matrix_view>(
          "trsv", [=](queue_ref q, vector_ref x, matrix_ref a) { gb::trsv(q, make_triangular(a), x); }),
      make_routine<matrix_view, vector_view, vector_view>(
          "ger", [](queue_ref q, matrix_ref a, vector_ref x, vector_ref y) { gb::ger(q, 1, x, y, a); }),
      make_routine<matrix_view, vector_view>(
          "syr", [=](queue_ref q, matrix_ref a, vector_ref x) { gb::syr(q, 1, x, make_symmetric(a)); }),
      make_routine<matrix_view, vector_view, vector_view>(
          "syr2", [=](queue_ref q, matrix_ref a, vector_ref x,
                      vector_ref y) { gb::syr2(q, 1, x, y, make_symmetric(a)); }),
      make_routine<matrix_view, matrix_view, matrix_view, vector_view>(
          "gemm", [](queue_ref q, matrix_ref c, matrix_ref a, matrix_ref b,
                     vector_ref bias) { gb::gemm(q, 1, a, b, 1, c, gb::row_bias(bias)); }),
      make_routine<matrix_view, matrix_view, matrix_view>(
          "gemmt", [=](queue_ref q, matrix_ref c, matrix_ref a,
                       matrix_ref b) { gb::gemmt(q, 1, a, b, 1, make_symmetric(c)); }),
      make_routine<matrix_view, matrix_view, matrix_view>(
          "symm", [=](queue_ref q, matrix_ref c, matrix_ref a,
                      matrix_ref b) { gb::symm(q, gb::right, 1, make_symmetric(a), b, 1, c); }),
      make_routine<matrix_view, vector_view>(
          "geqrf", [](queue_ref q, matrix_ref a, vector_ref tau) { gb::geqrf(q, a, tau); }),
      make_routine<matrix_view, matrix_view>(
          "gels", [](queue_ref q, matrix_ref a, matrix_ref b) { gb::gels(q, a, b); }),
      make_routine<matrix_view, matrix_view>(
          "syrk", [=](queue_ref q, matrix_ref c, matrix_ref a) { gb::syrk(q, 1, a, 1, make_symmetric(c)); }),
      make_routine<matrix_view, matrix_view, matrix_view>(
          "syr2k", [=](queue_ref q, matrix_ref c, matrix_ref a,
                       matrix_ref b) { gb::syr2k(q, 1, a, b, 1, make_symmetric(c)); }),
      make_routine<matrix_view, matrix_view>(
          "trmm",
          [=](queue_ref q, matrix_ref b, matrix_ref a) { gb::trmm(q, gb::left, 1, make_triangular(a), b); }),
      make_routine<matrix_view, matrix_view>(
          "trsm",
          [=](queue_ref q, matrix_ref b, matrix_ref a) { gb::trsm(q, gb::right, 1, make_triangular(a), b); }),
      make_routine<matrix_view>(
          "potrf", [=](queue_ref q, matrix_ref a) { static_cast<void>(gb::potrf(q, make_symmetric(a))); }),
      make_routine<matrix_view, matrix_view>(
          "potrs", [=](queue_ref q, matrix_ref b, matrix_ref a) { gb::potrs(q, make_symmetric(a), b); }),
      make_routine<matrix_view, matrix_view>(
          "omatcopy", [](queue_ref q, matrix_ref b, matrix_ref a) { gb::omatcopy(q, 1, a, b); }),
      make_routine<matrix_view, matrix_view, matrix_view>(
          "geam", [](queue_ref q, matrix_ref c, matrix_ref a, matrix_ref b) { gb::geam(q, 1, a, 1, b, c); }),
      make_routine<matrix_view, matrix_view>(
          "convert", [](queue_ref q, matrix_ref b, matrix_ref a) { gb::convert(q, a, b); }),
      make_routine<matrix_view, matrix_view>(
          "im2col", [=](queue_ref q, matrix_ref b, matrix_ref a) { gb::im2col(q, pointwise, a, b); }),
      make_routine<matrix_view, matrix_view>(
          "col2im", [=](queue_ref q, matrix_ref b, matrix_ref a) { gb::col2im(q, pointwise, a, 1, b); }),
      make_routine<matrix_view, matrix_view, matrix_view>(
          "convgemm", [=](queue_ref q, matrix_ref c, matrix_ref a, matrix_ref b) {
            gb::convgemm(q, pointwise, 1, a, b, 1, c);
          })};
}

bool is_applicable(const routine_descriptor& routine, defect injected_defect, int invalid_index) {
  switch (injected_defect) {
    case defect::short_ld: return routine.is_matrix[invalid_index];
    case defect::short_buffer:
      return routine.name != "gbmv" || invalid_index != 1;  // a band ends before its array does
    case defect::mismatched_size: return routine.is_matrix.size() > 1;
    case defect::overlapping: return routine.has_output && invalid_index > 0;
    case defect::read_only: return routine.has_output && invalid_index == 0;
    default: return true;
  }
}

bool is_expected_code(defect injected_defect, errc code) {
  switch (injected_defect) {
    case defect::null_buffer:
    case defect::short_ld:
    case defect::read_only: return code == errc::invalid_argument;
    case defect::foreign_context: return code == errc::wrong_context;
    case defect::short_buffer: return code == errc::out_of_bounds;
    case defect::mismatched_size: return code == errc::shape_mismatch;
    case defect::overlapping: return code == errc::overlap;
    default:
      return code == errc::invalid_argument || code == errc::shape_mismatch || code == errc::out_of_bounds;
  }
}

}  // namespace

TEST_SUITE_BEGIN("stress");

TEST_CASE("100,000 invalid calls throw the expected error before anything is built or enqueued") {
  const gb::queue& q = get_shared_queue();
  const std::vector<float> contents(2 * n * n, 7);
  const bc::buffer buffers[] = {upload(contents), upload(contents), upload(contents), upload(contents)};
  const bc::buffer foreign_buffer(bc::context(q.device()), buffers[0].size()),
      read_only(q.context(), buffers[0].size(), CL_MEM_READ_ONLY);
  const std::vector<routine_descriptor> routines = list_routines();
  std::mt19937 random(1);
  std::set<std::string> failures;
  {
    std::string call_description;
    const faulty_calls call_observer([&](const std::string& function) {
      if (function != "clGetMemObjectInfo") failures.insert(call_description + " called " + function);
      return 0;
    });
    for (int rejection_count = 0; rejection_count < 100000 && failures.size() < 20;) {
      const routine_descriptor& routine = routines[random() % routines.size()];
      const auto injected_defect = static_cast<defect>(random() % (1 + static_cast<int>(defect::read_only)));
      operand_factory factory{{buffers[0].get(), buffers[1].get(), buffers[2].get(), buffers[3].get()},
                              foreign_buffer.get(),
                              read_only.get(),
                              injected_defect,
                              static_cast<int>(random() % routine.is_matrix.size()),
                              static_cast<index_t>(random() % 1000)};
      if (!is_applicable(routine, injected_defect, factory.invalid_index)) continue;
      call_description = format_text(routine.name, " with defect ", static_cast<int>(injected_defect),
                                     " in operand ", factory.invalid_index);
      try {
        routine.call(q, factory);
        failures.insert(call_description + " was accepted");
      } catch (const gb::error& failure) {
        ++rejection_count;
        const std::string message = failure.what();
        const bool names_routine = message.rfind("gpublas::" + routine.name + ": ", 0) == 0 ||
                                   message.rfind("gpublas::banded: ", 0) == 0;
        if (!names_routine || !is_expected_code(injected_defect, failure.code()))
          failures.insert(format_text(call_description, ": ", message));
      }
    }
  }
  for (const std::string& failure_message : failures) FAIL_CHECK(failure_message);
  for (const bc::buffer& buffer : buffers) CHECK(download<float>(buffer) == contents);
}

TEST_SUITE_END();
