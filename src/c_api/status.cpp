#include "status.hpp"

#include <string>

static_assert(GPUBLAS_CUDA_ERROR == static_cast<int>(gpublas::errc::cuda) + 1);

namespace {

thread_local std::string last_error;

gpublas_status record_failure(gpublas_status status, const char* message) noexcept try {
  last_error = message;
  return status;
} catch (const std::bad_alloc&) {
  last_error.clear();
  return status;
}

}  // namespace

gpublas_status gpublas::c_api::record_current_exception() noexcept try {
  throw;
} catch (const error& failure) {
  return record_failure(static_cast<gpublas_status>(static_cast<int>(failure.code()) + 1), failure.what());
} catch (const type_error& failure) {
  return record_failure(GPUBLAS_TYPE_MISMATCH, failure.what());
} catch (const std::exception& failure) {
  return record_failure(GPUBLAS_HOST_ERROR, failure.what());
}

const char* gpublas_get_last_error() { return last_error.c_str(); }
