// Invalid GEMM calls throw an error that names the cause, and modify no operand.
#include <boost/compute/container/vector.hpp>
#include <boost/compute/user_event.hpp>

#include "../support/checks.hpp"

using namespace test;
using gb::errc;
using float_view = gb::matrix_view<float>;

namespace {

struct gemm_operands {
  bc::buffer a = upload(std::vector<float>(64, 1)), c = upload(std::vector<float>(64, 7));
  float_view input_view = gb::row_major<float>(a, 4, 4), output_view = gb::row_major<float>(c, 4, 4);

  void check_rejected(errc code, const std::string& expected_text, const float_view& left,
                      const float_view& right, const float_view& output) const {
    check_throws(code, expected_text, [&] { gb::gemm(get_shared_queue(), 1, left, right, 1, output); });
    CHECK(download<float>(c) == std::vector<float>(64, 7));
  }
};

}  // namespace

TEST_SUITE_BEGIN("invalid_arguments");

TEST_CASE_FIXTURE(gemm_operands, "sizes and shapes") {
  check_rejected(errc::shape_mismatch, "gpublas::gemm: A is 4 x 3, B is 4 x 4 and C is 4 x 4",
                 input_view.block(0, 0, 4, 3), input_view, output_view);
  check_rejected(errc::invalid_argument, "B is -1 x 4", input_view, gb::row_major<float>(a, -1, 4),
                 output_view);
  check_rejected(errc::invalid_argument, "sizes run from 0 to 2000000000",
                 gb::row_major<float>(a, 4, index_t{1} << 40), input_view, output_view);
  check_rejected(errc::invalid_argument, "leading dimension 3 is too small", input_view, input_view,
                 gb::row_major<float>(c, 4, 4, 3));
  check_rejected(errc::invalid_argument, "leading dimension -4", gb::col_major<float>(a, 4, 4, -4, 32),
                 input_view, output_view);
  check_rejected(errc::shape_mismatch, "A has 2 entries and the output has 3", gb::batch(input_view, 2, 16),
                 input_view, gb::batch(output_view, 3, 16));
  check_rejected(errc::invalid_argument, "stride -16", gb::batch(input_view, 2, -16), input_view,
                 gb::batch(output_view, 2, 16));
  check_throws(errc::out_of_bounds, "2 x 2 at (3, 0) does not fit in 4 x 4",
               [&] { input_view.block(3, 0, 2, 2); });
  check_throws(errc::shape_mismatch, "the bias has 3 elements and a column of C has 4", [&] {
    gb::gemm(get_shared_queue(), 1, input_view, input_view, 0, output_view,
             gb::row_bias(gb::vector<float>(a, 3)));
  });
  check_throws(errc::shape_mismatch, "beta has 2 entries", [&] {
    gb::gemm(get_shared_queue(), 1, input_view, input_view, gb::per_entry(std::vector<float>(2)),
             output_view);
  });
}

TEST_CASE_FIXTURE(gemm_operands, "bounds") {
  const index_t max_index = std::numeric_limits<index_t>::max();
  check_rejected(errc::out_of_bounds, "needs 65 elements, and its buffer holds 64", input_view, input_view,
                 gb::row_major<float>(c, 4, 4, 4, 49));
  check_rejected(errc::out_of_bounds, "negative offset -1", gb::row_major<float>(a, 4, 4, 4, -1), input_view,
                 output_view);
  check_rejected(errc::out_of_bounds, "needs over", input_view, gb::row_major<float>(a, 4, 4, max_index / 2),
                 output_view);
  check_rejected(errc::out_of_bounds, "needs over", input_view, gb::row_major<float>(a, 4, 4, 4, max_index),
                 output_view);
  check_rejected(errc::out_of_bounds, "needs over", gb::batch(input_view, 3, max_index), input_view,
                 gb::batch(output_view, 3, 16));
  check_rejected(errc::out_of_bounds, "needs 66", input_view, input_view, gb::batch(output_view, {0, 50}));
  check_rejected(errc::out_of_bounds, "negative offset -16", input_view, input_view,
                 gb::batch(output_view, {0, -16}));

  bc::vector<float> container(get_shared_queue().context());
  container.reserve(64, get_shared_queue());
  container.resize(15, get_shared_queue());
  check_rejected(errc::out_of_bounds, "holds 15", gb::row_major(container, 4, 4), input_view, output_view);
}

TEST_CASE_FIXTURE(gemm_operands, "handles, contexts and flags") {
  const bc::context other_context(get_shared_queue().device());
  const bc::buffer foreign_buffer(other_context, 64),
      read_only(get_shared_queue().context(), 64, CL_MEM_READ_ONLY),
      write_only(get_shared_queue().context(), 64, CL_MEM_WRITE_ONLY);
  check_rejected(errc::wrong_context, "B belongs to another context", input_view,
                 gb::row_major<float>(foreign_buffer, 4, 4), output_view);
  check_rejected(errc::invalid_argument, "A has a null buffer", gb::row_major<float>(cl_mem{}, 4, 4),
                 input_view, output_view);
  check_rejected(errc::invalid_argument, "CL_MEM_READ_ONLY", input_view, input_view,
                 gb::row_major<float>(read_only, 4, 4));
  check_rejected(errc::invalid_argument, "CL_MEM_WRITE_ONLY", input_view, input_view,
                 gb::row_major<float>(write_only, 4, 4));
  check_throws(errc::invalid_argument, "null", [] { gb::queue{cl_command_queue{}}; });
  check_throws(errc::invalid_argument, "null", [] { (void)get_shared_queue().after(bc::event()); });
  bc::user_event foreign_event(other_context);
  check_throws(errc::wrong_context, "another context",
               [&] { (void)get_shared_queue().after(foreign_event); });
  foreign_event.set_status(CL_COMPLETE);
}

TEST_CASE_FIXTURE(gemm_operands, "overlaps") {
  check_rejected(errc::overlap, "the output C overlaps the input A", output_view, input_view, output_view);
  check_rejected(errc::overlap, "overlaps the input B", input_view, gb::row_major<float>(c, 4, 4, 4, 15),
                 output_view);
  check_rejected(errc::overlap, "entries of the batch C overlap", input_view, input_view,
                 gb::batch(output_view, 2, 0));
  check_rejected(errc::overlap, "entries of the batch C overlap", input_view, input_view,
                 gb::batch(output_view, {32, 0, 47}));
  check_throws(errc::overlap, "bias", [&] {
    gb::gemm(get_shared_queue(), 1, input_view, input_view, 0, output_view, gb::row_bias(output_view.col(1)));
  });

  bc::buffer parent(get_shared_queue().context(), 8192);
  const bc::buffer child = parent.create_subbuffer(CL_MEM_READ_WRITE, 4096, 256);
  check_rejected(errc::overlap, "overlaps", gb::row_major<float>(parent, 4, 4, 4, 1010), input_view,
                 gb::row_major<float>(child, 4, 4));
}

TEST_SUITE_END();
