// The built programs of one device in one context, which outlive the process on disk.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "../core/program_source.hpp"
#include "../support/float_bits.hpp"
#include "disk_cache.hpp"
#include "opencl.hpp"

namespace gpublas::detail {

// Whether exit() has begun to destroy the static objects that existed at the first call, such as the driver's
// compiler.
inline bool is_process_exiting() {
  static std::atomic<bool> is_exiting{false};
  [[maybe_unused]] static const int registration_status = std::atexit([] { is_exiting = true; });
  return is_exiting;
}

struct program_not_cached {};

// While one exists and `predicate` returns true, this thread's calls throw program_not_cached instead of
// building or loading a program.
class compilation_blocker {
 public:
  using predicate_function = bool (*)();

  explicit compilation_blocker(predicate_function predicate = [] { return true; }) {
    get_predicate() = predicate;
  }
  compilation_blocker(const compilation_blocker&) = delete;
  compilation_blocker& operator=(const compilation_blocker&) = delete;
  ~compilation_blocker() { get_predicate() = nullptr; }

  static bool is_active() { return get_predicate() != nullptr && get_predicate()(); }

 private:
  static predicate_function& get_predicate() {
    static thread_local predicate_function predicate = nullptr;
    return predicate;
  }
};

class program_cache {
 public:
  program_cache(bc::context context, bc::device device, bool defers_code_generation)
      : context_(std::move(context)),
        device_(std::move(device)),
        defers_code_generation_(defers_code_generation) {}
  program_cache(const program_cache&) = delete;
  program_cache& operator=(const program_cache&) = delete;

  // PoCL compiles a program again to return its binary, so those beyond the timeout are left to later
  // processes.
  ~program_cache() {
    if (!pending_binaries_.empty() && !is_process_exiting()) save_pending_binaries(std::chrono::seconds(2));
  }

  // Builds `source` once, and lets `validate` reject the result by throwing errc::kernel_failed. That result
  // is final, unless its status is CL_OUT_OF_RESOURCES. After that or any other error, the next call tries
  // again.
  template <class Validate>
  bc::program get_program(const program_source& source, Validate&& validate) {
    entry& cached = get_entry(source.get_key());
    const std::lock_guard<std::mutex> lock(cached.mutex);
    if (!cached.is_validated && cached.failure.empty()) {
      if (compilation_blocker::is_active()) throw program_not_cached();
      const default_float_environment float_environment;
      try {
        if (cached.program.get() == nullptr) load_or_build(source, cached);
        if (!cached.is_validated) {
          validate(cached.program);
          cached.is_validated = true;
          save_or_defer(make_disk_key(source), cached.program);
        }
      } catch (const error& failure) {
        if (failure.code() == errc::kernel_failed) has_rejected_program_ = true;
        if (failure.code() != errc::kernel_failed || failure.opencl_status() == CL_OUT_OF_RESOURCES) throw;
        cached.failure = failure.what();
        cached.program = {};
      }
    }
    if (!cached.failure.empty()) throw error(errc::kernel_failed, cached.failure);
    return cached.program;
  }

  bc::program get_program(const program_source& source) {
    return get_program(source, [](const bc::program&) {});
  }

  // Saves the programs whose binaries are complete only after their first launch.
  void save_pending_binaries(std::chrono::seconds timeout = std::chrono::hours(24)) noexcept {
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    std::unique_lock<std::mutex> lock(mutex_);
    decltype(pending_binaries_) pending;
    pending.swap(pending_binaries_);
    lock.unlock();
    for (const auto& [key, program] : pending)
      if (std::chrono::steady_clock::now() < deadline) save_binary(key, program);
  }

  // The number of programs compiled from source.
  int get_build_count() const { return build_count_; }

  // Whether any program has failed its build or its self-test, so that calls may use slower kernels.
  bool has_rejected_program() const { return has_rejected_program_; }

  // On NVIDIA, the binary is PTX text.
  std::string get_binary(const bc::program& program) const {
    const auto devices = program.get_info<std::vector<cl_device_id>>(CL_PROGRAM_DEVICES);
    const auto sizes = program.get_info<std::vector<size_t>>(CL_PROGRAM_BINARY_SIZES);
    std::vector<std::string> binaries(sizes.size());
    std::vector<char*> targets(sizes.size());
    for (size_t i = 0; i < sizes.size(); ++i) targets[i] = binaries[i].assign(sizes[i], '\0').data();
    check_status(clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, targets.size() * sizeof(char*),
                                  targets.data(), nullptr));
    return binaries.at(to_size(std::find(devices.begin(), devices.end(), device_.id()) - devices.begin()));
  }

 private:
  struct entry {
    std::mutex mutex;  // guards what follows
    bc::program program;
    bool is_validated = false;
    std::string failure;
  };

  entry& get_entry(const std::string& key) {
    const std::lock_guard<std::mutex> lock(mutex_);
    return entries_[key];
  }

  std::string make_disk_key(const program_source& source) const {
    return format_text(device_.platform().version(), '\n', device_.name(), '\n', device_.version(), '\n',
                       device_.driver_version(), '\n', source.options, '\n', source.sm90a_groups_per_unit,
                       '\n', source.get_text());
  }

  // Only validated programs reach the disk, so those that come back are valid.
  void load_or_build(const program_source& source, entry& cached) {
    if (const std::optional<std::string> binary = disk_cache_.find(make_disk_key(source))) {
      try {
        cached.program = load_binary(*binary, source.options);
        cached.is_validated = true;
        return;
      } catch (const std::exception& failure) {
        write_log("compiling a cached program again: ", failure.what());
      }
    }
    ++build_count_;
    bc::program program =
        build_program(bc::program::create_with_source(source.get_text(), context_), source.options);
    if (source.sm90a_groups_per_unit > 0)
      program =
          load_binary(retarget_to_sm90a(get_binary(program), source.sm90a_groups_per_unit), source.options);
    cached.program = std::move(program);
  }

  void save_or_defer(const std::string& key, const bc::program& program) {
    if (disk_cache_.get_directory().empty()) return;
    if (!defers_code_generation_) return save_binary(key, program);
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!is_process_exiting()) pending_binaries_.emplace_back(key, program);
  }

  void save_binary(const std::string& key, const bc::program& program) const noexcept {
    const default_float_environment float_environment;
    try {
      disk_cache_.store(key, get_binary(program));
    } catch (const std::exception& failure) {
      write_log("not caching a program: ", failure.what());
    }
  }

  bc::program load_binary(const std::string& binary, const std::string& options) const {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.c_str());
    const size_t size = binary.size();
    cl_device_id device = device_.id();
    cl_int status = CL_SUCCESS;
    cl_program loaded = clCreateProgramWithBinary(context_, 1, &device, &size, &bytes, nullptr, &status);
    if (status == CL_INVALID_BINARY) throw error(errc::kernel_failed, "the driver rejected the binary");
    check_status(status);
    return build_program(bc::program(loaded, false), options);
  }

  // Boost.Compute's program::build would compile for every device of the context.
  bc::program build_program(bc::program program, const std::string& options) const {
    cl_device_id device = device_.id();
    const cl_int status = clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BINARY ||
        status == CL_INVALID_BUILD_OPTIONS)
      throw error(errc::kernel_failed, "the build failed: " + get_build_log(program), status);
    check_status(status);
    return program;
  }

  // A missing log must not hide the failure, which has a fallback.
  std::string get_build_log(const bc::program& program) const try {
    return program.get_build_info<std::string>(CL_PROGRAM_BUILD_LOG, device_);
  } catch (const bc::opencl_error&) {
    return "the driver has no log";
  }

  bc::context context_;
  bc::device device_;
  bool defers_code_generation_;
  disk_cache disk_cache_;
  std::mutex mutex_;
  std::map<std::string, entry> entries_;
  std::vector<std::pair<std::string, bc::program>> pending_binaries_;
  std::atomic<int> build_count_{0};
  std::atomic<bool> has_rejected_program_{false};
};

}  // namespace gpublas::detail
