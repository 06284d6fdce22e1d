// The modules that one CUDA context has loaded from OpenCL programs. All its queues and graphs share them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "../runtime/state.hpp"
#include "compiler.hpp"
#include "ptx.hpp"

namespace gpublas::detail {

struct cuda_kernel {
  CUfunction function = nullptr;
  int dynamic_shared_bytes = 0;
};

class module_cache {
 public:
  // `device` is the OpenCL state of the same GPU.
  module_cache(const context_identity& context, std::shared_ptr<device_state> device)
      : context_(context), device_(std::move(device)) {}
  module_cache(const module_cache&) = delete;
  module_cache& operator=(const module_cache&) = delete;
  ~module_cache() {
    for (const auto& [key, loaded] : modules_)
      release_object(context_, &cuda_driver::unload_module, loaded.module);
  }

  const context_identity& get_context() const { return context_; }
  const std::shared_ptr<device_state>& get_device() const { return device_; }

  // The context must be current. If the driver rejects the program's PTX, that result is final.
  cuda_kernel load_kernel(const bc::kernel& kernel) {
    const std::lock_guard<std::mutex> lock(mutex_);
    const relaxed_capture_scope relaxed_capture(*context_.driver);
    const default_float_environment float_environment;
    const bc::program program(kernel.get_info<cl_program>(CL_KERNEL_PROGRAM));
    entry& loaded = modules_.try_emplace(program.get(), entry{program}).first->second;
    if (loaded.module == nullptr && loaded.failure.empty()) {
      try {
        load_module(loaded);
      } catch (const stream_error& failure) {
        if (failure.code() != errc::kernel_failed) throw;
        loaded.failure = failure.what();
      }
    }
    const std::string name = kernel.name();
    if (!loaded.failure.empty())
      throw stream_error(errc::kernel_failed, "cannot load the kernel ", name, ": ", loaded.failure);
    const cuda_driver& driver = get_cuda_driver();
    cuda_kernel result{nullptr, loaded.dynamic_shared_bytes[name]};
    driver.get_function(&result.function, loaded.module, name.c_str());
    if (result.dynamic_shared_bytes > 0)
      driver.set_function_attribute(result.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                    result.dynamic_shared_bytes);
    return result;
  }

 private:
  struct entry {
    bc::program program;  // keeps the key from being reused
    CUmodule module = nullptr;
    std::map<std::string, int> dynamic_shared_bytes = {};
    std::string failure = {};
  };

  static void* make_option_value(std::uintptr_t number) {
    return reinterpret_cast<void*>(number);  // NOLINT(performance-no-int-to-ptr): the driver's convention
  }

  void load_module(entry& loaded) const {
    const cuda_ptx ptx = translate_ptx(device_->programs.get_binary(loaded.program));
    const int register_limit = program_source::parse_register_limit(
        loaded.program.get_build_info<std::string>(CL_PROGRAM_BUILD_OPTIONS, device_->device));
    char log[1024] = {};
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                              CU_JIT_MAX_REGISTERS};
    void* values[] = {log, make_option_value(sizeof log - 1), make_option_value(to_size(register_limit))};
    const auto& load = get_cuda_driver().load_module;
    CUmodule module = nullptr;
    const CUresult result =
        load.call_unchecked(&module, ptx.text.c_str(), register_limit > 0 ? 3 : 2, options, values);
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_OUT_OF_MEMORY)
      throw stream_error(errc::kernel_failed, get_result_name(result), ' ', log);
    load.check_result(result);
    loaded.module = module;
    loaded.dynamic_shared_bytes = ptx.dynamic_shared_bytes;
  }

  context_identity context_;
  std::shared_ptr<device_state> device_;
  std::mutex mutex_;
  std::map<cl_program, entry> modules_;
};

inline std::shared_ptr<module_cache> get_module_cache(const context_identity& context) {
  // The second half of the key is odd, so it differs from that of any OpenCL state.
  return state_registry::get_instance().find_or_insert<module_cache>(
      {context.handle, make_pointer_handle(context.id + 1)}, [&] {
        return std::make_shared<module_cache>(context,
                                              get_default_device_state(find_opencl_device(context.device)));
      });
}

}  // namespace gpublas::detail
