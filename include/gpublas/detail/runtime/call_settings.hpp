// What a gpublas::queue holds, and passes to each call.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "../../precision.hpp"
#include "opencl.hpp"

namespace gpublas::detail {

struct queue_state;
struct tuning_table;

// A point in a stream of another API: see stream_executor.hpp.
class stream_event {
 public:
  stream_event() = default;
  stream_event(const stream_event&) = delete;
  stream_event& operator=(const stream_event&) = delete;
  virtual ~stream_event() = default;

  // These throw stream_error.
  virtual void* get_handle() const = 0;
  virtual bool is_complete() const = 0;
  virtual void wait() const = 0;
};

// cuda.hpp specializes this for the handles of streams and events.
template <class Handle>
struct stream_handle {};

struct call_settings {
  std::shared_ptr<queue_state> state;
  std::shared_ptr<const tuning_table> tuning;
  bc::wait_list dependencies;
  math math_mode = math::accurate;
  index_t workspace_limit = 0;
  std::vector<std::shared_ptr<const stream_event>> stream_dependencies = {};
};

// The bytes of a scalar that a call returns to the host.
using host_value = std::array<unsigned char, 16>;

// The event of a call whose launches have none. The queue's mutex guards it.
struct deferred_marker {
  bc::event event;
  cl_int status = CL_SUCCESS;
  std::shared_ptr<const stream_event> event_on_stream;  // replaces `event` if there is no command queue
};

}  // namespace gpublas::detail
