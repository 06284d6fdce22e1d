#include "report.hpp"

#include <pthread.h>
#include <unistd.h>

#include <gpublas/detail/support/log.hpp>
#include <iomanip>
#include <map>
#include <mutex>
#include <string>

namespace gpublas::compat::cublas {
namespace {

struct call_totals {
  long long call_count = 0;
  double flop_count = 0;
};

struct call_report {
  std::mutex mutex;
  std::map<std::pair<std::string, std::string>, call_totals> totals;  // by outcome and function
};

// Null without GPUBLAS_REPORT. It is never destroyed, and a forked child starts with a new one.
call_report*& get_report() {
  static call_report* report = []() -> call_report* {
    const std::string setting = detail::get_environment_variable("GPUBLAS_REPORT");
    if (setting.empty() || setting == "0") return nullptr;
    pthread_atfork(nullptr, nullptr, [] { get_report() = new call_report; });
    return new call_report;
  }();
  return report;
}

// `gpublas run` sets GPUBLAS_REPORT to the id of the program's process, which alone reports having made no
// call.
[[gnu::destructor]] void print_report() {
  call_report* report = get_report();
  if (report == nullptr) return;
  const std::scoped_lock lock(report->mutex);
  if (report->totals.empty()) {
    if (detail::get_environment_variable("GPUBLAS_REPORT") == std::to_string(getpid()))
      std::fprintf(stderr, "gpublas: process %d made no call to cuBLAS that gpublas intercepts\n", getpid());
    return;
  }
  std::fprintf(stderr, "gpublas: the cuBLAS calls of process %d\n%10s %14s  %-30s %s\n", getpid(), "calls",
               "GFLOP", "function", "outcome");
  for (const auto& [key, totals] : report->totals)
    std::fprintf(stderr, "%10lld %14s  %-30s %s\n", totals.call_count,
                 totals.flop_count > 0
                     ? detail::format_text(std::fixed, std::setprecision(1), totals.flop_count * 1e-9).c_str()
                     : "-",
                 key.second.c_str(), key.first.c_str());
}

}  // namespace

void record_call(const char* function, const outcome& result) {
  call_report* report = get_report();
  if (report == nullptr && !detail::is_logging_enabled()) return;
  std::string description = result.status == CUBLAS_STATUS_SUCCESS ? "accelerated" : "failed on the device";
  if (result.forward_reason != nullptr) description = std::string("forwarded: ") + result.forward_reason;
  detail::write_log("cublas: ", function, ": ", description);
  if (report == nullptr) return;
  const std::scoped_lock lock(report->mutex);
  call_totals& totals = report->totals[{std::move(description), function}];
  ++totals.call_count;
  totals.flop_count += result.flop_count;
}

}  // namespace gpublas::compat::cublas
