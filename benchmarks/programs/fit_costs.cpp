// Fits the constants of GEMM's cost model to the CSV files of `bench --plans` on an H100, and prints them as
// gemm/cost_constants.hpp and the files in gemm/mainloop/ declare them. Usage: fit_costs FILE...
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <gpublas/detail/gemm/families.hpp>
#include <gpublas/detail/gemm/problem.hpp>
#include <gpublas/queue.hpp>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "../../tests/support/devices.hpp"

namespace {

using namespace gpublas;
using namespace gpublas::detail;

template <class Costs>
struct cost_member {
  const char* name;
  double Costs::* member;
  double min_value = 0, max_value = unbounded_cost;
};

#define MEMBER(type, name) #name, &type::name
constexpr cost_member<shared_costs> shared_members[] = {
    {MEMBER(shared_costs, host_call)},       {MEMBER(shared_costs, host_launch)},
    {MEMBER(shared_costs, launch_gap)},      {MEMBER(shared_costs, memory_byte)},
    {MEMBER(shared_costs, cached_byte)},     {MEMBER(shared_costs, cache_capacity)},
    {MEMBER(shared_costs, pack_traffic)},    {MEMBER(shared_costs, presplit_traffic)},
    {MEMBER(shared_costs, partial_traffic)}, {MEMBER(shared_costs, reduce_split)},
    {MEMBER(shared_costs, fixup_start)},     {MEMBER(shared_costs, fixup_round)},
    {MEMBER(shared_costs, short_segment)},   {MEMBER(shared_costs, gather_byte)}};
// No kernel beats the peak rate, and concurrent activities never take longer than consecutive ones.
constexpr cost_member<kernel_costs> kernel_members[] = {{MEMBER(kernel_costs, product), 1},
                                                        {MEMBER(kernel_costs, local_byte)},
                                                        {MEMBER(kernel_costs, vector_byte)},
                                                        {MEMBER(kernel_costs, scalar_load)},
                                                        {MEMBER(kernel_costs, k_major_load)},
                                                        {MEMBER(kernel_costs, cache_byte)},
                                                        {MEMBER(kernel_costs, misaligned_sector)},
                                                        {MEMBER(kernel_costs, misaligned_line)},
                                                        {MEMBER(kernel_costs, store)},
                                                        {MEMBER(kernel_costs, store_byte)},
                                                        {MEMBER(kernel_costs, epilogue_warp)},
                                                        {MEMBER(kernel_costs, start)},
                                                        {MEMBER(kernel_costs, tile_latency)},
                                                        {MEMBER(kernel_costs, block_latency)},
                                                        {MEMBER(kernel_costs, serial_fraction)},
                                                        {MEMBER(kernel_costs, local_overlap), 0, 1},
                                                        {MEMBER(kernel_costs, load_overlap), 0, 1},
                                                        {MEMBER(kernel_costs, cache_overlap), 0, 1},
                                                        {MEMBER(kernel_costs, latency_overlap), 0, 1},
                                                        {MEMBER(kernel_costs, memory_overlap), 0, 1},
                                                        {MEMBER(kernel_costs, k_major_product)},
                                                        {MEMBER(kernel_costs, structure_latency)},
                                                        {MEMBER(kernel_costs, realign_start)},
                                                        {MEMBER(kernel_costs, realign_byte)},
                                                        {MEMBER(kernel_costs, realign_overlap)}};
#undef MEMBER

// Mutable copies of the constants. `kernels` has those of the kernels that were measured, by name.
struct cost_tables {
  shared_costs shared;
  std::vector<portable_tile> tiles{std::begin(portable_tiles), std::end(portable_tiles)};
  std::map<std::string, kernel_costs> kernels;
};

// `plan.seconds` is the measured time, and `inputs` points into a cost_tables.
struct measured_plan {
  gemm_plan plan;
  cost_inputs inputs;
};

struct measured_problem {
  gemm_descriptor descriptor;
  std::vector<measured_plan> plans;  // the fastest first
};

enum csv_column {
  type_column,
  m_column,
  n_column,
  k_column,
  batch_count_column,
  transpose_a_column,
  transpose_b_column,
  a_offset_column,
  b_offset_column,
  c_offset_column,
  library_column,
  seconds_column,
  error_column,
  plan_column
};

std::vector<std::string> split_csv_line(const std::string& line) {
  std::istringstream stream(line);
  std::vector<std::string> fields;
  for (std::string field; std::getline(stream, field, ',');) fields.push_back(field);
  return fields;
}

// As the library normalizes the benchmark's column-major call.
gemm_descriptor parse_descriptor(const std::vector<std::string>& fields) {
  const auto parse_integer = [&](csv_column column) -> index_t { return std::stoll(fields.at(column)); };
  const std::optional<data_type> parsed_type = parse_precision(fields.at(type_column));
  if (!parsed_type) throw std::runtime_error("unknown precision " + fields.at(type_column));
  const data_type type = *parsed_type;
  const index_t m = parse_integer(m_column), n = parse_integer(n_column), k = parse_integer(k_column),
                batch_count = parse_integer(batch_count_column);
  const operand_validator validator("fit_costs", nullptr);
  const auto make_operand = [&](index_t row_count, index_t k_extent, bool is_k_major, index_t offset) {
    const layout matrix = is_k_major ? layout{row_count, k_extent, k_extent, 1, offset}
                                     : layout{row_count, k_extent, 1, row_count, offset};
    const untyped_view view{nullptr, type, 0, matrix, {true, batch_count, row_count * k_extent, nullptr}};
    const matrix_args args = make_matrix_args(view);
    return make_operand_descriptor(
        {nullptr, type, args, access_mode::plain, validator.get_alignment(view, args.ld)});
  };
  gemm_descriptor descriptor{
      m,
      n,
      k,
      batch_count,
      make_operand(m, k, parse_integer(transpose_a_column) != 0, parse_integer(a_offset_column)),
      make_operand(n, k, parse_integer(transpose_b_column) == 0, parse_integer(b_offset_column)),
      make_operand(m, n, false, parse_integer(c_offset_column))};
  if (!descriptor.c.is_k_major) {
    std::swap(descriptor.a, descriptor.b);
    std::swap(descriptor.m, descriptor.n);
  }
  descriptor.workspace_limit = default_workspace_limit;
  return descriptor;
}

cost_inputs make_mutable_inputs(const gemm_descriptor& descriptor, const gemm_kernel_config& config,
                                cost_tables& tables) {
  cost_inputs inputs =
      dynamic_cast<const gpu_mainloop&>(*config.mainloop).get_cost_inputs(devices::h100, descriptor, config);
  inputs.shared = &tables.shared;
  inputs.kernel = &tables.kernels.emplace(inputs.kernel->name, *inputs.kernel).first->second;
  if (config.tile_table_index >= 0) inputs.tile = &tables.tiles.at(config.tile_table_index).costs;
  return inputs;
}

void read_measurements(const char* path, cost_tables& tables, std::vector<measured_problem>& problems) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error(format_text("cannot read ", path));
  std::map<gemm_descriptor, std::map<std::string, double>> measurements;
  for (std::string line; std::getline(file, line);)
    if (const auto fields = split_csv_line(line);
        fields.size() > plan_column && fields[library_column] == "gpublas")
      measurements[parse_descriptor(fields)][fields[plan_column]] = std::stod(fields[seconds_column]);
  for (const auto& [descriptor, seconds_by_plan] : measurements) {
    measured_problem problem{descriptor, {}};
    for (gemm_plan plan : enumerate_gemm_plans(devices::h100, descriptor)) {
      const auto found = seconds_by_plan.find(describe_plan(descriptor, plan));
      if (found == seconds_by_plan.end() || plan.fallback) continue;  // int8_crt has its own model
      plan.seconds = found->second;
      problem.plans.push_back({plan, make_mutable_inputs(descriptor, plan.config, tables)});
    }
    std::ranges::sort(problem.plans, is_preferred, &measured_plan::plan);
    if (!problem.plans.empty()) problems.push_back(problem);
  }
}

struct fit_score {
  double loss = 0;
  double mean_regret = 0,
         max_regret = 0;  // a regret is the logarithm of the chosen plan's time over the best one's
};

// The loss penalizes the error of each estimate, most of all for fast plans, and the choice of a slow plan.
fit_score compute_score(const std::vector<measured_problem>& problems) {
  fit_score score;
  for (const measured_problem& problem : problems) {
    const double best_seconds = problem.plans.front().plan.seconds;
    double squared_error_sum = 0, weight_sum = 0, min_estimate = unbounded_cost, chosen_seconds = 0,
           softmin_sum = 0, slowdown_sum = 0;
    for (const auto& [plan, inputs] : problem.plans) {
      const double estimate = cost_model(devices::h100, problem.descriptor, plan, inputs).estimate_seconds();
      const double relative_error = 2 * (estimate - plan.seconds) / (estimate + plan.seconds),
                   weight = best_seconds / std::min(estimate, plan.seconds);
      squared_error_sum += weight * weight * relative_error * relative_error;
      weight_sum += best_seconds * best_seconds / (plan.seconds * plan.seconds);
      double softmin_weight =
          best_seconds / estimate;  // its 64th power approximates choosing the smallest estimate
      for (int i = 0; i < 6; ++i) softmin_weight *= softmin_weight;
      softmin_sum += softmin_weight;
      slowdown_sum += softmin_weight * (plan.seconds / best_seconds - 1);
      if (estimate < min_estimate) std::tie(min_estimate, chosen_seconds) = std::pair(estimate, plan.seconds);
    }
    const double expected_slowdown = slowdown_sum / softmin_sum, problem_weight = best_seconds > 1e-4 ? 3 : 1;
    const double regret = std::log(chosen_seconds / best_seconds);
    score.loss +=
        squared_error_sum / weight_sum + problem_weight * expected_slowdown * (0.5 + 3 * expected_slowdown);
    score.mean_regret += regret / static_cast<double>(problems.size());
    score.max_regret = std::max(score.max_regret, regret);
  }
  return score;
}

struct fit_variable {
  double* value;
  double min_value = 0, max_value = unbounded_cost;
  double initial_value = *value, log_step = 0.2;

  // It holds a constant near its initial value if the data does not determine it.
  double get_regularization() const { return 0.01 * std::pow(std::log(*value / initial_value), 2); }
};

// A constant that is 0 does not apply to its kernel.
std::vector<fit_variable> list_variables(cost_tables& tables) {
  std::vector<fit_variable> variables;
  const auto add_members = [&](auto& costs, const auto& members) {
    for (const auto& field : members)
      if (costs.*field.member > 0)
        variables.push_back({&(costs.*field.member), field.min_value, field.max_value});
  };
  add_members(tables.shared, shared_members);
  for (portable_tile& tile : tables.tiles)
    variables.insert(variables.end(), {{&tile.costs.block}, {&tile.costs.latency}});
  for (auto& [name, costs] : tables.kernels) add_members(costs, kernel_members);
  return variables;
}

// Coordinate search on a logarithmic scale.
void fit_constants(cost_tables& tables, const std::vector<measured_problem>& problems) {
  std::vector<fit_variable> variables = list_variables(tables);
  double loss = compute_score(problems).loss;
  for (int round = 0; round < 40; ++round)
    for (fit_variable& variable : variables) {
      const double previous_value = *variable.value,
                   previous_objective = loss + variable.get_regularization();
      *variable.value =
          std::clamp(previous_value * std::exp(variable.log_step), variable.min_value, variable.max_value);
      const double new_loss = compute_score(problems).loss;
      if (new_loss + variable.get_regularization() < previous_objective) {
        loss = new_loss;
        variable.log_step *= 1.4;
      } else {
        *variable.value = previous_value;
        variable.log_step *= std::fabs(variable.log_step) > 0.02 ? -0.7 : -1;
      }
    }
}

void print_score(const std::vector<measured_problem>& problems) {
  const fit_score score = compute_score(problems);
  std::fprintf(stderr,
               "%zu shapes: the choice takes %.3f times the best plan on average, and %.2f at worst\n",
               problems.size(), std::exp(score.mean_regret), std::exp(score.max_regret));
}

std::string format_constant(double value) {
  char text[32];
  std::snprintf(text, sizeof text, value >= 1000 ? "%.0f" : "%.3g", value);
  return text;
}

void print_constants(const cost_tables& tables) {
  std::puts("struct shared_costs {");
  for (const auto& field : shared_members)
    std::printf("  double %s = %s;\n", field.name, format_constant(tables.shared.*field.member).c_str());
  std::puts("};\n\ninline constexpr portable_tile portable_tiles[] = {");
  for (const portable_tile& tile : tables.tiles)
    std::printf("    {%d, %d, %d, %d, %d, %d, %d, %d, {%.3g, %.3g}},\n", tile.tile_m, tile.tile_n,
                tile.tile_k, tile.item_m, tile.item_n, tile.k_slices, tile.tiles_per_group, tile.stages,
                tile.costs.block, tile.costs.latency);
  std::puts("};\n");
  for (const auto& [name, costs] : tables.kernels) {
    std::printf("inline constexpr kernel_costs %s = make_kernel_costs(\"%s\", {", costs.name, costs.name);
    int printed_count = 0;
    for (const auto& field : kernel_members) {
      if (costs.*field.member <= 0) continue;
      std::printf("%s%s{&kernel_costs::%s, %s}", printed_count > 0 ? "," : "",
                  printed_count % 2 == 0 ? "\n    " : " ", field.name,
                  format_constant(costs.*field.member).c_str());
      ++printed_count;
    }
    std::puts("});");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  cost_tables tables;
  std::vector<measured_problem> problems;
  for (int i = 1; i < argc; ++i) read_measurements(argv[i], tables, problems);
  if (problems.empty()) throw std::runtime_error("no H100 plans to fit; name CSV files of bench --plans");
  print_score(problems);
  fit_constants(tables, problems);
  print_score(problems);
  print_constants(tables);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "fit_costs: %s\n", failure.what());
  return 1;
}
