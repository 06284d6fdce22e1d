// Times level 3, Cholesky, matrix copies and convolutions.
#include "checks.hpp"
#include "suites.hpp"

namespace bench {
namespace {

// The error grows with the square root of a sum's length if one term dominates, or all terms are squares.
double get_tolerance(const matrix_case& call) {
  if (detail::is_16_bit(call.type)) return 6;
  return 16 + std::sqrt(call.is_in_place() ? call.n : call.is_rank_update() ? call.other_extent : 0);
}

class matrix_runner {
 public:
  // Compiling needs the buffers but not their contents.
  matrix_runner(benchmark_session& session, precision type, index_t buffer_size)
      : session_(session), options_(session.options), library_(session.library), data_(type) {
    for (backend* target : session_.get_backends())
      for (const buffer_id id : {a, b, c, d})
        data_.create_buffer(*target, id, buffer_size, !options_.is_compile_only() && id <= b);
  }

  void run_case(const matrix_case& call) {
    if (options_.is_compile_only() && !options_.is_in_shard(case_index_++)) return;
    library_.clear_plan_cache();
    options_.is_compile_only() ? library_.run_case(call)
                               : compare_backends(call, session_.get_backends(call));
    if (!options_.is_plan_sweep()) return;
    const std::vector<plan_handle> plans = library_.list_nested_plans();
    for (size_t i = 1;
         i < plans.size() && plans[i].is_within_cost_ratio(plans[0], options_.max_plan_cost_ratio); ++i) {
      plans[i].force();
      if (!options_.is_compile_only()) compare_backends(call, {&library_});
    }
  }

 private:
  void compare_backends(const matrix_case& call, const std::vector<backend*>& backends) {
    const timing_options gpu_timing{options_.is_plan_sweep() ? 1 : 3, 0.002,
                                    call.get_work() > 3e10 ? 0.02 : 0};
    std::function<void(backend&)> restore_inputs;
    if (call.has_random_triangle())
      restore_inputs = [&](backend& target) { data_.fill_buffer(target, c, call.n * call.other_extent); };
    const std::vector<measurement> measurements =
        measure_case(backends, call, options_.cases.is_cpu ? cpu_timing : gpu_timing, get_tolerance(call),
                     make_check(call, data_), restore_inputs);
    if (call.is_data_movement() && copy_bandwidth_ == 0) copy_bandwidth_ = library_.measure_copy_bandwidth();
    const std::string note =
        call.is_data_movement()
            ? format_relative_bandwidth(call.get_work(), measurements.front().seconds, copy_bandwidth_)
            : library_.describe_nested_plan();
    const std::string csv_columns =
        detail::format_text(call.get_row_count(), ',', call.get_column_count(), ",0,", call.batch_count, ',',
                            call.is_transposed, ",0,0,0,0");
    session_.report.record_case({call.type, call.get_name(), csv_columns, call.get_work(),
                                 call.is_data_movement() ? "GB/s" : "GFLOP/s", note},
                                measurements);
  }

  benchmark_session& session_;
  const benchmark_options& options_;
  gpublas_backend& library_;
  operand_data data_;
  double copy_bandwidth_ = 0;
  size_t case_index_ = 0;
};

}  // namespace

void run_matrix_suites(benchmark_session& session, precision type, const std::vector<std::string>& suites) {
  const auto select_cases = [&](const std::string& suite) {
    std::vector<matrix_case> cases = make_matrix_cases(suite, type, session.options.cases);
    std::erase_if(cases, [&](const matrix_case& call) {
      return !session.options.is_routine_selected(call.get_routine_name());
    });
    return cases;
  };
  index_t buffer_size = 0;
  for (const std::string& suite : suites)
    for (const matrix_case& call : select_cases(suite))
      buffer_size = std::max(buffer_size, call.get_max_buffer_size());
  if (buffer_size == 0) return;
  matrix_runner runner(session, type, buffer_size);
  for (const std::string& suite : suites) {
    for (const matrix_case& call : select_cases(suite)) runner.run_case(call);
    session.library.wait_until_idle();
    session.report.print_summary(type, suite);
  }
}

}  // namespace bench
