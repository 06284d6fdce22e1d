#include "lapack_execution.hpp"

#include <gpublas/extras.hpp>
#include <gpublas/lu.hpp>
#include <gpublas/qr.hpp>
#include <gpublas/warm_up.hpp>

#include "operand_backup.hpp"

namespace gpublas::compat {
namespace {

block make_vector_block(const void* data, index_t size, int element_bytes) {
  return {to_byte_pointer(data), size, 1, size, element_bytes};
}

// The operands of a problem, each with a buffer. Its integers have the library's form, not LAPACK's.
class device_problem {
 public:
  device_problem(offload_device& device, const lapack_problem& problem)
      : device_(device), problem_(problem), pivot_values_(problem.get_pivot_count()) {}
  device_problem(const device_problem&) = delete;
  device_problem& operator=(const device_problem&) = delete;

  void upload_inputs() {
    transfer_list inputs{a_, b_};
    if (problem_.routine == lapack_routine::getrs) {
      for (index_t i = 0; i < std::ssize(pivot_values_); ++i)
        pivot_values_[i] = problem_.pivots.load_element(i) - 1;
      inputs.push_back(pivots_);
    }
    device_.upload_blocks(inputs);
  }

  // An event does not report the failure of an earlier call, so there is one for each call.
  std::vector<bc::event> enqueue_calls(const queue& q) const {
    return visit_element_type(problem_.type, [&]<class T>(T) {
      std::vector<bc::event> events;
      if (problem_.factors_a()) events.push_back(enqueue_factorization<T>(q).native());
      if (problem_.solves_for_b() && problem_.routine != lapack_routine::gels)
        events.push_back(enqueue_solve<T>(q).native());
      return events;
    });
  }

  index_t download_info() {
    if (problem_.factors_a() && problem_.routine != lapack_routine::geqrf) device_.download_blocks({info_});
    return info_value_;
  }

  // After a failed factorization, B keeps its input.
  void commit_outputs(operand_backup& backup) {
    transfer_list outputs;
    if (problem_.factors_a()) outputs = {a_, tau_, pivots_};
    if (info_value_ == 0) outputs.push_back(b_);
    backup.download_or_restore(outputs);
    for (index_t i = 0; problem_.factors_a() && i < std::ssize(pivot_values_); ++i)
      problem_.pivots.store_element(i, pivot_values_[i] + 1);
    problem_.info.store_element(0, info_value_);
  }

 private:
  using operand = transfer_list::value_type;

  operand acquire_operand(const block& host_block) {
    return {host_block, buffers_.emplace_back(device_.acquire_buffer(host_block.get_device_bytes()))->get()};
  }

  template <class T>
  matrix_view<T> make_view(const operand& x) const {
    return col_major<T>(x.second, x.first.rows + problem_.get_extra_row_count(), x.first.cols,
                        x.first.device_ld);
  }
  vector_view<index_t> make_pivot_view() const {
    return gpublas::vector<index_t>(pivots_.second, pivots_.first.rows);
  }

  template <class T>
  event enqueue_factorization(const queue& q) const {
    const matrix_view<T> a = make_view<T>(a_);
    const scalar_view<index_t> info = gpublas::scalar<index_t>(info_.second);
    if (problem_.uses_lu()) return getrf(q, a, make_pivot_view(), info);
    if (problem_.uses_cholesky()) return potrf(q, hermitian(a, to_triangle(problem_.uplo)), info);
    if (problem_.routine == lapack_routine::geqrf)
      return geqrf(q, a, gpublas::vector<T>(tau_.second, tau_.first.rows));
    return gels(q, apply_op(problem_.a.op, a), make_view<T>(b_), info);
  }

  template <class T>
  event enqueue_solve(const queue& q) const {
    const matrix_view<T> a = make_view<T>(a_), b = make_view<T>(b_);
    if (problem_.uses_cholesky()) return potrs(q, hermitian(a, to_triangle(problem_.uplo)), b);
    const blas_op op = problem_.a.op;
    return getrs(q, a, make_pivot_view(), b,
                 op == blas_op::none        ? transposition::none
                 : op == blas_op::transpose ? transposition::transpose
                                            : transposition::adjoint);
  }

  offload_device& device_;
  const lapack_problem& problem_;
  std::vector<index_t> pivot_values_;
  index_t info_value_ = 0;
  std::vector<std::shared_ptr<const bc::buffer>> buffers_;
  operand a_ = acquire_operand(problem_.get_a_block()), b_ = acquire_operand(problem_.get_b_block());
  operand tau_ = acquire_operand(
      make_vector_block(problem_.tau, problem_.get_tau_count(), get_element_bytes(problem_.type)));
  operand pivots_ =
      acquire_operand(make_vector_block(pivot_values_.data(), std::ssize(pivot_values_), sizeof(index_t)));
  operand info_ = acquire_operand(make_vector_block(&info_value_, 1, sizeof(index_t)));
};

std::vector<block> get_overwritten_inputs(const lapack_problem& problem) {
  std::vector<block> blocks;
  if (problem.factors_a()) blocks.push_back(problem.get_a_block());
  if (problem.solves_for_b()) blocks.push_back(problem.get_b_block());
  return blocks;
}

}  // namespace

bool fits_in_memory(const offload_device& device, const lapack_problem& problem) {
  constexpr index_t index_bytes = sizeof(index_t);
  const index_t buffer_bytes[] = {problem.get_a_block().get_device_bytes(),
                                  problem.get_b_block().get_device_bytes(),
                                  problem.get_tau_count() * get_element_bytes(problem.type),
                                  problem.get_pivot_count() * index_bytes, index_bytes};
  return device.can_hold_buffers(buffer_bytes) && has_memory_for_backup(get_overwritten_inputs(problem));
}

bool run_on_device(offload_device& device, const lapack_problem& problem, on_positive_info policy) {
  device_problem operands(device, problem);
  operands.upload_inputs();
  operand_backup backup(device, get_overwritten_inputs(problem));
  const std::vector<bc::event> events = operands.enqueue_calls(device.q);
  flush_queue(device.q.command_queue());
  for (const bc::event& call : events) call.wait();
  if (operands.download_info() != 0 && policy == on_positive_info::discard) return false;
  operands.commit_outputs(backup);
  return true;
}

void compile_kernels(offload_device& device, const lapack_problem& problem) {
  const device_problem operands(device, problem);
  warm_up(device.q, [&](const queue& dry_run_queue) { operands.enqueue_calls(dry_run_queue); });
}

}  // namespace gpublas::compat
