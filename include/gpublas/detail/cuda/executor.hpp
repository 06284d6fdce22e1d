// Enqueues command lists on a CUDA stream, and supplies their internal buffers.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <climits>
#include <map>
#include <memory>
#include <optional>
#include <thread>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "allocation.hpp"
#include "event.hpp"
#include "graph_resources.hpp"

namespace gpublas::detail {

class cuda_executor : public stream_executor {
 public:
  explicit cuda_executor(CUstream stream)
      : cuda_executor(stream, get_module_cache(get_stream_context(stream))) {}
  cuda_executor(CUstream stream, std::shared_ptr<module_cache> modules)
      : modules_(std::move(modules)), stream_(stream), is_scratch_shared_(stream == CU_STREAM_PER_THREAD) {}
  ~cuda_executor() override { graph_registry::get_instance().free_unused_resources(); }

  const std::shared_ptr<device_state>& get_device() const { return modules_->get_device(); }
  index_t get_workspace_bytes() const { return scratch_.workspace.get_bytes(); }

  // Makes later calls use `stream`, of the same context, and pass the scratch memory on by events. Call it
  // before every call or before none, and never during one.
  void set_stream(CUstream stream) {
    stream_ = stream;
    is_scratch_shared_ = true;
  }

  // A captured call fails if the scratch memory of this executor's graphs would exceed `bytes` in all.
  void limit_graph_memory(index_t bytes) { graph_memory_limit_ = bytes; }

  // A call that fails without increasing this count has changed no output.
  index_t get_output_launch_count() const { return output_launch_count_; }

  index_t get_capacity_bytes(const char* name, std::uintptr_t address) const override {
    allocation found = query_allocation(driver_, address);
    if (found.kind == memory_kind::unknown) {
      const context_scope scope(context_);
      if (const capture current = get_capture(); current.graph != nullptr)
        found = find_graph_allocation(driver_, current.graph, address);
    }
    check_accessible(name, found, context_);
    return static_cast<index_t>(found.start + found.bytes - address);
  }

  void check_can_wait() const override {
    const context_scope scope(context_);
    if (get_capture().graph != nullptr)
      throw stream_error(errc::unsupported,
                         "the stream is being captured, so the result must go to a device scalar");
  }

  bool can_defer_events() const override { return stream_ != CU_STREAM_PER_THREAD; }

  std::shared_ptr<const stream_event> record_event() const override {
    return std::make_shared<recorded_cuda_event>(context_, stream_);
  }

  void finish() const override {
    const context_scope scope(context_);
    driver_.wait_for_stream(stream_);
    graph_registry::get_instance().free_unused_resources();
  }

  void load_kernels(const command_list& commands) override {
    const context_scope scope(context_);
    for (const command_list::launch& command : commands.get_launches()) get_kernel(command.kernel);
  }

  // Everything is loaded and allocated before the first launch, so that a failure there changes no output.
  void enqueue_launches(const command_list& commands, const call_settings& settings) override {
    const context_scope scope(context_);
    graph_registry::get_instance().free_unused_resources();
    for (const auto& dependency : settings.stream_dependencies) enqueue_wait(*dependency);
    if (commands.get_launches().empty() && !commands.uses_counters()) return;
    if (commands.get_launches().size() > 1) load_kernels(commands);
    const std::shared_ptr<graph_resources> graph = find_graph_resources();
    scratch_buffers& scratch = graph ? graph->scratch : scratch_;
    const scratch_lock lock(*this, !graph && (commands.get_workspace_bytes() > 0 ||
                                              commands.uses_counters() || !commands.get_table().empty()));
    prepare_scratch(commands, settings.workspace_limit, scratch, graph.get());
    // A launch may leave counters for a later one to reset.
    const bool were_counters_zero = std::exchange(scratch.are_counters_zero, false);
    for (const command_list::launch& command : commands.get_launches())
      enqueue_launch(command, commands.get_arguments(command), scratch);
    scratch.are_counters_zero = were_counters_zero;
  }

  stream_read enqueue_host_read() override {
    const context_scope scope(context_);
    auto target = std::find_if(pinned_values_.begin(), pinned_values_.end(),
                               [](const auto& value) { return value.use_count() == 1; });
    if (target == pinned_values_.end())
      target = pinned_values_.insert(target, allocate_pinned_value(context_));
    const scratch_lock lock(*this, true);
    driver_.enqueue_read((*target)->data(), scratch_.counters.get_address() + host_result_offset,
                         sizeof(host_value), stream_);
    return {*target, record_event()};
  }

 protected:
  // The device address of an operand's buffer, which is not null.
  virtual CUdeviceptr get_operand_address(cl_mem buffer) const { return get_pointer_address(buffer); }

  const scratch_buffers& get_scratch() const { return scratch_; }

 private:
  struct capture {
    CUgraph graph = nullptr;  // null if the stream is not being captured
    cuuint64_t id = 0;
  };

  // If several streams share `scratch_`, the work in this scope follows that of the previous such scope.
  class scratch_lock {
   public:
    scratch_lock(cuda_executor& executor, bool uses_scratch)
        : executor_(executor), is_active_(uses_scratch && executor.is_scratch_shared_) {
      if (is_active_ && executor.scratch_user_) executor.enqueue_wait(*executor.scratch_user_);
    }
    scratch_lock(const scratch_lock&) = delete;
    scratch_lock& operator=(const scratch_lock&) = delete;
    ~scratch_lock() {
      if (!is_active_) return;
      if (executor_.scratch_user_.emplace(executor_.context_, executor_.stream_).is_recorded()) return;
      // Without an event, only waiting keeps the next user from overlapping this one.
      executor_.scratch_user_.reset();
      executor_.driver_.wait_for_stream.call_unchecked(executor_.stream_);
    }

   private:
    cuda_executor& executor_;
    bool is_active_;
  };

  void enqueue_wait(const stream_event& event) const {
    driver_.enqueue_wait(stream_, static_cast<CUevent>(event.get_handle()), 0U);
  }

  capture get_capture() const {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    capture current;
    driver_.get_capture_info(stream_, &status, &current.id, &current.graph, nullptr, nullptr);
    if (status == CU_STREAM_CAPTURE_STATUS_INVALIDATED)
      throw stream_error(errc::cuda, "an earlier error has invalidated the capture of the stream");
    return status == CU_STREAM_CAPTURE_STATUS_ACTIVE ? current : capture{};
  }

  // Null unless the stream is being captured.
  std::shared_ptr<graph_resources> find_graph_resources() {
    const capture current = get_capture();
    if (current.graph == nullptr) return nullptr;
    const graph_key key{current.id, stream_,
                        can_defer_events() ? std::thread::id() : std::this_thread::get_id()};
    if (auto resources = graphs_[key].lock()) return resources;
    for (auto it = graphs_.begin(); it != graphs_.end();)
      it = it->second.expired() ? graphs_.erase(it) : std::next(it);
    auto resources = graph_registry::get_instance().attach_resources(current.graph);
    resources->modules = modules_;
    graphs_[key] = resources;
    return resources;
  }

  const cuda_kernel& get_kernel(const compiled_kernel& kernel) {
    constexpr size_t max_entry_count = 16384;
    if (const auto found = kernels_.find(kernel.handle.get()); found != kernels_.end())
      return found->second.first;
    if (kernels_.size() >= max_entry_count) kernels_.clear();
    return kernels_.try_emplace(kernel.handle.get(), modules_->load_kernel(*kernel.handle), kernel.handle)
        .first->second.first;
  }

  device_memory allocate_buffer(index_t bytes, const graph_resources* graph) const {
    if (graph != nullptr) {
      index_t total_bytes = bytes;
      for (const auto& [key, pointer] : graphs_)
        if (const auto resources = pointer.lock()) total_bytes += resources->allocated_bytes;
      if (total_bytes > graph_memory_limit_)
        throw stream_error(errc::cuda, "the graphs' scratch memory would exceed its limit of ",
                           graph_memory_limit_, " bytes");
    }
    return {context_, bytes};
  }

  // Doubling keeps the outgrown buffers that are still in use below the size of the new one.
  void grow_buffer(device_memory& buffer, index_t required_bytes, index_t limit,
                   graph_resources* graph) const {
    if (buffer.get_bytes() >= required_bytes) return;
    const index_t bytes = std::max(required_bytes, std::min(2 * buffer.get_bytes(), limit));
    if (graph == nullptr) buffer.free_after(stream_);
    device_memory larger;
    try {
      larger = allocate_buffer(bytes, graph);
    } catch (const stream_error&) {
      if (bytes == required_bytes) throw;
      larger = allocate_buffer(required_bytes, graph);
    }
    if (graph != nullptr) {
      graph->outgrown_buffers.push_back(std::move(buffer));
      graph->allocated_bytes += larger.get_bytes();
    }
    buffer = std::move(larger);
  }

  void prepare_scratch(const command_list& commands, index_t workspace_limit, scratch_buffers& scratch,
                       graph_resources* graph) const {
    grow_buffer(scratch.workspace, commands.get_workspace_bytes(), workspace_limit, graph);
    if (commands.uses_counters() && !scratch.are_counters_zero) {
      constexpr index_t bytes = reserved_scratch_offset + reserved_scratch_bytes;
      if (scratch.counters.get_bytes() == 0) scratch.counters = {context_, bytes};
      driver_.enqueue_fill(scratch.counters.get_address(), static_cast<unsigned char>(0), size_t{bytes},
                           stream_);
      scratch.are_counters_zero = true;
    }
    if (const auto& table = commands.get_table(); !table.empty()) {
      grow_buffer(scratch.table, static_cast<index_t>(table.size()), index_max, graph);
      // Outside a capture, the driver has copied pageable memory by the time that it returns.
      driver_.enqueue_write(scratch.table.get_address(),
                            graph != nullptr ? graph->tables.emplace_back(table).data() : table.data(),
                            table.size(), stream_);
    }
  }

  CUdeviceptr resolve_buffer(cl_mem buffer, const scratch_buffers& scratch) const {
    if (buffer == get_placeholder(internal_buffer::workspace)) return scratch.workspace.get_address();
    if (buffer == get_placeholder(internal_buffer::counters)) return scratch.counters.get_address();
    if (buffer == get_placeholder(internal_buffer::table)) return scratch.table.get_address();
    return buffer == nullptr ? 0 : get_operand_address(buffer);
  }

  void enqueue_launch(const command_list::launch& command, const unsigned char* source,
                      const scratch_buffers& scratch) {
    static_assert(sizeof(cl_mem[1]) == sizeof(CUdeviceptr), "an address replaces each handle in place");
    const cuda_kernel& kernel = get_kernel(command.kernel);
    size_t total_bytes = 0;
    for (size_t index = 0; index < command.parameter_count; ++index)
      total_bytes += command.parameters[index].bytes;
    boost::container::small_vector<unsigned char, 1024> values(source, source + total_bytes);
    boost::container::small_vector<void*, 16> arguments;
    unsigned char* value = values.data();
    for (size_t index = 0; index < command.parameter_count; value += command.parameters[index++].bytes) {
      arguments.push_back(value);
      if (!command.parameters[index].is_buffer) continue;
      cl_mem buffer = nullptr;
      std::memcpy(static_cast<void*>(&buffer), value, sizeof(CUdeviceptr));
      const CUdeviceptr address = resolve_buffer(buffer, scratch);
      std::memcpy(value, &address, sizeof address);
    }
    // The driver rejects a count above 2^31 - 1.
    const auto group_count = static_cast<unsigned>(std::min<index_t>(command.group_count, UINT_MAX));
    driver_.launch_kernel(
        kernel.function, group_count, 1U, 1U, static_cast<unsigned>(command.kernel.group_size), 1U, 1U,
        static_cast<unsigned>(kernel.dynamic_shared_bytes), stream_, arguments.data(), nullptr);
    if (command.modifies_output) ++output_launch_count_;
  }

  // The capture, and the stream in it. The thread tells the per-thread default streams apart.
  using graph_key = std::tuple<cuuint64_t, CUstream, std::thread::id>;

  const cuda_driver& driver_ = get_cuda_driver();
  std::shared_ptr<module_cache> modules_;
  const context_identity& context_ = modules_->get_context();
  CUstream stream_;
  bool is_scratch_shared_;
  scratch_buffers scratch_;
  std::optional<recorded_cuda_event> scratch_user_;  // follows the last use of a shared `scratch_`
  std::map<graph_key, std::weak_ptr<graph_resources>> graphs_;
  index_t graph_memory_limit_ = index_max, output_launch_count_ = 0;
  std::vector<std::shared_ptr<host_value>> pinned_values_;  // one that has no other owner is free
  // make_shared allocated each kernel, so the weak pointer keeps its address from being reused.
  std::unordered_map<const bc::kernel*, std::pair<cuda_kernel, std::weak_ptr<const bc::kernel>>> kernels_;
};

}  // namespace gpublas::detail
