// Times levels 1 and 2.
#include <cstdio>

#include "checks.hpp"
#include "suites.hpp"

namespace bench {
namespace {

// The worst-case error of a sum in float is n unit roundoffs, but random rounding errors stay under sqrt(n).
double get_tolerance(const vector_case& call) {
  if (detail::is_16_bit(call.type) || (call.is_level1() && !call.is_reduction())) return 4;
  return 2 * std::sqrt(static_cast<double>(call.get_max_extent()));
}

void compare_backends(benchmark_session& session, const vector_case& call, const operand_data& data,
                      double copy_bandwidth) {
  const timing_options timing = session.options.cases.is_cpu ? cpu_timing : timing_options{3, 0.003, 0};
  const std::vector<measurement> measurements =
      measure_case(session.get_backends(call), call, timing, get_tolerance(call), make_check(call, data));
  const std::string csv_columns =
      detail::format_text(call.n, ',', call.get_column_count(), ',', call.bandwidth, ',', call.batch_count,
                          ',', call.is_transposed, ",0,", call.offset, ",0,0");
  const std::string note =
      format_relative_bandwidth(call.get_byte_count(), measurements.front().seconds, copy_bandwidth);
  session.report.record_case({call.type, call.get_name(), csv_columns, call.get_byte_count(), "GB/s", note},
                             measurements);
}

}  // namespace

void run_vector_suites(benchmark_session& session, precision type, const std::vector<std::string>& suites) {
  const benchmark_options& options = session.options;
  const auto select_cases = [&](const std::string& suite) {
    std::vector<vector_case> cases = make_vector_cases(suite, type, options.cases);
    std::erase_if(cases, [&](const vector_case& call) {
      return !options.is_routine_selected(call.get_routine_name());
    });
    return cases;
  };
  index_t buffer_size = 0, d_size = 0;
  for (const std::string& suite : suites)
    for (const vector_case& call : select_cases(suite)) {
      const index_t matrix_size =
          call.is_level1() ? 0 : call.get_ld() * call.get_column_count() * call.batch_count;
      buffer_size =
          std::max(buffer_size, call.is_level1() ? 2 * call.get_second_offset() : call.offset + matrix_size);
      d_size = std::max(d_size, call.is_level1() ? 16 : 5 * call.get_second_offset());
    }
  if (buffer_size == 0) return;

  // Compiling needs the buffers but not their contents.
  const operand_data data(type, near_identity_order, b);
  for (backend* target : session.get_backends())
    for (const buffer_id id : {a, b, c, d})
      data.create_buffer(*target, id, id == d ? d_size : buffer_size, !options.is_compile_only());
  const double copy_bandwidth = options.is_compile_only() ? 0 : session.library.measure_copy_bandwidth();
  if (!options.is_compile_only())
    std::printf("a copy by the driver moves %.0f GB/s\n", copy_bandwidth * 1e-9);

  size_t case_index = 0;
  for (const std::string& suite : suites) {
    for (const vector_case& call : select_cases(suite)) {
      if (!options.is_compile_only()) {
        compare_backends(session, call, data, copy_bandwidth);
      } else if (options.is_in_shard(case_index++ / 4)) {
        session.library.run_case(call);
      }
    }
    session.library.wait_until_idle();
    session.report.print_summary(type, suite);
  }
}

}  // namespace bench
