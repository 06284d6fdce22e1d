// Runs the GEMM cases on gpublas, and lists and forces their plans through the queue's plan cache.
#include <gpublas/detail/gemm/driver.hpp>
#include <gpublas/level3.hpp>

#include "gpublas_backend.hpp"

namespace gb = gpublas;

namespace bench {
namespace {

// Returns visitor(A, B, C), with typed views of the operands.
template <class Visitor>
auto visit_operands(const boost::compute::buffer* buffers, const gemm_case& call, const Visitor& visitor) {
  return detail::visit_type(call.type, [&]<class T>(T) {
    const auto make_view = [&](buffer_id id, index_t row_count, index_t column_count, bool is_transposed,
                               index_t offset) {
      const auto first_entry =
          is_transposed ? gb::row_major<T>(buffers[id], row_count, column_count, column_count, offset)
                        : gb::col_major<T>(buffers[id], row_count, column_count, row_count, offset);
      return call.batch_count == 1 ? first_entry
                                   : gb::batch(first_entry, call.batch_count, row_count * column_count);
    };
    return visitor(make_view(a, call.m, call.k, call.transpose_a, call.a_offset),
                   make_view(b, call.k, call.n, call.transpose_b, call.b_offset),
                   make_view(c, call.m, call.n, false, call.c_offset));
  });
}

detail::gemm_descriptor make_descriptor(const gb::queue& q, const boost::compute::buffer* buffers,
                                        const gemm_case& call) {
  const detail::untyped_coefficient alpha{1}, beta{0};
  return visit_operands(buffers, call, [&](const auto& a_view, const auto& b_view, const auto& c_view) {
    return detail::get_gemm_descriptor(q.get_settings(), {"gemm", a_view, b_view, c_view, alpha, beta});
  });
}

std::vector<plan_handle> make_plan_handles(detail::queue_state& state,
                                           const detail::gemm_descriptor& descriptor) {
  std::vector<plan_handle> handles;
  for (const detail::gemm_plan& plan : detail::enumerate_gemm_plans(state.device->properties, descriptor)) {
    const auto compute_program_hash = [&state, descriptor, plan] {
      return std::hash<std::string>()(
          detail::make_gemm_source(state.device->properties, descriptor, plan.config).get_text());
    };
    handles.push_back({detail::describe_plan(descriptor, plan), static_cast<int>(plan.priority), plan.seconds,
                       compute_program_hash,
                       [&state, descriptor, plan] { detail::force_gemm_plan(state, descriptor, plan); }});
  }
  return handles;
}

// The benchmark has one thread, so it does not lock the queue's mutex.
detail::gemm_plan_cache& get_plan_cache(const gb::queue& q) {
  return q.get_state().get_cache<detail::gemm_plan_cache>();
}

}  // namespace

void gpublas_backend::run_case(const gemm_case& call) {
  visit_operands(buffers_, call, [&](const auto& a_view, const auto& b_view, const auto& c_view) {
    gb::gemm(q_, 1, a_view, b_view, 0, c_view);
  });
}

std::vector<plan_handle> gpublas_backend::list_plans(const gemm_case& call) const {
  return make_plan_handles(q_.get_state(), make_descriptor(q_, buffers_, call));
}

std::string gpublas_backend::describe_plan(const gemm_case& call) const {
  const detail::gemm_descriptor descriptor = make_descriptor(q_, buffers_, call);
  return detail::describe_plan(descriptor, detail::get_compiled_gemm(q_.get_state(), descriptor)->plan);
}

void gpublas_backend::clear_plan_cache() { get_plan_cache(q_).clear(); }

std::vector<plan_handle> gpublas_backend::list_nested_plans() const {
  const detail::gemm_plan_cache& cache = get_plan_cache(q_);
  return cache.size() == 1 ? make_plan_handles(q_.get_state(), cache.begin()->first)
                           : std::vector<plan_handle>();
}

std::string gpublas_backend::describe_nested_plan() const {
  const detail::gemm_plan_cache& cache = get_plan_cache(q_);
  return cache.size() == 1 ? detail::describe_plan(cache.begin()->first, cache.begin()->second->plan) : "";
}

}  // namespace bench
