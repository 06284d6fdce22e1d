#include "lapack_offload.hpp"

#include <gpublas/detail/support/log.hpp>
#include <numeric>
#include <random>

#include "device_session.hpp"
#include "lapack_execution.hpp"
#include "scheduler.hpp"
#include "settings.hpp"

namespace gpublas::compat {
namespace {

// The device is calibrated while the host runs a call of this size, so that it is ready for the next one.
constexpr double min_early_calibration_flops = 2e11;
// Latency dominates smaller factorizations, so their times would give too high a bound for large ones.
constexpr double max_calibration_bytes = 1 << 28;

// A copy of `original` on memory of its own, with its dimensions scaled to fit max_calibration_bytes.
class calibration_problem {
 public:
  explicit calibration_problem(const lapack_problem& original) : problem(original) {
    const double bytes = count_bytes(problem.get_a_block()) + count_bytes(problem.get_b_block());
    const double scale = std::min(1.0, std::sqrt(max_calibration_bytes / bytes));
    for (index_t* extent : {&problem.m, &problem.n, &problem.rhs_count})
      *extent = static_cast<index_t>(std::ceil(static_cast<double>(*extent) * scale));
    problem.a.ld = problem.m;
    problem.b.ld = std::max(problem.m, problem.n);
    pivots_.resize(problem.get_pivot_count());
    std::iota(pivots_.begin(), pivots_.end(), 1);
    problem.pivots = {pivots_.data(), true};
    problem.info = {&info_, true};
  }
  calibration_problem(const calibration_problem&) = delete;
  calibration_problem& operator=(const calibration_problem&) = delete;

  // The speed of the emulated products and of the row interchanges depends on the data.
  void generate_operands() {
    visit_element_type(problem.type, [&]<class T>(T) {
      const index_t a_size = problem.a.ld * problem.n, b_size = problem.b.ld * problem.rhs_count;
      elements_.resize((a_size + b_size + problem.get_tau_count()) * sizeof(T));
      using real = decltype(std::real(T{}));
      std::minstd_rand random;
      for (real& x : std::span(reinterpret_cast<real*>(elements_.data()), elements_.size() / sizeof(real)))
        x = static_cast<real>(random()) * real{0x1p-30} - 1;
      T* const a = reinterpret_cast<T*>(elements_.data());
      if (problem.uses_cholesky() || !problem.factors_a())
        for (index_t i = 0; i < problem.n; ++i) a[i + i * problem.a.ld] = static_cast<real>(2 * problem.n);
      problem.a.data = elements_.data();
      problem.b.data = to_byte_pointer(a + a_size);
      problem.tau = a + a_size + b_size;
    });
  }

  lapack_problem problem;

 private:
  std::vector<std::byte> elements_;
  std::vector<int64_t> pivots_;
  int64_t info_ = 0;
};

std::optional<timing_sample> calibrate_device(offload_device& device, const lapack_problem& problem) {
  if (!fits_in_memory(device, problem)) return {};
  compile_kernels(device, problem);
  calibration_problem calibration(problem);
  return take_fastest_sample(calibration.problem.get_workload(), [&] {
    calibration.generate_operands();
    return measure_seconds([&] { run_on_device(device, calibration.problem, on_positive_info::commit); });
  });
}

// False if it modified nothing.
bool try_call_on_device(offload_device& device, const lapack_problem& problem, on_positive_info policy) {
  const bool fits = fits_in_memory(device, problem);
  const bool is_complete = fits && run_on_device(device, problem, policy);
  detail::write_log("blas: ", problem.get_name(), " m=", problem.m, " n=", problem.n,
                    " nrhs=", problem.rhs_count,
                    is_complete ? " ran on the device"
                    : fits      ? " has a positive info, so the host repeats it"
                                : " exceeds the available memory, so the host runs it");
  return is_complete;
}

// What a failed factorization leaves in its operands depends on the library, and programs use it. So the host
// repeats such a call.
bool run_where_faster(const lapack_problem& problem, const std::function<void()>& complete_on_host) {
  const call_profile profile{problem.get_name(), problem.type, problem.get_workload(),
                             [problem](offload_device& device) { return calibrate_device(device, problem); }};
  automatic_scheduler& scheduler = get_scheduler();
  if (scheduler.should_offload(profile, profile.work)) {
    const auto run_call = [&](offload_device& device) {
      return try_call_on_device(device, problem, on_positive_info::discard);
    };
    if (scheduler.try_on_idle_device(profile, profile.work, run_call)) return true;
  } else if (profile.work.flops >= min_early_calibration_flops) {
    scheduler.request_early_calibration(profile);
  }
  const double seconds = measure_seconds(complete_on_host);
  // A call that fails may return early.
  if (problem.info.load_element(0) == 0) scheduler.record_host_call(profile, seconds);
  return false;
}

}  // namespace

bool run_lapack_call(const lapack_problem& problem, bool has_host_library,
                     const std::function<void()>& complete_on_host) {
  const bool is_automatic = get_offload_mode() == offload_mode::automatic;
  bool is_complete = false;
  if (may_offload_lapack() && (!is_automatic || problem.count_flops() >= min_offload_flops)) {
    if (!is_automatic || !has_host_library) {
      try_on_device(problem.get_name().c_str(), problem.type, true, [&](offload_device& device) {
        is_complete = try_call_on_device(device, problem, on_positive_info::commit);
      });
    } else if (!consume_suspended_call()) {
      return run_where_faster(problem, complete_on_host);
    }
  }
  if (!is_complete) complete_on_host();
  return is_complete;
}

}  // namespace gpublas::compat
