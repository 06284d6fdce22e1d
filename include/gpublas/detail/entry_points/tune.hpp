// The functions of tune.hpp that belong to the core: job selection, the time budget and the report.
#pragma once

#include <iomanip>
#include <set>

#include "../../tune.hpp"
#include "../tuner/session.hpp"
#include "../tuner/store.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): they are inline, or only libgpublas includes this file
namespace gpublas {
namespace detail {

// In the reverse order of tuning_families.
inline auto select_families(const tune_options& options) {
  const family_descriptor* gemm = find_family_by_routine("gemm");
  std::set<const family_descriptor*, std::greater<>> families;
  for (const std::string& routine : options.routines) {
    const family_descriptor* family = find_family_by_routine(routine);
    if (family == nullptr)
      throw_error(errc::invalid_argument, "tune", "there is no routine \"", routine,
                  "\" with parameters to tune");
    families.insert(family);
  }
  if (options.routines.empty())
    for (const family_descriptor& family : tuning_families)
      if (&family == gemm || (!family.is_per_shape && options.shapes.empty())) families.insert(&family);
  if (!options.shapes.empty() && families.count(gemm) == 0)
    throw_error(errc::invalid_argument, "tune", "shapes are for gemm, which is not among the routines");
  return families;
}

// Validates `options`.
inline std::vector<tuning_job> select_jobs(const queue& q, const tune_options& options) {
  const device_state& device = *q.get_state().device;
  if (!is_finite(options.seconds) || options.seconds <= 0)
    throw_error(errc::invalid_argument, "tune", "the time is ", options.seconds,
                " seconds, and must be positive");
  std::vector<tuning_job> jobs;
  for (const family_descriptor* family : select_families(options))
    for (const data_type type : options.precisions) {
      check_type_support("tune", device, type);
      for (const auto& [m, n, k] : options.shapes)
        if (std::min({m, n, k}) < 1 || std::max({m, n, k}) > max_dimension ||
            std::max({m * n, m * k, n * k}) > device.properties.max_buffer_bytes / get_element_bytes(type))
          throw_error(errc::invalid_argument, "tune", m, 'x', n, 'x', k,
                      " is empty, or too large for the device's buffers");
      for (tuning_job& job : make_jobs(device.properties, *family, type, q.math(), options.shapes))
        jobs.push_back(std::move(job));
    }
  return jobs;
}

inline std::string format_microseconds(double seconds, int width = 0) {
  return format_text(std::fixed, std::setprecision(1), std::setw(width), seconds * 1e6, " us");
}

}  // namespace detail

GPUBLAS_CORE std::string tune_report::table() const {
  using detail::format_text;
  std::string text =
      format_text(std::setw(48), "", "  default     before      after  speed-up  tried  failed\n");
  for (const row& result : rows) {
    text += format_text(std::left, std::setw(46), result.name);
    if (result.tried == 0) {
      text += "  not reached\n";
      continue;
    }
    for (const double seconds : {result.untuned, result.before, result.after})
      text += detail::format_microseconds(seconds, 8);
    text += format_text(std::fixed, std::setprecision(2), std::setw(9), result.before / result.after, 'x',
                        std::setw(7), result.tried, std::setw(8), result.failed,
                        result.tuned ? "\n" : "  keeps the default\n");
  }
  return text;
}

GPUBLAS_CORE tune_report tune(const queue& q, const tune_options& options) {
  using namespace detail;
  const default_float_environment float_environment;
  const double final_deadline = get_monotonic_seconds() + options.seconds;
  const std::vector<tuning_job> jobs = select_jobs(q, options);
  const auto should_stop = [&](double deadline) {
    return (options.interrupted && options.interrupted()) || get_monotonic_seconds() >= deadline;
  };
  tune_report report;
  // This reports an unreadable or unwritable file before any time is spent.
  if (!options.file.empty())
    update_tuning_file(options.file, [&](const tuning& current) { return report.entries = current; });
  // The workloads are in OpenCL buffers. Their results apply to CUDA streams of the same device too.
  const queue private_queue = (q.get_state().has_command_queue()
                                   ? q.clone_on_new_command_queue()
                                   : queue(q.device()).math(q.math()).workspace_limit(q.workspace_limit()))
                                  .tuning(report.entries);

  double remaining_weight = 0;
  for (const tuning_job& job : jobs) remaining_weight += job.weight;
  std::optional<tuning_candidate> best_untransposed;
  for (const tuning_job& job : jobs) {
    const double start = get_monotonic_seconds();
    if (job.has_search()) best_untransposed.reset();
    if (should_stop(final_deadline)) {
      if (job.has_search()) report.rows.push_back({get_name(job)});
      continue;
    }
    if (!job.has_search() && !best_untransposed &&
        report.entries.find_entry(make_empty_entry(q, job)) == nullptr)
      continue;

    tuning_session session(private_queue, report.entries, job);
    session.begin_search();
    if (job.has_search()) {
      // The rest of the job's time is for its final comparison, and for the transposed layouts of a GEMM.
      const double search_fraction = job.family->is_per_shape ? 0.8 : 0.9;
      const double deadline =
          start + (final_deadline - start) * job.weight / remaining_weight * search_fraction;
      remaining_weight -= job.weight;
      while ((session.get_evaluation_count() == 0 || !should_stop(deadline)) &&
             session.evaluate_next_candidate())
        if (options.progress)
          options.progress(format_text(get_name(job), ": ", session.get_evaluation_count(), " tried, best ",
                                       format_microseconds(session.get_best_seconds()), ", ", std::fixed,
                                       std::setprecision(0),
                                       std::max(final_deadline - get_monotonic_seconds(), 0.0), " s left"));
    } else if (best_untransposed) {
      session.evaluate_candidate(*best_untransposed);
    }

    const tuning_result result = session.choose_result();
    if (job.has_search()) best_untransposed = result.best;
    const tuning_entry entry = session.make_entry(result.best);
    report.entries = report.entries.replace_entry(entry);
    if (!options.file.empty())
      update_tuning_file(options.file, [&](const tuning& current) { return current.replace_entry(entry); });
    report.rows.push_back({get_name(job), result.default_seconds, result.previous_seconds,
                           result.best_seconds, session.get_evaluation_count(), session.get_failure_count(),
                           result.best.has_value()});
  }
  return report;
}

}  // namespace gpublas
// NOLINTEND(misc-definitions-in-headers)
