// The gpublas command: parses the arguments, and runs a subcommand.
#include <CLI/CLI.hpp>
#include <gpublas/detail/runtime/state.hpp>
#include <iostream>
#include <set>

#include "commands.hpp"

using namespace gb::detail;

namespace {

constexpr int usage_exit_status = 2;

struct command_line {
  std::string device = get_environment_variable("GPUBLAS_DEVICE");
  std::set<gb::precision> precisions;
  bool has_all_precisions = false;
  gb::math math_mode = gb::math::accurate;
  gb::tune_options tuning;
};

// Returns parse(text), where case does not matter. Throws an error that names `text` if that is empty.
template <class Parser>
auto parse_argument(const std::string& text, const char* expected, Parser parse) {
  const auto value = parse(to_lower_case(text));
  if (!value) throw CLI::ValidationError(format_text('"', text, "\" is not ", expected));
  return *value;
}

// The option may be repeated, and `store` receives each value.
void add_option(CLI::App& app, const char* name, const char* value_name, const char* description,
                const std::function<void(const std::string&)>& store) {
  app.add_option(name)->description(description)->type_name(value_name)->take_all()->each(store);
}

void add_options(CLI::App& app, command_line& arguments) {
  app.add_option("--device", arguments.device,
                 "An index or part of a name (default: GPUBLAS_DEVICE, or the best device)")
      ->type_name("D")
      ->take_last();
  add_option(app, "--precision", "LIST",
             "half, bfloat16, float (the default), double, complex-float, complex-double, or all",
             [&](const std::string& list) {
               for (const std::string& name : tokenize_line(replace_all(list, ",", " "))) {
                 arguments.has_all_precisions |= name == "all";
                 if (name != "all")
                   arguments.precisions.insert(parse_argument(name, "a precision", parse_precision));
               }
             });
  add_option(app, "--shape", "MxNxK", "Tune gemm for these column-major sizes; may be repeated",
             [&](const std::string& text) {
               arguments.tuning.shapes.push_back(
                   parse_argument(text, "a shape such as 100x200x300", parse_gemm_sizes));
             });
  app.add_option("--seconds", arguments.tuning.seconds,
                 "The time budget (default: 60); Ctrl-C stops and keeps the best so far")
      ->type_name("N")
      ->take_last();
  add_option(app, "--math", "MODE", "accurate (the default), plain, tf32 or native_double",
             [&](const std::string& text) {
               arguments.math_mode =
                   parse_argument(text, "accurate, plain, tf32 or native_double", parse_math_mode);
             });
}

// "all" stands for the precisions that the device supports.
std::vector<gb::precision> select_precisions(const command_line& arguments,
                                             const device_properties& properties) {
  std::set<gb::precision> precisions = arguments.precisions;
  for (const gb::precision type : floating_point_types)
    if (arguments.has_all_precisions && (properties.has_fp64 || !is_double(type))) precisions.insert(type);
  if (precisions.empty()) return {gb::precision::float32};
  return {precisions.begin(), precisions.end()};
}

// After a leading "run", the first argument that is not an option starts the program's command line.
int count_own_arguments(int argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "run") return argc;
  int count = 2;
  while (count < argc && argv[count][0] == '-') ++count;
  return count;
}

int run_command(int argc, char** argv) {
  command_line arguments;
  CLI::App app("Lists, tunes and checks the OpenCL devices that gpublas runs on.", "gpublas");
  app.footer("GPUBLAS_TUNING names the tuning file, and GPUBLAS_CACHE_DIR the cache directory.");
  app.set_version_flag("--version", "gpublas " GPUBLAS_VERSION_STRING);
  // The options may precede or follow the subcommand.
  app.fallthrough()->require_subcommand(0, 1);
  add_options(app, arguments);
  const CLI::App* devices =
      app.add_subcommand("devices", "List each OpenCL device, its properties and its GEMM kernels");
  CLI::App* tune = app.add_subcommand(
      "tune",
      "tune [ROUTINE...] searches for faster parameters, for all routines or for these, and saves them");
  tune->add_option("ROUTINE", arguments.tuning.routines);
  app.add_subcommand("check", "Run a known-answer test of every kernel family, with output for a bug report");
  CLI::App* cache =
      app.add_subcommand("cache", "cache [clear] shows the cache of compiled programs, or empties it");
  const CLI::App* clear = cache->add_subcommand("clear");
  CLI::App* run = app.add_subcommand("run",
                                     "run [--report] PROGRAM [ARG...] starts a program under the drop-in "
                                     "libraries; --report lists its calls to cuBLAS");
  const CLI::Option* report = run->add_flag("--report");
  const int own_argument_count = count_own_arguments(argc, argv);
  try {
    app.parse(own_argument_count, argv);
  } catch (const CLI::CallForHelp&) {
    app.clear();  // selects the top-level help, which has the options
    std::cout << app.help();
    return 0;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  }

  if (app.get_subcommands().empty()) throw CLI::RequiredError("a command");
  if (cache->parsed()) return tool::show_cache(clear->parsed());
  if (run->parsed()) {
    if (own_argument_count == argc) throw CLI::RequiredError("a program");
    return tool::run_program(argv + own_argument_count, report->count() > 0);
  }
  const bc::device device = choose_device(arguments.device);
  if (devices->parsed()) return tool::list_devices(device, arguments.math_mode);
  const gb::queue q = gb::queue(device).math(arguments.math_mode);
  arguments.tuning.precisions = select_precisions(arguments, q.get_state().device->properties);
  if (!tune->parsed()) return tool::run_checks(q, arguments.tuning.precisions);
  if (arguments.tuning.file.empty())
    throw CLI::ValidationError("there is no file for the results: set GPUBLAS_TUNING to a path");
  return tool::run_tuner(q, arguments.tuning);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run_command(argc, argv);
  } catch (const CLI::ParseError& failure) {
    std::cerr << "gpublas: " << failure.what() << "; see gpublas --help\n";
    return usage_exit_status;
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
