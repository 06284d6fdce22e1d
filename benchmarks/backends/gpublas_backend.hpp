// gpublas as a backend. Cases run through the public routines, optionally with a forced GEMM plan.
#pragma once

#include <functional>

#include "opencl_backend.hpp"

namespace bench {

// One of the planner's candidates for a GEMM problem.
struct plan_handle {
  std::string description;
  int priority;  // a plan precedes those of a higher value, whatever their estimates
  double estimated_seconds;
  std::function<size_t()> compute_program_hash;
  // Compiles the plan, and makes later calls of the same problem use it.
  std::function<void()> force;

  bool is_within_cost_ratio(const plan_handle& best, double ratio) const {
    return priority == best.priority && estimated_seconds < ratio * best.estimated_seconds;
  }
};

class gpublas_backend final : public opencl_backend {
 public:
  using opencl_backend::opencl_backend;

  const char* get_name() const override { return "gpublas"; }
  bool supports_case(const gemm_case&) const override { return true; }
  bool supports_case(const vector_case&) const override { return true; }
  bool supports_case(const matrix_case&) const override { return true; }
  bool supports_case(const factorization_case&) const override { return true; }
  void run_case(const gemm_case& call) override;
  void run_case(const vector_case& call) override;
  void run_case(const matrix_case& call) override;
  void run_case(const factorization_case& call) override;
  bool has_lapack_pivots() const override { return false; }

  const gpublas::queue& get_queue() const { return q_; }
  const detail::device_properties& get_device_properties() const;
  // Bytes read and written per second by the driver's own copy from buffer a to buffer c.
  double measure_copy_bandwidth();

  // The preferred plan is first.
  std::vector<plan_handle> list_plans(const gemm_case& call) const;
  // The plan that `call` uses.
  std::string describe_plan(const gemm_case& call) const;

  void clear_plan_cache();
  // These refer to the one GEMM problem that has run since clear_plan_cache(). Their results are empty if no
  // problem or more than one has run.
  std::vector<plan_handle> list_nested_plans() const;
  std::string describe_nested_plan() const;

 private:
  index_t cg_iteration_ = 0;
};

}  // namespace bench
