// Times getrf, geqrf and potrf. Every call gets a fresh copy of its input.
#include "checks.hpp"
#include "suites.hpp"

namespace bench {
namespace {

// Pivot growth makes the residual of getrf nearly proportional to the order.
double get_tolerance(const factorization_case& call) {
  return 16 + (call.routine == factorization_routine::getrf ? static_cast<double>(call.get_diagonal_size())
                                                            : 2 * std::sqrt(std::max(call.m, call.n)));
}

class factorization_runner {
 public:
  explicit factorization_runner(benchmark_session& session) : session_(session), options_(session.options) {}

  void run_case(const factorization_case& call) {
    if (options_.is_compile_only() && !options_.is_in_shard(case_index_++)) return;
    const std::vector<backend*> backends = session_.get_backends(call);
    const operand_data data(call);
    for (backend* target : backends) {
      data.create_buffer(*target, a, call.get_element_count(), true);
      data.create_buffer(*target, c, call.get_element_count(), false);
      target->allocate_buffer(b, call.get_diagonal_size() * call.batch_count * 16);
      target->allocate_buffer(d, call.batch_count * 8);
    }
    if (!options_.is_compile_only()) return compare_backends(call, backends);
    restore_input(session_.library, call);
    session_.library.run_case(call);
  }

 private:
  void compare_backends(const factorization_case& call, const std::vector<backend*>& backends) {
    const bool is_large = call.get_work() > 1e11;
    const timing_options gpu_timing{is_large ? 3 : 5, 0, is_large ? 0.02 : 0};
    const std::vector<measurement> measurements =
        measure_case(backends, call, options_.cases.is_cpu ? cpu_timing : gpu_timing, get_tolerance(call),
                     make_check(call, host_matrix_), [&](backend& target) { restore_input(target, call); });
    const std::string note =
        measurements.size() < 2
            ? ""
            : detail::format_text("residual ",
                                  std::round(100 * measurements[0].error / measurements[1].error), "% of ",
                                  measurements[1].backend_name, "'s");
    session_.report.record_case(
        {call.type, call.get_name(),
         detail::format_text(call.m, ',', call.n, ",0,", call.batch_count, ",0,0,0,0,0"), call.get_work(),
         "GFLOP/s", note},
        measurements);
  }

  benchmark_session& session_;
  const benchmark_options& options_;
  std::vector<unsigned char> host_matrix_;  // reused, because the page faults of a new one take seconds
  size_t case_index_ = 0;
};

}  // namespace

void run_factorization_suites(benchmark_session& session, precision type,
                              const std::vector<std::string>& suites) {
  if (detail::is_16_bit(type)) return;
  factorization_runner runner(session);
  for (const std::string& suite : suites)
    for (const auto& [title, cases] : make_factorization_groups(suite, type, session.options.cases)) {
      for (const factorization_case& call : cases)
        if (session.options.is_routine_selected(call.get_routine_name())) runner.run_case(call);
      session.library.wait_until_idle();
      session.report.print_summary(type, title);
    }
}

}  // namespace bench
