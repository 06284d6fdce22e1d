// The context that all queues which the library opens on one device share, across shared libraries.
#pragma once

#include <mutex>

#include "opencl.hpp"

namespace gpublas::detail {

// Shared libraries with other versions of gpublas, or other compiler flags, use the same table. So it has
// only plain members, owns no code, and must get a new name if its layout changes.
struct GPUBLAS_DEFAULT_VISIBILITY default_context_table_v1 {
  struct entry {
    cl_device_id device;
    cl_context context;
    long user_count;  // `context` is valid while this is positive
    entry* next;
  };

  static default_context_table_v1& get_instance() {
    static auto* const table = new default_context_table_v1;  // queues may outlive static destructors
    return *table;
  }

  std::mutex mutex;
  entry* first = nullptr;
};

// A reference to the default context of a device, which exists as long as any such reference does.
class default_context {
 public:
  explicit default_context(const bc::device& device) {
    auto& table = default_context_table_v1::get_instance();
    const std::lock_guard<std::mutex> lock(table.mutex);
    entry_ = table.first;
    while (entry_ != nullptr && entry_->device != device.id()) entry_ = entry_->next;
    if (entry_ == nullptr)
      entry_ = table.first = new default_context_table_v1::entry{device.id(), nullptr, 0, table.first};
    context_ = entry_->user_count > 0 ? bc::context(entry_->context) : bc::context(device);
    entry_->context = context_.get();
    ++entry_->user_count;
  }
  default_context(const default_context&) = delete;
  default_context& operator=(const default_context&) = delete;
  ~default_context() {
    const std::lock_guard<std::mutex> lock(default_context_table_v1::get_instance().mutex);
    --entry_->user_count;
  }

  const bc::context& get_context() const { return context_; }

 private:
  default_context_table_v1::entry* entry_;
  bc::context context_;
};

}  // namespace gpublas::detail
