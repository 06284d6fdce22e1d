// The options that select a suite's cases, and the seeded random generator of the sweeps.
#pragma once

#include <cmath>
#include <gpublas/detail/core/data_type.hpp>
#include <random>
#include <string>
#include <vector>

namespace bench {

namespace detail = gpublas::detail;
using gpublas::index_t;
using gpublas::precision;

struct case_options {
  std::vector<std::string> transposes = {"NN", "NT", "TN", "TT"};
  bool is_cpu = false;
  unsigned seed = 1;
  int sweep_size = 200;
};

class sweep_generator {
 public:
  explicit sweep_generator(unsigned seed) : engine_(seed) {}

  // Log-uniform in [min_size, max_size].
  index_t draw_size(index_t min_size, index_t max_size) {
    const double fraction = static_cast<double>(engine_()) / std::mt19937::max();
    const auto low = static_cast<double>(min_size), high = static_cast<double>(max_size);
    return std::llround(low * std::pow(high / low, fraction));
  }
  // Uniform in [0, limit).
  index_t draw_index(index_t limit) { return static_cast<index_t>(engine_()) % limit; }
  bool draw_bool() { return draw_index(2) == 0; }

 private:
  std::mt19937 engine_;
};

}  // namespace bench
