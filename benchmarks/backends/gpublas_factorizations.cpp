// Runs the factorization cases on gpublas.
#include <gpublas/extras.hpp>
#include <gpublas/lu.hpp>
#include <gpublas/qr.hpp>

#include "gpublas_backend.hpp"

namespace gb = gpublas;

namespace bench {
namespace {

using enum factorization_routine;

template <class T>
void run_factorization(const gb::queue& q, const boost::compute::buffer* buffers,
                       const factorization_case& call) {
  const auto make_batch = [&](const auto& first_entry, index_t stride) {
    return call.batch_count == 1 ? first_entry : gb::batch(first_entry, call.batch_count, stride);
  };
  const index_t size = call.get_diagonal_size();
  const auto matrix = make_batch(gb::col_major<T>(buffers[c], call.m, call.n), call.m * call.n);
  const auto run_with_info = [&](const auto& info) {
    if (call.routine == getrf)
      gb::getrf(q, matrix, make_batch(gb::vector<index_t>(buffers[b], size), size), info);
    if (call.routine == potrf)
      gb::potrf(q, gb::hermitian(matrix, call.is_upper ? gb::upper : gb::lower), info);
  };
  if (call.routine == geqrf) {
    gb::geqrf(q, matrix, make_batch(gb::vector<T>(buffers[b], size), size));
  } else if (call.batch_count == 1) {
    run_with_info(gb::scalar<index_t>(buffers[d]));
  } else {
    run_with_info(gb::vector<index_t>(buffers[d], call.batch_count));
  }
}

}  // namespace

void gpublas_backend::run_case(const factorization_case& call) {
  detail::visit_type(call.type, [&](auto zero) {
    if constexpr (sizeof zero > 2) run_factorization<decltype(zero)>(q_, buffers_, call);
  });
}

}  // namespace bench
