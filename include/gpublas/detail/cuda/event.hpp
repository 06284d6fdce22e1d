// CUDA events, as the dependencies and results of calls.
#pragma once

#include "../runtime/call_settings.hpp"
#include "driver.hpp"

namespace gpublas::detail {

// An event that the user owns.
class cuda_event : public stream_event {
 public:
  explicit cuda_event(CUevent handle) : handle_(handle) {}

  void* get_handle() const override { return handle_; }

  bool is_complete() const final {
    const auto& query_event = get_cuda_driver().query_event;
    const CUresult result = query_event.call_unchecked(static_cast<CUevent>(get_handle()));
    if (result != CUDA_ERROR_NOT_READY) query_event.check_result(result);
    return result == CUDA_SUCCESS;
  }

  void wait() const final { get_cuda_driver().wait_for_event(static_cast<CUevent>(get_handle())); }

 protected:
  CUevent handle_;
};

// A new event at the current end of a stream. If the driver fails, each use throws.
class recorded_cuda_event final : public cuda_event {
 public:
  recorded_cuda_event(const context_identity& context, CUstream stream)
      : cuda_event(nullptr), context_(context) {
    const cuda_driver& driver = *context.driver;
    const context_scope scope(context);
    result_ = driver.create_event.call_unchecked(&handle_, CU_EVENT_DISABLE_TIMING);
    if (result_ == CUDA_SUCCESS) result_ = driver.record_event.call_unchecked(handle_, stream);
  }
  ~recorded_cuda_event() override { release_object(context_, &cuda_driver::destroy_event, handle_); }

  void* get_handle() const override {
    const cuda_driver& driver = get_cuda_driver();
    handle_ == nullptr ? driver.create_event.check_result(result_)
                       : driver.record_event.check_result(result_);
    return handle_;
  }

  bool is_recorded() const { return result_ == CUDA_SUCCESS; }

 private:
  context_identity context_;
  CUresult result_;
};

}  // namespace gpublas::detail
