#include "host_staging.hpp"

#include <mutex>

#include "../../compat/blas/settings.hpp"
#include "../../compat/blas/stream.hpp"
#include "errors.hpp"

namespace gpublas::python {
namespace {

namespace bc = boost::compute;

// Below this size in any dimension, the tiles of a product are too thin for efficient transfers.
constexpr int64_t min_streamed_dimension = 128;

// Guards the cached device and all use of an offload_device.
std::mutex device_mutex;

template <class Function>
auto run_exclusively(Function function) {
  const std::lock_guard lock(device_mutex);
  try {
    return function();
  } catch (const error& failure) {
    throw call_error(error_kind::runtime, failure.what());
  } catch (const bc::opencl_error& failure) {
    const bool is_out_of_memory = failure.error_code() == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                                  failure.error_code() == CL_INVALID_BUFFER_SIZE;
    throw call_error(is_out_of_memory ? error_kind::memory : error_kind::runtime,
                     "gpublas: cannot hold the operands on the device: ", failure.what());
  }
}

std::byte* get_host_address(const array& x) { return static_cast<std::byte*>(x.base) + x.offset; }

// The bytes that an array with no negative stride spans.
int64_t count_spanned_bytes(const extents& shape, const extents& strides, gpublas_type type) {
  int64_t bytes = get_element_bytes(type);
  for (size_t axis = 0; axis < shape.size(); ++axis) bytes += (shape[axis] - 1) * strides[axis];
  return count_elements(shape) == 0 ? 0 : bytes;
}

// The memory of a host array in staged order, as equal blocks of one-byte elements.
class block_sequence {
 public:
  explicit block_sequence(const array& x) {
    extents shape{get_element_bytes(x.type)}, strides{1};
    for (const int64_t axis : sort_axes_by_stride(x)) {
      if (x.strides[axis] == 0) continue;
      if (x.strides[axis] == shape.back() * strides.back()) {
        shape.back() *= x.shape[axis];
      } else {
        shape.push_back(x.shape[axis]);
        strides.push_back(x.strides[axis]);
      }
    }
    const size_t rank = std::max<size_t>(shape.size(), 2);
    shape.resize(rank, 1);
    strides.resize(rank, 0);
    first_ = {get_host_address(x), shape[0], shape[1], strides[1]};
    outer_shape_.assign(shape.begin() + 2, shape.end());
    outer_strides_.assign(strides.begin() + 2, strides.end());
  }

  int64_t get_block_count() const { return count_elements(outer_shape_); }
  int64_t get_block_bytes() const { return first_.get_device_bytes(); }
  compat::block get_block(int64_t index) const {
    compat::block result = first_;
    for (size_t axis = 0; axis < outer_shape_.size(); index /= outer_shape_[axis++])
      result.data += index % outer_shape_[axis] * outer_strides_[axis];
    return result;
  }

 private:
  compat::block first_;
  extents outer_shape_, outer_strides_;
};

compat::block make_contiguous_block(std::vector<std::byte>& bytes) {
  return {bytes.data(), std::ssize(bytes), 1, std::ssize(bytes)};
}

std::optional<compat::blas_type> find_blas_type(gpublas_type type) {
  switch (type) {
    case GPUBLAS_FLOAT: return compat::blas_type::s;
    case GPUBLAS_DOUBLE: return compat::blas_type::d;
    case GPUBLAS_COMPLEX_FLOAT: return compat::blas_type::c;
    case GPUBLAS_COMPLEX_DOUBLE: return compat::blas_type::z;
    default: return {};
  }
}

// The last two axes of `x` as an operand of the column-major BLAS.
std::optional<compat::host_matrix> find_host_matrix(const array& x) {
  using enum compat::blas_op;
  if (const auto ld = find_column_major_ld(x); ld && !x.is_conjugated)
    return compat::host_matrix{get_host_address(x), *ld, none};
  if (const auto ld = find_row_major_ld(x))
    return compat::host_matrix{get_host_address(x), *ld, x.is_conjugated ? adjoint : transpose};
  return {};
}

// The problem of the first entry of a batch.
std::optional<compat::level3_problem> find_gemm_problem(array a, array b, array c) {
  if (!find_column_major_ld(c)) {
    std::swap(a, b);
    for (array* operand : {&a, &b, &c}) operand->swap_axes(-2, -1);
  }
  const auto type = find_blas_type(c.type);
  const auto a_matrix = find_host_matrix(a), b_matrix = find_host_matrix(b), c_matrix = find_host_matrix(c);
  if (!type || !a_matrix || !b_matrix || !c_matrix || c_matrix->op != compat::blas_op::none) return {};
  return compat::level3_problem{.routine = compat::routine::gemm,
                                .type = *type,
                                .m = c.get_extent(-2),
                                .n = c.get_extent(-1),
                                .k = a.get_extent(-1),
                                .a = *a_matrix,
                                .b = *b_matrix,
                                .c = *c_matrix,
                                .alpha = 1};
}

array get_batch_entry(array x, int64_t index) {
  while (x.get_rank() > 2) {
    const int64_t extent = x.get_extent(-3);
    x.select_index(-3, index % extent);
    index /= extent;
  }
  return x;
}

}  // namespace

extents get_staged_strides(const array& host_array) {
  extents strides(host_array.shape.size(), 0);
  int64_t stride = get_element_bytes(host_array.type);
  for (const int64_t axis : sort_axes_by_stride(host_array))
    if (host_array.strides[axis] != 0) strides[axis] = std::exchange(stride, stride * host_array.shape[axis]);
  return strides;
}

struct host_staging::shared_device {
  explicit shared_device(const bc::device& selected) : offload(selected, choose_memory_limit(selected)) {
    gpublas_queue* wrapped = nullptr;
    check_status(gpublas_wrap_opencl_queue(offload.q.command_queue(), &wrapped));
    queue.reset(wrapped, gpublas_release_queue);
  }

  static index_t choose_memory_limit(const bc::device& selected) {
    const index_t limit = compat::get_memory_limit();
    return limit != 0 ? limit : static_cast<index_t>(selected.global_memory_size() / 4);
  }

  // It is never destroyed, as drivers may be finalized earlier.
  static std::shared_ptr<shared_device>& get_cached() {
    static auto& cached = *new std::shared_ptr<shared_device>;
    return cached;
  }

  compat::offload_device offload;
  std::shared_ptr<gpublas_queue> queue;
};

host_staging::host_staging()
    : device_(run_exclusively([] {
        std::shared_ptr<shared_device>& cached = shared_device::get_cached();
        if (!cached) cached = std::make_shared<shared_device>(compat::select_process_device());
        return cached;
      })) {}

host_staging::~host_staging() {
  if (buffers_.empty()) return;
  gpublas_finish(get_queue());
  const std::lock_guard lock(device_mutex);
  buffers_.clear();
}

const gpublas_queue* host_staging::get_queue() const { return device_->queue.get(); }

void host_staging::allocate_buffer(array& x) {
  run_exclusively([&] {
    const auto buffer = device_->offload.acquire_buffer(count_spanned_bytes(x.shape, x.strides, x.type));
    buffers_.push_back(buffer);
    x.base = buffer->get();
  });
  x.space = memory_space::opencl;
  x.offset = 0;
}

void host_staging::upload_array(const array& host_array, const array& staged) {
  if (host_array.is_empty()) return;
  const block_sequence blocks(host_array);
  compat::block source = blocks.get_block(0);
  std::vector<std::byte> packed;
  if (const int64_t bytes = blocks.get_block_bytes(); blocks.get_block_count() > 1) {
    packed.resize(blocks.get_block_count() * bytes);
    for (int64_t i = 0; i < blocks.get_block_count(); ++i)
      blocks.get_block(i).gather_elements(0, bytes, &packed[i * bytes]);
    source = make_contiguous_block(packed);
  }
  run_exclusively([&] { device_->offload.upload_blocks({{source, static_cast<cl_mem>(staged.base)}}); });
}

void host_staging::download_array(const array& staged, const array& host_array) {
  if (host_array.is_empty()) return;
  const block_sequence blocks(host_array);
  const int64_t bytes = blocks.get_block_bytes();
  const bool is_packed = blocks.get_block_count() > 1;
  std::vector<std::byte> packed(is_packed ? blocks.get_block_count() * bytes : 0);
  const compat::block destination = is_packed ? make_contiguous_block(packed) : blocks.get_block(0);
  check_status(gpublas_finish(get_queue()));
  run_exclusively(
      [&] { device_->offload.download_blocks({{destination, static_cast<cl_mem>(staged.base)}}); });
  for (int64_t i = 0; is_packed && i < blocks.get_block_count(); ++i)
    blocks.get_block(i).scatter_elements(0, bytes, &packed[i * bytes]);
}

bool host_staging::try_streaming_product(const array& a, const array& b, const array& c) {
  if (a.is_empty() || b.is_empty() || may_overlap(a, c) || may_overlap(b, c) || !find_gemm_problem(a, b, c))
    return false;
  compat::offload_device& offload = device_->offload;
  const auto count_staged_bytes = [](const array& x) {
    return count_spanned_bytes(x.shape, get_staged_strides(x), x.type);
  };
  const int64_t entry_count = count_elements(c.get_batch_shape(2));
  const bool is_thin =
      std::min({c.get_extent(-2), c.get_extent(-1), a.get_extent(-1)}) < min_streamed_dimension;
  const index_t byte_counts[] = {count_staged_bytes(a), count_staged_bytes(b), count_staged_bytes(c)};
  if ((is_thin || entry_count > 1) && offload.can_hold_buffers(byte_counts)) return false;
  for (int64_t entry = 0; entry < entry_count; ++entry) {
    const auto entry_problem =
        find_gemm_problem(get_batch_entry(a, entry), get_batch_entry(b, entry), get_batch_entry(c, entry));
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): all entries have the first one's layout
    const compat::level3_problem& problem = *entry_problem;
    run_exclusively([&] {
      index_t completed_tile_count = 0;
      try {
        compat::stream_tiles(offload, {problem, compat::choose_tile_size(problem, offload)},
                             completed_tile_count);
      } catch (...) {
        offload.drain_queues();
        throw;
      }
    });
  }
  return true;
}

void host_staging::release_device() {
  run_exclusively([] { shared_device::get_cached().reset(); });
}

}  // namespace gpublas::python
