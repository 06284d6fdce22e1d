// Converts exceptions to CLBlast's status codes.
#pragma once

#include <clblast.h>

#include <gpublas/queue.hpp>

namespace gpublas::compat {

[[noreturn]] inline void throw_status(clblast::StatusCode code) { throw code; }

inline clblast::StatusCode get_status_code(const error& failure) {
  using S = clblast::StatusCode;
  detail::log_line(failure.what());
  switch (failure.code()) {
    case errc::unsupported: return S::kNoDoublePrecision;
    case errc::kernel_failed: return S::kOpenCLBuildProgramFailure;
    case errc::invalid_tuning: return S::kDatabaseError;
    case errc::opencl: return static_cast<S>(failure.opencl_status());
    default: return S::kInvalidValue;
  }
}

// Runs `body`, and converts any exception to a status code, including that of throw_status().
template <class Body>
clblast::StatusCode catch_as_status(Body&& body) noexcept {
  try {
    detail::translating_errors("clblast", body);
    return clblast::StatusCode::kSuccess;
  } catch (clblast::StatusCode code) {
    return code;
  } catch (const error& failure) {
    return get_status_code(failure);
  } catch (const std::bad_alloc&) {
    return clblast::StatusCode::kOpenCLOutOfHostMemory;
  } catch (...) {
    return clblast::StatusCode::kUnexpectedError;
  }
}

}  // namespace gpublas::compat
