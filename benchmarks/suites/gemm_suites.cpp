// Times GEMM, either beside the peers or plan by plan.
#include <stdexcept>

#include "checks.hpp"
#include "suites.hpp"

namespace bench {
namespace {

class gemm_runner {
 public:
  // The buffers are large enough for all `cases`.
  gemm_runner(benchmark_session& session, const std::vector<gemm_case>& cases)
      : session_(session),
        options_(session.options),
        library_(session.library),
        data_(cases.front(), options_.gemm_data) {
    index_t sizes[3] = {1, 1, 1};
    for (const gemm_case& call : cases) {
      sizes[a] = std::max(sizes[a], call.a_offset + call.m * call.k * call.batch_count);
      sizes[b] = std::max(sizes[b], call.b_offset + call.k * call.n * call.batch_count);
      sizes[c] = std::max(sizes[c], call.c_offset + call.m * call.n * call.batch_count);
    }
    for (backend* target : session_.get_backends(cases.front()))
      for (const buffer_id id : {a, b, c})
        data_.create_buffer(*target, id, sizes[id], id != c && !options_.is_compile_only());
  }

  void run_case(const gemm_case& call, int sample_count) {
    if (options_.is_compile_only()) {
      for (const plan_handle& plan : select_plans(call))
        if (options_.is_in_shard(plan.compute_program_hash())) plan.force();
    } else if (options_.is_plan_sweep()) {
      const timing_options timing{1, 6e-4, call.get_flop_count() > 5e10 ? 0.01 : 0};
      const result_check check = make_check(call, data_, 3);
      for (backend* target : session_.get_backends(call))
        if (target != &library_) compare_backends(call, {target}, check, timing);
      for (const plan_handle& plan : select_plans(call)) {
        plan.force();
        compare_backends(call, {&library_}, check, timing);
      }
    } else {
      if (!options_.plan_prefix.empty()) select_plans(call).front().force();
      compare_backends(call, session_.get_backends(call), make_check(call, data_, sample_count),
                       options_.cases.is_cpu ? cpu_timing : timing_options{5, 0.004, 0.02});
    }
  }

 private:
  // The best plan that matches --plan, and the other matching ones that --plans admits.
  std::vector<plan_handle> select_plans(const gemm_case& call) const {
    std::vector<plan_handle> plans;
    for (const plan_handle& plan : library_.list_plans(call))
      if (plan.description.starts_with(options_.plan_prefix) &&
          (plans.empty() || plan.is_within_cost_ratio(plans.front(), options_.max_plan_cost_ratio)))
        plans.push_back(plan);
    if (plans.empty())
      throw std::runtime_error("no plan for " + call.get_name() + " starts with " + options_.plan_prefix);
    return plans;
  }

  void compare_backends(const gemm_case& call, const std::vector<backend*>& backends,
                        const result_check& check, const timing_options& timing) {
    // Far below the worst-case error bound, which signed random data never approaches.
    const bool is_tf32 = options_.math_mode == gpublas::math::tf32 && call.type == precision::float32;
    const double uniform_tolerance = detail::is_16_bit(call.type) ? 1.1 : is_tf32 ? 0x1p15 : 16;
    // The errors of other data need not cancel, so they may reach the classical bound.
    const double tolerance =
        uniform_tolerance + (options_.gemm_data == data_kind::uniform || detail::is_16_bit(call.type)
                                 ? 0
                                 : static_cast<double>(call.k));
    const std::vector<measurement> measurements = measure_case(backends, call, timing, tolerance, check);
    const std::string csv_columns = detail::format_text(
        call.m, ',', call.n, ',', call.k, ',', call.batch_count, ',', call.transpose_a, ',', call.transpose_b,
        ',', call.a_offset, ',', call.b_offset, ',', call.c_offset);
    const std::string note = backends.front() == &library_ ? library_.describe_plan(call) : "";
    session_.report.record_case(
        {call.type, call.get_name(), csv_columns, call.get_flop_count(), "GFLOP/s", note}, measurements);
  }

  benchmark_session& session_;
  const benchmark_options& options_;
  gpublas_backend& library_;
  operand_data data_;
};

}  // namespace

void run_gemm_suites(benchmark_session& session, precision type, const std::vector<std::string>& suites) {
  std::vector<gemm_case> all_cases;
  for (const std::string& suite : suites)
    for (const gemm_case& call : make_gemm_cases(suite, type, session.options.cases))
      all_cases.push_back(call);
  if (all_cases.empty()) return;
  // Cases share their buffers, unless the data depends on the sizes.
  const bool shares_buffers = !depends_on_position(session.options.gemm_data);
  std::optional<gemm_runner> runner;
  for (const std::string& suite : suites) {
    const std::vector<gemm_case> cases = make_gemm_cases(suite, type, session.options.cases);
    for (const gemm_case& call : cases) {
      if (!runner || !shares_buffers) runner.emplace(session, shares_buffers ? all_cases : std::vector{call});
      runner->run_case(call, cases.size() > 100 ? 16 : 256);
    }
    session.report.print_summary(type, suite);
  }
}

}  // namespace bench
