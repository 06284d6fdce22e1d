#include "stream.hpp"

#include <boost/multi_index/key.hpp>
#include <boost/multi_index/ordered_index.hpp>
#include <boost/multi_index/sequenced_index.hpp>
#include <boost/multi_index_container.hpp>
#include <gpublas/warm_up.hpp>
#include <set>

#include "level3_execution.hpp"

namespace gpublas::compat {
namespace {

namespace mi = boost::multi_index;

struct resident_block {
  block source;
  std::shared_ptr<const bc::buffer> buffer;
  mutable bc::event last_use = {};
  mutable std::shared_future<void> download = {};  // of a computed tile

  auto get_key() const { return source.get_key(); }
};

class tile_pipeline {
 public:
  tile_pipeline(offload_device& device, index_t& completed_tile_count)
      : device_(device), completed_tile_count_(completed_tile_count) {}
  tile_pipeline(const tile_pipeline&) = delete;
  tile_pipeline& operator=(const tile_pipeline&) = delete;

  ~tile_pipeline() {
    for (const auto& download : {previous_download_, last_download_})
      if (download.valid()) download.wait();
  }

  void run_tiles(const tiling& tiles) {
    const index_t first_index = completed_tile_count_, tile_count = tiles.get_tile_count();
    for (index_t index = first_index; index < tile_count; ++index) {
      const std::vector<level3_problem> steps = tiles.get_steps(index);
      const resident_block* output = nullptr;
      std::vector<bc::event> step_events;
      for (const level3_problem& step : steps) {
        output = &enqueue_step(step, output == nullptr && step.reads_c());
        step_events.push_back(output->last_use);
      }
      if (output != nullptr)
        download_tile(*output, step_events, steps[0].get_c_block(), index, index + 1 == tile_count);
    }
    if (last_download_.valid()) last_download_.get();
    completed_tile_count_ = tile_count;
  }

 private:
  // C is acquired first, so that acquiring A and B cannot evict a partially computed tile.
  const resident_block& enqueue_step(const level3_problem& step, bool upload_c) {
    transfer_list uploads;
    const resident_block* c = acquire_block(step.get_c_block(), upload_c, uploads);
    const resident_block* a = acquire_block(step.get_a_block(), true, uploads);
    const resident_block* b = acquire_block(step.get_b_block(), true, uploads);
    device_.upload_blocks(uploads);
    const auto get_buffer = [](const resident_block* x) { return x != nullptr ? x->buffer->get() : nullptr; };
    const bc::event completion =
        run_on_device(device_.q, step, get_buffer(a), get_buffer(b), get_buffer(c)).native();
    flush_queue(device_.q.command_queue());
    for (const resident_block* operand : {a, b, c})
      if (operand != nullptr) operand->last_use = completion;
    return *c;
  }

  // Blocks are small enough that those of one step never evict each other.
  const resident_block* acquire_block(const block& requested, bool upload, transfer_list& uploads) {
    if (requested.get_device_element_count() == 0) return nullptr;
    if (const auto found = blocks_.get<1>().find(requested.get_key()); found != blocks_.get<1>().end()) {
      blocks_.relocate(blocks_.end(), blocks_.project<0>(found));
      return &*found;
    }
    while (blocks_.size() > 2 && !device_.has_capacity_for(requested.get_device_bytes())) {
      blocks_.front().last_use.wait();
      if (blocks_.front().download.valid()) blocks_.front().download.get();
      blocks_.pop_front();
    }
    const resident_block& added =
        *blocks_.push_back({requested, device_.acquire_buffer(requested.get_device_bytes())}).first;
    if (upload) uploads.emplace_back(requested, added.buffer->get());
    return &added;
  }

  // A tile is downloaded in full before any of it is committed, and committed only after its predecessor.
  void download_tile(const resident_block& output, const std::vector<bc::event>& step_events,
                     const block& destination, index_t tile_index, bool is_last_tile) {
    std::swap(last_download_, previous_download_);
    area_index_ = 1 - area_index_;
    auto task = [this, step_events, destination, tile_index, source = output.buffer->get(),
                 area_index = area_index_, previous = previous_download_]() mutable {
      const std::shared_future<void> predecessor = std::move(previous);
      // A step may fail while later ones succeed. Also, a read that waited in its queue would delay other
      // tiles.
      for (const bc::event& step : step_events) step.wait();
      const std::byte* staged = device_.download_block(destination, source, area_index);
      if (predecessor.valid()) predecessor.get();
      device_.commit_block(destination, staged);
      completed_tile_count_ = tile_index + 1;
    };
    if (is_last_tile && !previous_download_.valid()) return task();
    output.download = last_download_ = device_.submit_download(area_index_, std::move(task));
  }

  offload_device& device_;
  index_t& completed_tile_count_;
  // The sequence starts with the least recently used block.
  mi::multi_index_container<
      resident_block, mi::indexed_by<mi::sequenced<>, mi::ordered_unique<mi::key<&resident_block::get_key>>>>
      blocks_;
  std::shared_future<void> last_download_, previous_download_;  // one for each staging area
  int area_index_ = 0;
};

}  // namespace

index_t get_max_block_order(index_t bytes, blas_type type) {
  const auto order = static_cast<index_t>(std::sqrt(bytes / get_element_bytes(type)));
  return order - order % (order < 256 ? 8 : 256);
}

// More tiles overlap more, but small transfers are slow.
index_t choose_tile_size(const level3_problem& problem, index_t block_bytes) {
  const index_t quarter = round_up(ceil_div(std::max({problem.m, problem.n, problem.k}), 4), 256);
  return std::min(std::max<index_t>(quarter, 2048), get_max_block_order(block_bytes, problem.type));
}

index_t choose_tile_size(const level3_problem& problem, const offload_device& device) {
  return choose_tile_size(
      problem, std::min({max_block_bytes, device.get_buffer_budget() / 8, device.get_max_buffer_bytes()}));
}

void stream_tiles(offload_device& device, const tiling& tiles, index_t& completed_tile_count) {
  tile_pipeline(device, completed_tile_count).run_tiles(tiles);
}

void compile_kernels(offload_device& device, const tiling& tiles, const std::function<bool()>& is_cancelled) {
  std::set<std::tuple<routine, index_t, index_t, index_t, blas_op, blas_op, bool>> compiled_steps;
  warm_up(device.q, [&](const queue& dry_run_queue) {
    for (index_t index = 0; index < tiles.get_tile_count(); ++index)
      for (const level3_problem& step : tiles.get_steps(index)) {
        if (is_cancelled()) return;
        // Aliased operands have plans of their own.
        const bool a_aliases_b = step.get_a_block().get_key() == step.get_b_block().get_key();
        if (!compiled_steps.emplace(step.routine, step.m, step.n, step.k, step.a.op, step.b.op, a_aliases_b)
                 .second)
          continue;
        const auto a = device.acquire_buffer(step.get_a_block().get_device_bytes());
        const auto b = a_aliases_b ? a : device.acquire_buffer(step.get_b_block().get_device_bytes());
        const auto c = device.acquire_buffer(step.get_c_block().get_device_bytes());
        run_on_device(dry_run_queue, step, a->get(), b->get(), c->get());
      }
  });
}

}  // namespace gpublas::compat
