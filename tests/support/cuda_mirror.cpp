#include "cuda_mirror.hpp"

#include <gpublas/detail/cuda/executor.hpp>

#include "fault_injection.hpp"

using namespace gpublas::detail;

namespace test {
namespace {

// The functions that the library itself does not need.
struct setup_functions {
  const driver_library& library = get_cuda_driver().library;
  driver_function<PFN_cuInit_v2000> initialize{library, "cuInit"};
  driver_function<PFN_cuDevicePrimaryCtxRetain_v7000> retain_context{library, "cuDevicePrimaryCtxRetain"};
  driver_function<PFN_cuStreamCreate_v2000> create_stream{library, "cuStreamCreate"};
};

// One stream serves the whole process.
CUstream get_mirror_stream() {
  static auto* const stream = [] {
    const setup_functions driver;
    CUcontext context = nullptr;
    CUstream created = nullptr;
    driver.initialize(0U);
    driver.retain_context(&context, 0);
    const context_scope scope({&get_cuda_driver(), context});
    driver.create_stream(&created, CU_STREAM_NON_BLOCKING);
    return created;
  }();
  return stream;
}

bc::buffer get_root(cl_mem buffer) {
  auto* parent = bc::buffer(buffer).get_info<cl_mem>(CL_MEM_ASSOCIATED_MEMOBJECT);
  return bc::buffer(parent != nullptr ? parent : buffer);
}

class cuda_mirror final : public cuda_executor {
 public:
  // Its own module cache lets the OpenCL context of a cold queue end with that queue.
  explicit cuda_mirror(const std::shared_ptr<device_state>& device)
      : cuda_executor(get_mirror_stream(),
                      std::make_shared<module_cache>(get_stream_context(get_mirror_stream()), device)) {}

  void enqueue_launches(const command_list& commands, const call_settings& settings) override {
    const context_scope scope(context_);
    queue_state& state = *settings.state;
    for (const bc::event& dependency : settings.dependencies) dependency.wait();
    copies_.clear();
    for (const command_list::launch& command : commands.get_launches()) {
      copy_operands_to_cuda(state.queue, command, commands.get_arguments(command));
      const auto group_size = static_cast<size_t>(command.kernel.group_size);
      if (launch_observer::active)
        launch_observer::active(state.queue, *command.kernel.handle, command.group_count * group_size,
                                group_size);
    }
    cuda_executor::enqueue_launches(commands, settings);
    for (const auto& [root, copy] : copies_)
      if (const std::vector<char> result = read_bytes(copy.memory, copy.memory.get_bytes());
          result != copy.initial_bytes)
        state.queue.enqueue_write_buffer(bc::buffer(root), 0, result.size(), result.data());
    // Tests inspect the size of the workspace, and the flags that a guard leaves in it.
    if (commands.get_workspace_bytes() > 0)
      state.workspace = create_buffer_from(state.device->context,
                                           read_bytes(get_scratch().workspace, get_workspace_bytes()));
    state.workspace_bytes =
        std::max(state.workspace_bytes, commands.get_workspace_bytes() > 0 ? get_workspace_bytes() : 0);
  }

 protected:
  CUdeviceptr get_operand_address(cl_mem buffer) const override {
    return copies_.at(get_root(buffer).get()).memory.get_address() +
           bc::buffer(buffer).get_info<size_t>(CL_MEM_OFFSET);
  }

 private:
  struct buffer_copy {
    std::vector<char> initial_bytes;
    device_memory memory;
  };

  void copy_operands_to_cuda(bc::command_queue& queue, const command_list::launch& command,
                             const unsigned char* argument) {
    for (size_t index = 0; index < command.parameter_count; argument += command.parameters[index++].bytes) {
      if (!command.parameters[index].is_buffer) continue;
      cl_mem buffer = nullptr;
      std::memcpy(static_cast<void*>(&buffer), argument, sizeof(cl_mem[1]));
      if (std::less_equal()(buffer, get_placeholder(internal_buffer::table))) continue;
      const bc::buffer root = get_root(buffer);
      if (copies_.contains(root.get())) continue;
      buffer_copy& copy = copies_[root.get()] = {std::vector<char>(root.size()),
                                                 {context_, static_cast<index_t>(root.size())}};
      queue.enqueue_read_buffer(root, 0, root.size(), copy.initial_bytes.data());
      get_cuda_driver().enqueue_write(copy.memory.get_address(), copy.initial_bytes.data(), root.size(),
                                      get_mirror_stream());
    }
  }

  std::vector<char> read_bytes(const device_memory& memory, index_t size) const {
    std::vector<char> bytes(size);
    get_cuda_driver().enqueue_read(bytes.data(), memory.get_address(), bytes.size(), get_mirror_stream());
    finish();
    return bytes;
  }

  context_identity context_ = get_stream_context(get_mirror_stream());
  std::map<cl_mem, buffer_copy> copies_;  // of the last call's buffers
};

}  // namespace

std::shared_ptr<stream_executor> make_cuda_mirror(const queue_state& state) {
  return std::make_shared<cuda_mirror>(state.device);
}

}  // namespace test
