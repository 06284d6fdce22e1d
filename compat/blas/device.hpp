// The device that calls are offloaded to: its memory, and transfers to and from pageable memory.
#pragma once

#include <array>
#include <gpublas/queue.hpp>
#include <map>
#include <span>
#include <vector>

#include "block.hpp"
#include "worker_pool.hpp"

namespace gpublas::compat {

namespace bc = boost::compute;

// The device that GPUBLAS_DEVICE selects. Unless that is an index, the ranks of an MPI job are assigned
// round-robin to the devices of the same model.
bc::device select_process_device();

// Page-locked host memory, which the device accesses at the full bus bandwidth.
class pinned_memory {
 public:
  // The contents are lost if the capacity has to grow.
  std::byte* reserve_bytes(const bc::command_queue& queue, index_t bytes);

 private:
  std::shared_ptr<std::byte> mapping_;
  index_t capacity_ = 0;
};

using transfer_list = std::vector<std::pair<block, cl_mem>>;

// Only the driver thread uses it.
class offload_device {
 public:
  offload_device(const bc::device& device, index_t memory_limit);

  // The byte limit for the buffers from acquire_buffer. The workspace has the rest of `memory_limit`.
  index_t get_buffer_budget() const { return buffer_budget_; }
  index_t get_max_buffer_bytes() const { return max_buffer_bytes_; }
  // Whether buffers of these sizes can exist together.
  bool can_hold_buffers(std::span<const index_t> byte_counts) const;
  bool has_capacity_for(index_t bytes) const {
    return bytes_in_use_ + get_size_class(bytes) <= buffer_budget_;
  }
  // A buffer returns to the free list with its last handle.
  std::shared_ptr<const bc::buffer> acquire_buffer(index_t bytes);

  // Returns when the blocks are on the device.
  void upload_blocks(const transfer_list& blocks);
  // Returns when the blocks are in host memory. The commands that compute them must be complete. A failure
  // leaves the blocks partly overwritten.
  void download_blocks(const transfer_list& blocks);

  // There are two staging areas. Each has a thread, which runs its tasks in order.
  std::shared_future<void> submit_download(int area_index, std::function<void()> task);
  // Reads a block into a staging area. The commands that compute it must be complete.
  const std::byte* download_block(const block& destination, cl_mem source, int area_index);
  // Copies a downloaded block to the program's memory. It cannot fail part-way.
  void commit_block(const block& destination, const std::byte* staged) noexcept;
  // The reverse copy, from the program's memory.
  void save_block(const block& source, std::byte* staged);

  // Waits for the commands that a failed call left queued. No buffer may be reused until this has succeeded.
  void drain_queues();

  const queue q;

 private:
  static index_t get_size_class(index_t bytes);
  // Calls task(item index, lane index) for each item, on this thread and up to one more for each other lane.
  void run_in_parallel(index_t item_count, const std::function<void(index_t, int)>& task);
  // Calls transfer(block, buffer, byte offset, bytes, pinned memory) for each chunk of `blocks`, in parallel.
  template <class Transfer>
  void transfer_chunks(const transfer_list& blocks, Transfer&& transfer);
  // Calls copy(first element, last element, byte offset) for each chunk of `x`, in parallel.
  template <class Copy>
  void copy_chunks(const block& x, Copy&& copy);

  index_t max_buffer_bytes_, buffer_budget_, bytes_in_use_ = 0, free_list_bytes_ = 0;
  std::multimap<index_t, bc::buffer> free_list_;
  bc::command_queue upload_queue_, download_queue_;
  std::vector<pinned_memory> lanes_;
  std::array<pinned_memory, 2> download_areas_;
  worker_pool copy_threads_;
  std::array<worker_pool, 2> download_threads_{worker_pool(), worker_pool()};
};

// Throws if the driver rejects the flush.
void flush_queue(cl_command_queue queue);

}  // namespace gpublas::compat
