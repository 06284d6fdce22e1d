// Lets cl::CommandQueue, cl::Buffer and cl::Event stand wherever Boost.Compute's objects do.
#pragma once

#if !defined(CL_HPP_TARGET_OPENCL_VERSION) && defined(CL_TARGET_OPENCL_VERSION)
#define CL_HPP_TARGET_OPENCL_VERSION CL_TARGET_OPENCL_VERSION
#elif !defined(CL_HPP_TARGET_OPENCL_VERSION)
#define CL_HPP_TARGET_OPENCL_VERSION 300
#endif
#if !defined(CL_HPP_MINIMUM_OPENCL_VERSION) && CL_HPP_TARGET_OPENCL_VERSION < 200
#define CL_HPP_MINIMUM_OPENCL_VERSION CL_HPP_TARGET_OPENCL_VERSION
#endif

#if __has_include(<CL/opencl.hpp>)
#include <CL/opencl.hpp>
#else
#include <CL/cl2.hpp>
#endif

#include "gpublas.hpp"

namespace gpublas {
namespace detail {

template <class Object>
struct native<Object, std::enable_if_t<std::is_base_of_v<cl::Buffer, Object> ||
                                       std::is_base_of_v<cl::CommandQueue, Object> ||
                                       std::is_base_of_v<cl::Event, Object>>> {
  static auto get(const Object& object) { return object(); }
};

}  // namespace detail

// The event that a routine returned, for CLHPP's wait lists.
inline cl::Event to_clhpp(const event& done) { return cl::Event(done.get(), true); }

}  // namespace gpublas
