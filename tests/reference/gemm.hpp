// Runs a GEMM on any plan, and compares all of C, and the sentinels around it, with a long double reference.
#pragma once

#include <gpublas/detail/gemm/plan.hpp>
#include <gpublas/epilogue.hpp>

#include "../support/operands.hpp"

namespace gpublas::detail {
struct gemm_call;
}  // namespace gpublas::detail

namespace test {

using gb::detail::gemm_descriptor;
using gb::detail::gemm_kernel_config;
using gb::detail::gemm_plan;

struct gemm_case {
  precision input_type = precision::float32, output_type = input_type;
  index_t m = 1, n = 1, k = 1;
  index_t batch_count = 0;  // 0 for single matrices
  // The fixture sets their sizes and batch counts.
  matrix_spec a = {.is_row_major = true}, b = a, c = a;
  wide_complex alpha = 1, beta = 0;
  bool has_per_entry_coefficients = false;  // entry e scales alpha by e % 3, and beta by (e + 1) % 2
  index_t bias_increment = 0;               // 0 for no bias
  bool is_bias_per_row = false;
  gb::activation activation = gb::activation::none;
  unsigned seed = 1;
};

// The sizes are reduced on Oclgrind.
gemm_case make_gemm_case(precision type, index_t m, index_t n, index_t k);
gemm_case make_random_gemm_case(precision type, unsigned seed, index_t max_size);

class gemm_fixture {
 public:
  gemm_fixture(gb::queue q, gemm_case spec);

  // These call gb::gemm, or force `plan`. They return a failure message, or an empty string.
  std::string run();
  std::string run(const gemm_plan& plan);

  gemm_descriptor get_descriptor() const;
  // All the planner's candidates, the preferred one first.
  std::vector<gemm_plan> list_plans() const;
  // The best plan of each combination of mainloop, producer, operand order and guard.
  std::vector<gemm_plan> list_best_plan_per_kind() const;
  std::string describe_plan(const gemm_plan& plan) const;

  full_matrix get_a() const { return a_.get_input(); }
  full_matrix get_result() const { return c_.get_result(); }
  const std::vector<char>& get_result_bytes() const { return c_.values.get_result_bytes(); }

 private:
  template <class Visitor>
  void visit_arguments(Visitor&& visitor) const;
  void visit_call(const std::function<void(const gb::detail::gemm_call&)>& visitor) const;
  std::vector<reference_value> compute_expected() const;
  std::string run_and_verify(const std::function<bc::event()>& enqueue);

  gb::queue q_;
  gemm_case spec_;
  std::mt19937 random_;
  stored_matrix a_, b_, c_;
  stored_vector bias_;
  std::vector<reference_value> expected_;
};

// Enqueues `call` with the kernels of `plan`, and leaves the plan cache of `q` unchanged.
bc::event enqueue_with_plan(const gb::queue& q, const gb::detail::gemm_call& call, const gemm_plan& plan);

// The plans of the GEMMs that have run on `q`, including those inside other routines.
std::vector<gemm_plan> get_cached_plans(const gb::queue& q);
void clear_plan_cache(const gb::queue& q);

inline bool uses_tensor_cores(const gemm_kernel_config& config) {
  return config.producer != gb::detail::producer_kind::none;
}
inline bool packs_an_input(const gemm_plan& plan) {
  return plan.config.a.is_packed || plan.config.b.is_packed;
}
inline bool packs_both_inputs(const gemm_plan& plan) {
  return plan.config.a.is_packed && plan.config.b.is_packed;
}

// 0 without split-K, 1 if the mainloop's kernel reduces the partial sums, and 2 if a separate kernel does.
inline int get_split_k_kind(const gemm_plan& plan) {
  return plan.max_split_tile_count == 0 ? 0 : plan.reduce_lane_count == 0 ? 1 : 2;
}

void check_plan(gemm_fixture& fixture, const gemm_plan& plan);

// Checks `spec` through the public call, and then on each of list_best_plan_per_kind().
void check_each_plan_kind(const gemm_case& spec, const gb::queue& q = get_shared_queue());

// Repeats a public call with other plans forced on its GEMM. `run_call` makes the call on `q`, and returns a
// failure message or an empty string. Each combination of mainloop, producer, guard and packing runs one of
// its tiles, which `tile_selector` chooses, without split-K and with each kind of split-K reduction.
void check_forced_plans(const gb::queue& q, size_t tile_selector,
                        const std::function<std::string()>& run_call);

}  // namespace test
