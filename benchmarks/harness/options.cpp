#include "options.hpp"

#include <CLI/CLI.hpp>
#include <cstdio>

#include "../suites/factorization_cases.hpp"
#include "../suites/matrix_cases.hpp"
#include "../suites/vector_cases.hpp"

namespace bench {
namespace {

using name_list = std::vector<std::string>;

constexpr char suite_help[] = R"(A SUITE is a GEMM's MxNxK, or MxNxKxCOUNT for a batch, or one of these:
  GEMM:               large, medium, skinny, batched, sweep, aligned-sweep
  levels 1 and 2:     level1, level2, small, cg, gemv=MxN, vector-sweep
  level 3:            level3, level3-medium, level3=ORDERxOTHER, solves
  extras:             cholesky, copies, convolution
  level 3 and extras: matrix-sweep
  factorizations:     factor-large, factor-medium, factor-tall, factor-batched, or factorizations for all four;
                      ROUTINE=ORDER, ROUTINE=MxN or ROUTINE=MxNxCOUNT, for getrf, geqrf, potrf or potrf-upper)";

// The option takes one argument, a comma-separated list of `choices`.
void add_list_option(CLI::App& parser, const char* name, name_list& values, const name_list& choices,
                     const char* description) {
  parser.add_option(name, values, description)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->take_all()
      ->type_name("LIST")
      ->check(CLI::IsMember(choices));
}

}  // namespace

std::optional<benchmark_options> parse_options(int argc, char** argv) {
  name_list type_choices, routine_choices(std::begin(vector_routine_names), std::end(vector_routine_names));
  routine_choices.insert(routine_choices.end(), std::begin(matrix_routine_names),
                         std::end(matrix_routine_names));
  for (const char* name : factorization_routine_names)
    if (std::ranges::count(routine_choices, name) == 0) routine_choices.emplace_back(name);
  for (const precision type : detail::floating_point_types) type_choices.emplace_back(detail::get_name(type));
  const name_list math_choices(std::begin(detail::math_mode_names), std::end(detail::math_mode_names));

  benchmark_options options;
  name_list type_names = {"float"};
  std::string math_name = "accurate", data_name = "uniform";
  const name_list data_choices(std::begin(data_kind_names), std::end(data_kind_names));
  std::pair<int, int> shard;
  CLI::App parser("Times gpublas beside the peers that were found at build time, and checks every result.",
                  "bench");
  parser.footer(suite_help);
  parser.option_defaults()->take_last();  // a later argument overrides those that ./dev bench passes
  parser.add_option("SUITE", options.suites, "The suites to run (default: large)")->take_all();
  add_list_option(parser, "--precision", type_names, type_choices, "The element types (default: float)");
  add_list_option(parser, "--routine", options.routines, routine_choices,
                  "The routines (default: all of a suite)");
  add_list_option(parser, "--trans", options.cases.transposes, {"NN", "NT", "TN", "TT"},
                  "GEMM's transposes (default: all); sweeps draw their own");
  add_list_option(parser, "--peers", options.peers, {"cublas", "clblast", "openblas", "none"},
                  "The peer libraries (default: all that run on the device)");
  parser.add_option("--math", math_name, "The math mode")
      ->check(CLI::IsMember(math_choices))
      ->capture_default_str();
  parser.add_option("--data", data_name, "The distribution of the values in GEMM's inputs")
      ->check(CLI::IsMember(data_choices))
      ->capture_default_str();
  parser.add_option("--seed", options.cases.seed, "The random seed of the sweeps")->capture_default_str();
  parser.add_option("--sweep-size", options.cases.sweep_size, "The number of cases in a sweep")
      ->capture_default_str();
  parser.add_option("--csv", options.csv_path, "Also write every measurement to FILE")->type_name("FILE");
  parser
      .add_option("--plan", options.plan_prefix,
                  "Force the best GEMM plan whose description starts with PREFIX, such as mma or portable")
      ->type_name("PREFIX");
  parser
      .add_option("--plans", options.max_plan_cost_ratio,
                  "Time every GEMM plan whose estimated time is under FACTOR times the best plan's")
      ->type_name("FACTOR");
  parser
      .add_option("--compile", shard,
                  "Only compile shard I of N of the kernels, so that N processes can fill the driver's cache")
      ->delimiter('/')
      ->type_name("I/N");
  try {
    parser.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    std::fputs(parser.help().c_str(), stdout);
    return {};
  }

  for (const std::string& name : type_names)
    options.types.push_back(detail::parse_precision(name).value_or(precision::float32));
  options.math_mode = detail::parse_math_mode(math_name).value_or(options.math_mode);
  options.gemm_data =
      static_cast<data_kind>(std::ranges::find(data_choices, data_name) - data_choices.begin());
  std::tie(options.shard_index, options.shard_count) = shard;
  return options;
}

}  // namespace bench
