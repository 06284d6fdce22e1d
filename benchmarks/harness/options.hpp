// The benchmark's command line.
#pragma once

#include <algorithm>
#include <optional>

#include "../suites/case_options.hpp"
#include "data_kind.hpp"

namespace bench {

struct benchmark_options {
  case_options cases;
  std::vector<precision> types;
  std::vector<std::string> suites = {"large"};
  std::vector<std::string> routines, peers;  // an empty list selects all
  gpublas::math math_mode = gpublas::math::accurate;
  data_kind gemm_data = data_kind::uniform;
  std::string csv_path;
  std::string plan_prefix;               // --plan
  double max_plan_cost_ratio = 0;        // --plans
  int shard_index = 0, shard_count = 0;  // --compile

  bool is_compile_only() const { return shard_count > 0; }
  bool is_plan_sweep() const { return max_plan_cost_ratio > 0; }
  bool is_in_shard(size_t key) const { return static_cast<int>(key % shard_count) == shard_index; }
  bool is_routine_selected(const char* name) const {
    return routines.empty() || std::ranges::count(routines, name) > 0;
  }
  bool is_peer_selected(const std::string& name) const {
    return peers.empty() || std::ranges::count(peers, name) > 0;
  }
};

// For --help, prints the usage and returns no value. Throws if an argument is invalid.
std::optional<benchmark_options> parse_options(int argc, char** argv);

}  // namespace bench
