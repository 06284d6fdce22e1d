#include "settings.hpp"

#include <glob.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <gpublas/detail/support/log.hpp>
#include <span>

namespace gpublas::compat {
namespace {

// Drivers reserve gigabytes of address space, and some abort if they cannot.
constexpr rlim_t min_address_space_bytes = rlim_t{16} << 30;

std::string get_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

offload_mode parse_offload_mode(const std::string& value) {
  std::string token = value.substr(0, value.find_last_not_of(" \t\r\n") + 1);
  token.erase(0, token.find_first_not_of(" \t\r\n"));
  for (char& x : token) x = x >= 'A' && x <= 'Z' ? static_cast<char>(x - 'A' + 'a') : x;
  const char* const names[] = {"auto", "all", "level3", "lapack", "none"};
  for (size_t i = 0; i < std::size(names); ++i)
    if (token.empty() || token == names[i]) return static_cast<offload_mode>(i);
  print_warning("GPUBLAS_OFFLOAD=" + value +
                " is not auto, all, level3, lapack or none, so nothing is offloaded");
  return offload_mode::none;
}

struct settings {
  settings() {
    const std::string value = get_variable("GPUBLAS_OFFLOAD_MEMORY");
    char* end = nullptr;
    const int64_t mebibytes = std::strtoll(value.c_str(), &end, 10);
    if (value.empty() || (*end == '\0' && mebibytes >= 1 && mebibytes < int64_t{1} << 40)) {
      memory_limit = mebibytes << 20;
      return;
    }
    print_warning("GPUBLAS_OFFLOAD_MEMORY=" + value +
                  " is not a positive number of MiB, so nothing is offloaded");
    mode = offload_mode::none;
  }

  std::atomic<offload_mode> mode{parse_offload_mode(get_variable("GPUBLAS_OFFLOAD"))};
  int64_t memory_limit = 0;
};

// The constructor of another library may call BLAS before this library's constructors have run.
settings& get_settings() {
  static settings instance;
  return instance;
}

[[gnu::constructor]] void read_settings_at_load() { get_settings(); }

// The device files of NVIDIA, AMD, any DRM driver, WSL, Jetson, Mali, Adreno and Vivante.
bool has_gpu_device_file() {
  glob_t matches{};
  glob("/dev/{nvidia[0-9]*,kfd,dri/renderD*,dxg,nvhost-gpu,nvgpu/*/ctrl,mali*,kgsl-3d*,galcore}",
       GLOB_BRACE | GLOB_NOSORT, nullptr, &matches);
  const bool found = std::ranges::any_of(std::span(matches.gl_pathv, matches.gl_pathc),
                                         [](const char* path) { return access(path, R_OK | W_OK) == 0; });
  globfree(&matches);
  return found;
}

// Null if `automatic` may open a driver.
const char* find_reason_not_to_open_driver() {
  if (!get_requested_device().empty()) return nullptr;
  if (!has_gpu_device_file()) return "there is no GPU";
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur < min_address_space_bytes)
      return "RLIMIT_AS or RLIMIT_DATA is below 16 GiB";
  return nullptr;
}

}  // namespace

offload_mode get_offload_mode() { return get_settings().mode.load(std::memory_order_relaxed); }

void disable_offload() { get_settings().mode = offload_mode::none; }

// Concurrent first calls may each probe. A lock could be inherited in the locked state by a forked child.
bool may_offload_lapack() {
  static constinit std::atomic<bool> is_probed{false};
  if (get_offload_mode() == offload_mode::automatic && !is_probed) {
    if (const char* reason = find_reason_not_to_open_driver()) {
      detail::write_log("blas: offloading is disabled: ", reason);
      disable_offload();
    }
    is_probed = true;
  }
  return get_offload_mode() != offload_mode::none;
}

bool may_offload_level3() { return may_offload_lapack() && get_offload_mode() != offload_mode::lapack; }

int64_t get_memory_limit() { return get_settings().memory_limit; }

std::string get_requested_device() { return get_variable("GPUBLAS_DEVICE"); }

void print_warning(const std::string& message) { std::fprintf(stderr, "gpublas: %s\n", message.c_str()); }

}  // namespace gpublas::compat
