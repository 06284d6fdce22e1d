// The subcommands of the gpublas command. Each returns the exit status.
#pragma once

#include <filesystem>
#include <gpublas/tune.hpp>
#include <string>
#include <vector>

namespace gb = gpublas;

namespace tool {

int list_devices(const boost::compute::device& default_device, gb::math mode);
int run_tuner(const gb::queue& q, gb::tune_options options);
int run_checks(const gb::queue& q, const std::vector<gb::precision>& precisions);
int show_cache(bool should_clear);
// Replaces this process with the program of the null-terminated `arguments`, and returns only if that fails.
int run_program(char** arguments, bool should_report);

// Prints the device's properties, its kernels for a large GEMM, and its number of tuning entries.
void print_device(const gb::queue& q);

// The path of the tuning file or of the cache is empty if that is disabled.
inline std::string format_path(const std::filesystem::path& path) {
  return path.empty() ? "off" : path.string();
}

}  // namespace tool
