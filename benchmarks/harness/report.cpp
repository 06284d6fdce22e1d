#include "report.hpp"

#include <cstdio>
#include <stdexcept>

namespace bench {

benchmark_report::benchmark_report(const std::string& csv_path, bool is_cpu) : is_cpu_(is_cpu) {
  if (csv_path.empty()) return;
  csv_.open(csv_path);
  if (!csv_) throw std::runtime_error("cannot write " + csv_path);
  csv_ << "precision,m,n,k,count,transpose_a,transpose_b,a_offset,b_offset,c_offset,library,seconds,error,"
          "plan,case\n";
}

void benchmark_report::record_case(const case_description& description,
                                   const std::vector<measurement>& measurements) {
  const auto& [type, name, csv_columns, work, rate_unit, note] = description;
  const measurement& baseline = measurements.front();
  std::printf("%-14s %-26s", detail::get_name(type), name.c_str());
  for (const measurement& result : measurements) {
    const bool is_baseline = &result == &baseline;
    std::printf(" | %s %9.1f us %8.1f %s error %.2f%s", result.backend_name.c_str(), result.seconds * 1e6,
                work / result.seconds * 1e-9, rate_unit, result.error, result.is_correct ? "" : " WRONG");
    csv_ << detail::get_name(type) << ',' << csv_columns << ',' << result.backend_name << ','
         << result.seconds << ',' << result.error << ',' << (is_baseline ? note : "") << ',' << name << '\n'
         << std::flush;
    if (!result.is_correct && result.backend_name == "gpublas") has_failures_ = true;
    if (is_baseline) continue;
    std::printf(" %5.2fx", result.seconds / baseline.seconds);
    comparisons_by_peer_[result.backend_name].push_back(
        {detail::format_text(name, "  ", note), baseline.seconds, result.seconds});
  }
  std::printf(" | %s\n", note.c_str());
  std::fflush(stdout);
}

void benchmark_report::print_summary(precision type, const std::string& suite) {
  for (const auto& [peer, comparisons] : comparisons_by_peer_)
    print_peer_summary(detail::format_text(detail::get_name(type), ' ', suite, " against ", peer),
                       comparisons);
  comparisons_by_peer_.clear();
}

void benchmark_report::print_peer_summary(const std::string& title,
                                          std::vector<comparison> comparisons) const {
  const auto compute_geometric_mean = [&] {
    double log_sum = 0;
    for (const comparison& entry : comparisons) log_sum += std::log(entry.get_speedup());
    return std::exp(log_sum / static_cast<double>(comparisons.size()));
  };
  std::ranges::sort(comparisons, {}, &comparison::get_speedup);
  std::printf("== %s: geometric mean %.2fx over %zu cases, from %.2fx to %.2fx\n", title.c_str(),
              compute_geometric_mean(), comparisons.size(), comparisons.front().get_speedup(),
              comparisons.back().get_speedup());
  if (comparisons.size() <= 20) return;
  // Below these times a ratio measures the driver's launch overhead, not the kernel.
  std::erase_if(comparisons, [&](const comparison& entry) {
    return is_cpu_ ? entry.peer_seconds < 2e-4 : entry.gpublas_seconds - entry.peer_seconds < 4e-6;
  });
  if (is_cpu_)
    std::printf("   %.2fx over the cases that take the peer more than 0.2 ms\n", compute_geometric_mean());
  std::printf("   the worst of those %s:\n", is_cpu_ ? "cases" : "more than 4 us behind");
  comparisons.resize(std::min<size_t>(10, comparisons.size()));
  for (const comparison& entry : comparisons)
    std::printf("   %.2fx %9.1f us against %9.1f  %s\n", entry.get_speedup(), entry.gpublas_seconds * 1e6,
                entry.peer_seconds * 1e6, entry.label.c_str());
}

}  // namespace bench
