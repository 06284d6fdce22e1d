// The calls that the benchmark times of getrf, geqrf and potrf, and their batched forms.
#pragma once

#include <algorithm>

#include "case_options.hpp"

namespace bench {

enum class factorization_routine { getrf, geqrf, potrf };
inline constexpr const char* factorization_routine_names[] = {"getrf", "geqrf", "potrf"};

// The m x n matrices are column-major and contiguous. Buffer a keeps the input, and a call factors its copy
// in buffer c. Buffer b receives the pivots or tau, and buffer d each entry's info.
struct factorization_case {
  factorization_routine routine;
  precision type;
  index_t m, n, batch_count = 1;
  bool is_upper = false;  // of potrf

  index_t get_diagonal_size() const { return std::min(m, n); }
  // Of all entries.
  index_t get_element_count() const { return m * n * batch_count; }
  // The flop count.
  double get_work() const;
  const char* get_routine_name() const { return factorization_routine_names[static_cast<int>(routine)]; }
  std::string get_name() const;
};

// Cases that share a summary.
struct factorization_group {
  std::string title;
  std::vector<factorization_case> cases;
};

// `suite` is factor-large, factor-medium, factor-tall, factor-batched, or factorizations for all four; or one
// case: ROUTINE=ORDER, ROUTINE=MxN or ROUTINE=MxNxCOUNT, where ROUTINE may also be potrf-upper. Any other
// value has no groups.
std::vector<factorization_group> make_factorization_groups(const std::string& suite, precision type,
                                                           const case_options& options);

}  // namespace bench
