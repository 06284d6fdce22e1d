// The launches of one call, as data. A call builds its whole list before an executor enqueues any of it.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "../../layout.hpp"
#include "opencl.hpp"

namespace gpublas::detail {

// The buffers that the executor supplies. Until then, a placeholder represents each in arguments and views.
enum class internal_buffer : std::uintptr_t { workspace = 1, counters, table };

inline cl_mem get_placeholder(internal_buffer buffer) {
  return reinterpret_cast<cl_mem>(buffer);  // NOLINT(performance-no-int-to-ptr): it is never dereferenced
}

struct kernel_parameter {
  size_t bytes;
  bool is_buffer;
};

template <class... Arguments>
inline constexpr kernel_parameter kernel_signature[] = {
    {sizeof(Arguments[1]), std::is_same_v<Arguments, cl_mem>}...};

// The lock of the queue that launches a kernel guards its arguments.
struct kernel_object : bc::kernel {
  using bc::kernel::kernel;

  mutable std::uint64_t null_argument_mask = 0;  // the buffer arguments that are set to null
};

// Each launch copies this, and a shared pointer costs less than the driver's reference count.
struct compiled_kernel {
  std::shared_ptr<const kernel_object> handle;
  int group_size = 0;
};

class command_list {
 public:
  struct launch {
    compiled_kernel kernel;
    index_t group_count;
    const kernel_parameter* parameters;
    size_t parameter_count, argument_offset;
    bool modifies_output;  // after such a launch, a failed call cannot be repeated
  };

  // The workspace, which will have at least `bytes` bytes; null if `bytes` is 0. All users in a call share
  // it.
  cl_mem reserve_workspace(index_t bytes) {
    workspace_bytes_ = std::max(workspace_bytes_, bytes);
    return bytes > 0 ? get_placeholder(internal_buffer::workspace) : nullptr;
  }

  // The buffer of counter_count counters, followed by the reserved scratch memory.
  cl_mem reserve_counters() {
    uses_counters_ = true;
    return get_placeholder(internal_buffer::counters);
  }

  // The call's table, which holds batch offsets and per-entry coefficients; null while it is empty.
  cl_mem get_table_buffer() const {
    return table_.empty() ? nullptr : get_placeholder(internal_buffer::table);
  }

  // Appends `count` elements of `element_bytes` bytes to the table, and returns the index of the first.
  index_t append_to_table(const void* elements, size_t count, size_t element_bytes) {
    const size_t first = (table_.size() + element_bytes - 1) / element_bytes;
    table_.resize((first + count) * element_bytes);
    std::memcpy(table_.data() + first * element_bytes, elements, count * element_bytes);
    return static_cast<index_t>(first);
  }

  // The index in the table of the offsets of `batch`, or -1 if it has none. Blocks of one operand share them.
  index_t add_batch_offsets(const batching& batch) {
    if (!batch.offsets) return -1;
    constexpr size_t search_depth = 8;
    for (size_t i = offset_arrays_.size(); i > 0 && offset_arrays_.size() - i < search_depth; --i)
      if (offset_arrays_[i - 1].first == batch.offsets) return offset_arrays_[i - 1].second;
    const index_t first = append_to_table(batch.offsets->data(), batch.offsets->size(), sizeof(index_t));
    return offset_arrays_.emplace_back(batch.offsets, first).second;
  }

  template <class... Arguments>
  void add_launch(const compiled_kernel& kernel, index_t group_count, const Arguments&... arguments) {
    if (group_count == 0) return;  // some drivers abort on an empty launch
    const size_t offset = argument_bytes_.size();
    launches_.push_back({kernel, group_count, kernel_signature<Arguments...>, sizeof...(Arguments), offset,
                         modifies_output_});
    argument_bytes_.resize(offset + (sizeof(Arguments[1]) + ...), boost::container::default_init);
    unsigned char* target = argument_bytes_.data() + offset;
    ((std::memcpy(target, static_cast<const void*>(&arguments), sizeof(Arguments[1])),
      target += sizeof(Arguments[1])),
     ...);
  }

  // Calls `add_launches`, whose launches write only to the workspace or the reserved scratch memory.
  template <class Function>
  void add_scratch_launches(Function&& add_launches) {
    const bool previous = std::exchange(modifies_output_, false);
    add_launches();
    modifies_output_ = previous;
  }

  const auto& get_launches() const { return launches_; }
  index_t get_workspace_bytes() const { return workspace_bytes_; }
  bool uses_counters() const { return uses_counters_; }
  const std::vector<unsigned char>& get_table() const { return table_; }

  // The arguments of `command` in order, without padding, so they may be misaligned.
  const unsigned char* get_arguments(const launch& command) const {
    return argument_bytes_.data() + command.argument_offset;
  }

 private:
  // A call of one or two launches allocates nothing.
  boost::container::small_vector<launch, 2> launches_;
  boost::container::small_vector<unsigned char, 1344> argument_bytes_;
  std::vector<unsigned char> table_;
  std::vector<std::pair<std::shared_ptr<const std::vector<index_t>>, index_t>> offset_arrays_;
  index_t workspace_bytes_ = 0;
  bool uses_counters_ = false, modifies_output_ = true;
};

}  // namespace gpublas::detail
