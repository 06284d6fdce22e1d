// The tuner: see docs/tuning.md. gpublas.hpp does not include it.
#pragma once

// Without NOMINMAX, <windows.h> defines these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <functional>

#include "gpublas.hpp"

namespace gpublas {

struct tune_options {
  /// Routines or tuning families. Empty means all, or only gemm if `shapes` is not empty.
  std::vector<std::string> routines = {};
  std::vector<precision> precisions = {precision::float32};
  /// The column-major m, n and k of each gemm to tune. Empty means the six default shapes.
  std::vector<std::array<index_t, 3>> shapes = {};
  /// The time budget.
  double seconds = 60;
  /// The tuning file that supplies the initial entries and receives the results. Empty for neither.
  std::filesystem::path file = tuning::default_file();
  /// Receives a status line after each candidate.
  std::function<void(const std::string&)> progress = nullptr;
  /// Polled between candidates. If it returns true, the search ends and keeps its best result.
  std::function<bool()> interrupted = nullptr;
};

struct tune_report {
  struct row {
    std::string name;
    /// Seconds per call with the defaults, the previous entry and the result. All are 0 if the search ended
    /// earlier.
    double untuned = 0, before = 0, after = 0;
    /// Counts of candidates.
    int tried = 0, failed = 0;
    /// Whether `entries` has an entry for this row.
    bool tuned = false;
  };

  std::vector<row> rows;
  /// The entries of tune_options::file, updated with the results.
  tuning entries;

  /// `rows` as text in aligned columns.
  GPUBLAS_CORE std::string table() const;
};

/// Searches for faster parameters on the device of `q`, in its math mode. Each result is saved as soon as it
/// is found. Existing queues take the results through q.tuning(report.entries).
GPUBLAS_CORE tune_report tune(const queue& q, const tune_options& options = {});

}  // namespace gpublas

#ifndef GPUBLAS_SEPARATE_COMPILATION
#include "detail/entry_points/tune.hpp"
#endif

#pragma pop_macro("max")
#pragma pop_macro("min")
