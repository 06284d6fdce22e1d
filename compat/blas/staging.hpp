// Memory-bound routines on the device: operands are uploaded in full, and downloaded once the call is
// complete.
#pragma once

#include <gpublas/level1.hpp>
#include <gpublas/level2.hpp>

#include "arguments.hpp"
#include "device.hpp"
#include "device_session.hpp"

namespace gpublas::compat {

// An `unused` operand is never dereferenced, and may be null.
enum class operand_access { unused, read, write, read_write };

constexpr operand_access read_if(bool is_used) {
  return is_used ? operand_access::read : operand_access::unused;
}
template <class T>
operand_access get_output_access(T beta) {
  return beta == T{0} ? operand_access::write : operand_access::read_write;
}

class operand_stager {
 public:
  explicit operand_stager(offload_device& device) : q(device.q), device_(device) {}

  template <class T>
  vector_view<T> stage_vector(const T* x, index_t n, index_t incx,
                              operand_access access = operand_access::read) {
    const index_t stored_count = incx == 0 ? std::min<index_t>(n, 1) : n, stride = std::abs(incx);
    const block source = stride <= 1 ? block{to_byte_pointer(x), stored_count, 1, stored_count, sizeof(T)}
                                     : block{to_byte_pointer(x), 1, n, stride, sizeof(T)};
    return gpublas::vector<T>(stage_block(source, access), n, incx < 0 ? -1 : incx > 0 ? 1 : 0);
  }

  template <class T>
  scalar_view<T> stage_scalar(const T* x, operand_access access) {
    return gpublas::scalar<T>(stage_vector(x, 1, 1, access).buffer);
  }

  // A column-major array. Its leading dimension on the device is `size.rows`.
  template <class T>
  cl_mem stage_array(const T* a, shape size, index_t ld, operand_access access,
                     triangle written = triangle::both) {
    return stage_block({to_byte_pointer(a), size.rows, size.cols, ld, sizeof(T), written}, access);
  }

  template <class T>
  matrix_view<T> stage_dense_matrix(const T* a, blas_layout layout, shape size, index_t ld,
                                    operand_access access) {
    const shape array = size.to_column_major(layout);
    return make_dense_view<T>(layout, stage_array(a, array, ld, access), size, array.rows);
  }

  template <class T>
  matrix_view<T> stage_square_matrix(const T* a, const square_descriptor& matrix, index_t ld,
                                     operand_access access = operand_access::read) {
    if (matrix.storage == storage::packed)
      return matrix.make_view<T>(stage_array(a, {matrix.n * (matrix.n + 1) / 2, 1}, 0, access), 0);
    const triangle column_major_uplo =
        (matrix.uplo == blas_uplo::upper) == (matrix.layout == blas_layout::column_major) ? upper : lower;
    return matrix.make_view<T>(
        stage_array(a, {matrix.get_min_ld(), matrix.n}, ld, access,
                    matrix.storage == storage::dense ? column_major_uplo : triangle::both),
        matrix.get_min_ld());
  }

  // Every output is downloaded before any is committed, so a failure modifies nothing.
  void write_back_outputs() {
    if (outputs_.empty()) return;
    std::vector<std::vector<std::byte>> copies;
    for (const auto& [destination, buffer] : outputs_) {
      const index_t bytes = destination.get_device_bytes();
      q.command_queue().enqueue_read_buffer(bc::buffer(buffer), 0, bytes, copies.emplace_back(bytes).data());
    }
    for (size_t i = 0; i < copies.size(); ++i) device_.commit_block(outputs_[i].first, copies[i].data());
  }

  const queue& q;

 private:
  cl_mem stage_block(const block& source, operand_access access) {
    using enum operand_access;
    cl_mem buffer = buffers_.emplace_back(device_.acquire_buffer(source.get_device_bytes()))->get();
    if (access == read || access == read_write) device_.upload_blocks({{source, buffer}});
    if (access == write || access == read_write) outputs_.emplace_back(source, buffer);
    return buffer;
  }

  offload_device& device_;
  std::vector<std::shared_ptr<const bc::buffer>> buffers_;
  std::vector<std::pair<block, cl_mem>> outputs_;
};

// Runs body(operand_stager&) on the device, and returns whether it did. It always does unless `has_host`.
template <class T, class Body>
bool run_staged(const char* routine_name, bool has_host, Body&& body) {
  return try_on_device(routine_name, blas_type_v<T>, has_host, [&](offload_device& device) {
    operand_stager stager(device);
    body(stager);
    stager.write_back_outputs();
  });
}
template <class T, class Body>
bool run_staged(const call_context& context, Body&& body) {
  return run_staged<T>(context.name, context.host != nullptr, body);
}

// The same for a body that returns the routine's result.
template <class T, class Body>
auto compute_staged(const call_context& context, Body&& body) {
  std::optional<decltype(body(std::declval<operand_stager&>()))> result;
  run_staged<T>(context, [&](operand_stager& stager) { result = body(stager); });
  return result;
}

}  // namespace gpublas::compat
