// The benchmark's output: one line per case, a summary per suite, and the CSV file.
#pragma once

#include <fstream>
#include <map>

#include "../suites/case_options.hpp"

namespace bench {

struct measurement {
  std::string backend_name;
  double seconds;  // per call
  double error;    // in units of the unit roundoff
  bool is_correct;
};

struct case_description {
  precision type;
  std::string name;
  std::string csv_columns;  // from m to c_offset
  double work;              // flops or bytes per call
  const char* rate_unit;    // of 10^9 `work` per second
  std::string note;         // about the first measurement: its plan, or its bandwidth relative to a copy
};

// The bandwidth of a call, as a percentage of `copy_bandwidth` in bytes per second.
inline std::string format_relative_bandwidth(double byte_count, double seconds, double copy_bandwidth) {
  return detail::format_text(std::lround(100 * byte_count / seconds / copy_bandwidth), "% of a copy");
}

class benchmark_report {
 public:
  // An empty `csv_path` selects no CSV file.
  benchmark_report(const std::string& csv_path, bool is_cpu);

  // Prints each backend's rate, and the ratio of each later backend's time to the first one's.
  void record_case(const case_description& description, const std::vector<measurement>& measurements);
  // Covers the cases since the previous summary.
  void print_summary(precision type, const std::string& suite);
  // Whether a result of gpublas exceeded its tolerance. Those of peers do not count.
  bool has_failures() const { return has_failures_; }

 private:
  struct comparison {
    std::string label;
    double gpublas_seconds, peer_seconds;

    double get_speedup() const { return peer_seconds / gpublas_seconds; }
  };
  void print_peer_summary(const std::string& title, std::vector<comparison> comparisons) const;

  bool is_cpu_;
  std::ofstream csv_;
  std::map<std::string, std::vector<comparison>> comparisons_by_peer_;
  bool has_failures_ = false;
};

}  // namespace bench
