#include "device.hpp"

#include <gpublas/detail/runtime/devices.hpp>
#include <thread>

#include "settings.hpp"

namespace gpublas::compat {
namespace {

// One core copies at a fraction of the bus bandwidth, so several lanes copy each block, in chunks.
constexpr int max_lane_count = 8;
constexpr index_t min_chunk_bytes = index_t{1} << 19, max_chunk_bytes = index_t{4} << 20;

unsigned long get_local_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                           "PALS_LOCAL_RANKID", "SLURM_LOCALID"})
    if (const char* rank = std::getenv(name)) return std::strtoul(rank, nullptr, 10);
  return 0;
}

void check_status(cl_int status) {
  if (status != CL_SUCCESS) throw bc::opencl_error(status);
}

void wait_for_transfer(cl_command_queue queue, const bc::event& transfer) {
  flush_queue(queue);
  transfer.wait();
}

}  // namespace

void flush_queue(cl_command_queue queue) { check_status(clFlush(queue)); }

bc::device select_process_device() {
  const std::string requested = get_requested_device();
  const bc::device selected = detail::choose_device(requested);
  const std::vector<bc::device> devices = detail::get_all_devices();
  std::vector<size_t> candidates;
  for (size_t i = 0; i < devices.size(); ++i) {
    if (requested == std::to_string(i)) {
      candidates = {i};
      break;
    }
    if (devices[i].name() == selected.name() && devices[i].platform() == selected.platform())
      candidates.push_back(i);
  }
  const size_t index = candidates.at(get_local_rank() % candidates.size());
  detail::write_log("blas: local rank ", get_local_rank(), " takes device ", index, ", ",
                    devices[index].name());
  return devices[index];
}

std::byte* pinned_memory::reserve_bytes(const bc::command_queue& queue, index_t bytes) {
  if (bytes <= capacity_) return mapping_.get();
  const index_t capacity = round_up(bytes, max_chunk_bytes);
  mapping_.reset();
  capacity_ = 0;
  const bc::buffer buffer(queue.get_context(), capacity, CL_MEM_ALLOC_HOST_PTR);
  void* start = bc::command_queue(queue).enqueue_map_buffer(buffer, CL_MAP_READ | CL_MAP_WRITE, 0, capacity);
  mapping_ = {static_cast<std::byte*>(start), [queue, buffer](std::byte* mapped) {
                clEnqueueUnmapMemObject(queue, buffer.get(), mapped, 0, nullptr, nullptr);
              }};
  capacity_ = capacity;
  return mapping_.get();
}

// Queues that are opened on one device share a context.
offload_device::offload_device(const bc::device& device, index_t memory_limit)
    : q(queue(device).workspace_limit(std::min(memory_limit / 4, default_workspace_limit))),
      max_buffer_bytes_(static_cast<index_t>(device.max_memory_alloc_size())),
      buffer_budget_(memory_limit - q.workspace_limit()),
      upload_queue_(queue(device).command_queue()),
      download_queue_(queue(device).command_queue()),
      lanes_(std::clamp<int>(std::thread::hardware_concurrency(), 1, max_lane_count)),
      copy_threads_(2 * lanes_.size()) {}

// Few distinct sizes increase reuse. At most a quarter of a buffer is unused.
index_t offload_device::get_size_class(index_t bytes) {
  index_t granularity = 256;
  while (8 * granularity < bytes) granularity *= 2;
  return round_up(std::max<index_t>(bytes, 1), granularity);
}

bool offload_device::can_hold_buffers(std::span<const index_t> byte_counts) const {
  index_t total_bytes = 0;
  for (const index_t bytes : byte_counts) {
    if (bytes > max_buffer_bytes_) return false;
    total_bytes += get_size_class(bytes);
  }
  return total_bytes <= buffer_budget_;
}

std::shared_ptr<const bc::buffer> offload_device::acquire_buffer(index_t bytes) {
  const index_t size = get_size_class(bytes);
  bc::buffer buffer;
  if (const auto found = free_list_.find(size); found != free_list_.end()) {
    buffer = free_list_.extract(found).mapped();
    free_list_bytes_ -= size;
  } else {
    while (!free_list_.empty() && bytes_in_use_ + free_list_bytes_ + size > buffer_budget_)
      free_list_bytes_ -= free_list_.extract(std::prev(free_list_.end())).key();
    buffer = bc::buffer(q.context(), std::max(bytes, std::min(size, max_buffer_bytes_)));
  }
  bytes_in_use_ += size;
  return {new bc::buffer(buffer), [this, size](const bc::buffer* released) {
            bytes_in_use_ -= size;
            if (bytes_in_use_ + free_list_bytes_ + size <= buffer_budget_)
              free_list_bytes_ += free_list_.emplace(size, *released)->first;
            delete released;
          }};
}

std::shared_future<void> offload_device::submit_download(int area_index, std::function<void()> task) {
  return download_threads_[area_index].submit_task(std::move(task));
}

void offload_device::run_in_parallel(index_t item_count, const std::function<void(index_t, int)>& task) {
  std::atomic<index_t> next_item{0};
  const auto run_lane = [&](int lane) {
    for (index_t item = 0; (item = next_item++) < item_count;) task(item, lane);
  };
  std::packaged_task<void(int)> first_lane(run_lane);
  std::vector<std::shared_future<void>> lanes{first_lane.get_future()};
  lanes.reserve(lanes_.size());
  for (int lane = 1; lane < std::min<index_t>(item_count, lanes_.size()); ++lane)
    lanes.push_back(copy_threads_.submit_task([&run_lane, lane] { run_lane(lane); }));
  first_lane(0);
  for (const auto& lane : lanes) lane.wait();
  for (const auto& lane : lanes) lane.get();
}

template <class Transfer>
void offload_device::transfer_chunks(const transfer_list& blocks, Transfer&& transfer) {
  index_t total_bytes = 0;
  for (const auto& [host_block, buffer] : blocks) total_bytes += host_block.get_device_bytes();
  const index_t chunk_bytes =
      std::min(round_up(ceil_div(total_bytes, max_lane_count), min_chunk_bytes), max_chunk_bytes);
  std::vector<std::pair<size_t, index_t>> chunks;  // block index and byte offset
  for (size_t i = 0; i < blocks.size(); ++i)
    for (index_t offset = 0; offset < blocks[i].first.get_device_bytes(); offset += chunk_bytes)
      chunks.emplace_back(i, offset);
  const auto transfer_chunk = [&](index_t item, int lane) {
    const auto& [host_block, buffer] = blocks[chunks[item].first];
    const index_t offset = chunks[item].second,
                  bytes = std::min(chunk_bytes, host_block.get_device_bytes() - offset);
    transfer(host_block, bc::buffer(buffer), offset, bytes, lanes_[lane].reserve_bytes(upload_queue_, bytes));
  };
  if (total_bytes > min_chunk_bytes) return run_in_parallel(std::ssize(chunks), transfer_chunk);
  for (index_t item = 0; item < std::ssize(chunks); ++item) transfer_chunk(item, 0);
}

void offload_device::upload_blocks(const transfer_list& blocks) {
  transfer_chunks(blocks, [&](const block& source, const bc::buffer& destination, index_t offset,
                              index_t bytes, std::byte* staging) {
    source.gather_elements(offset / source.element_bytes, (offset + bytes) / source.element_bytes, staging);
    wait_for_transfer(upload_queue_,
                      upload_queue_.enqueue_write_buffer_async(destination, offset, bytes, staging));
  });
}

void offload_device::download_blocks(const transfer_list& blocks) {
  transfer_chunks(blocks, [&](const block& destination, const bc::buffer& source, index_t offset,
                              index_t bytes, std::byte* staging) {
    wait_for_transfer(download_queue_,
                      download_queue_.enqueue_read_buffer_async(source, offset, bytes, staging));
    destination.scatter_elements(offset / destination.element_bytes,
                                 (offset + bytes) / destination.element_bytes, staging);
  });
}

const std::byte* offload_device::download_block(const block& destination, cl_mem source, int area_index) {
  const index_t bytes = destination.get_device_bytes();
  std::byte* staging = download_areas_[area_index].reserve_bytes(download_queue_, bytes);
  wait_for_transfer(download_queue_,
                    download_queue_.enqueue_read_buffer_async(bc::buffer(source), 0, bytes, staging));
  return staging;
}

template <class Copy>
void offload_device::copy_chunks(const block& x, Copy&& copy) {
  const index_t chunk_size = min_chunk_bytes / x.element_bytes, size = x.get_device_element_count();
  run_in_parallel(ceil_div(size, chunk_size), [&](index_t item, int) {
    copy(item * chunk_size, std::min((item + 1) * chunk_size, size), item * min_chunk_bytes);
  });
}

void offload_device::commit_block(const block& destination, const std::byte* staged) noexcept {
  copy_chunks(destination, [&](index_t first, index_t last, index_t offset) {
    destination.scatter_elements(first, last, staged + offset);
  });
}

void offload_device::save_block(const block& source, std::byte* staged) {
  copy_chunks(source, [&](index_t first, index_t last, index_t offset) {
    source.gather_elements(first, last, staged + offset);
  });
}

void offload_device::drain_queues() {
  for (cl_command_queue queue : {upload_queue_.get(), q.command_queue().get(), download_queue_.get()})
    check_status(clFinish(queue));
}

}  // namespace gpublas::compat
