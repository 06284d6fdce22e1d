#include "gpublas_backend.hpp"

#include <gpublas/detail/runtime/state.hpp>
#include <gpublas/detail/tuner/timing.hpp>

namespace bench {

const detail::device_properties& gpublas_backend::get_device_properties() const {
  return q_.get_state().device->properties;
}

double gpublas_backend::measure_copy_bandwidth() {
  const size_t byte_count = buffers_[a].size();
  const auto time_copy = [&] {
    return detail::time_burst(
        8, [&] { q_.command_queue().enqueue_copy_buffer(buffers_[a], buffers_[c], 0, 0, byte_count); },
        [&] { q_.finish(); });
  };
  return 2 * static_cast<double>(byte_count) / std::min({time_copy(), time_copy(), time_copy()});
}

}  // namespace bench
