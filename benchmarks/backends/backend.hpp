// The interface through which the benchmark runs gpublas and each peer library.
#pragma once

#include <gpublas/detail/core/device_properties.hpp>
#include <map>
#include <memory>
#include <tuple>

#include "../suites/factorization_cases.hpp"
#include "../suites/gemm_cases.hpp"
#include "../suites/matrix_cases.hpp"
#include "../suites/vector_cases.hpp"

namespace gpublas {
class queue;
}

namespace bench {

// A backend's four operand buffers. Each case type says which operand is in which.
enum buffer_id { a, b, c, d };

inline buffer_id get_matrix_buffer(const vector_case& call) {
  return call.is_triangular() ? b : call.is_rank_update() ? c : a;
}

class backend {
 public:
  virtual ~backend() = default;
  virtual const char* get_name() const = 0;

  virtual void allocate_buffer(buffer_id id, index_t byte_count) = 0;
  virtual void write_buffer(buffer_id id, index_t byte_offset, const void* source, index_t byte_count) = 0;
  virtual void read_buffer(buffer_id id, index_t byte_offset, void* destination, index_t byte_count) = 0;
  // Copies the first `byte_count` bytes of `source` to `byte_offset` in the buffer `id`, which may be the
  // same.
  virtual void copy_prefix(buffer_id source, buffer_id id, index_t byte_offset, index_t byte_count) = 0;

  virtual bool supports_case(const gemm_case& call) const = 0;
  virtual bool supports_case(const vector_case& call) const = 0;
  virtual bool supports_case(const matrix_case& call) const = 0;
  virtual bool supports_case(const factorization_case& call) const = 0;
  // These may return before the call is complete.
  virtual void run_case(const gemm_case& call) = 0;
  virtual void run_case(const vector_case& call) = 0;
  virtual void run_case(const matrix_case& call) = 0;
  virtual void run_case(const factorization_case& call) = 0;
  virtual void wait_until_idle() = 0;

  // Makes the next cg iteration start from r.r = 1.
  virtual void reset_cg_state() {}
  // The index that iamax and its relatives return for a vector's first element.
  virtual int get_index_base() const { return 0; }
  // Whether getrf's pivots have 32 bits and count from 1, rather than 64 bits from 0.
  virtual bool has_lapack_pivots() const { return true; }
};

// Copies the input of `call` to the buffer that it factors.
inline void restore_input(backend& target, const factorization_case& call) {
  target.copy_prefix(a, c, 0, call.get_element_count() * detail::get_element_bytes(call.type));
  target.wait_until_idle();
}

// `routines` are those for float, double, complex float and complex double. Returns the one for T.
template <class T, class... Routines>
auto select_routine(Routines... routines) {
  constexpr int index = static_cast<int>(gpublas::precision_of<T>) - static_cast<int>(precision::float32);
  return std::get<index>(std::tuple(routines...));
}

// The device and the math mode on which gpublas runs.
struct peer_config {
  const gpublas::queue& q;
  const detail::device_properties& properties;
  gpublas::math math_mode;
};

// Returns null if the peer does not run on the device.
using peer_factory = std::unique_ptr<backend> (*)(const peer_config&);

// Each peer's source file registers its factory here, under the peer's name.
inline std::map<std::string, peer_factory>& get_peer_registry() {
  static std::map<std::string, peer_factory> registry;
  return registry;
}

}  // namespace bench
