#include "session.hpp"

#include <gpublas/c/routines.h>

namespace gpublas::python {
namespace {

std::string get_type_name(nb::handle object) { return nb::inst_name(object).c_str(); }

std::string get_location_name(const array& x) {
  return x.space == memory_space::host ? "the CPU" : "CUDA device " + std::to_string(x.device_index);
}

bool have_same_layout(const array& first, const array& second) {
  for (int axis = 0; axis < first.get_rank(); ++axis)
    if (first.shape[axis] > 1 && first.strides[axis] != second.strides[axis]) return false;
  return first.offset == second.offset && first.is_conjugated == second.is_conjugated;
}

}  // namespace

session::session(std::string_view routine, std::span<const operand> operands) : routine_(routine) {
  check_not_forked();
  const operand& first = operands.front();
  for (const operand& source : operands) {
    const library* const owner = library::find(source.object);
    if (owner == nullptr)
      reject(error_kind::type, source.name,
             " must be a NumPy, PyOpenCL, PyTorch or CuPy array, and has the type ",
             get_type_name(source.object));
    if (library_ != nullptr && owner != library_)
      reject(error_kind::type, source.name, " has the type ", get_type_name(source.object), " and ",
             first.name, " has the type ", get_type_name(first.object),
             "; all arrays must come from one library");
    library_ = owner;
    import_operand(source);
    const array &added = arrays_.back().view, &expected = arrays_.front().view;
    if (added.space != expected.space || added.device_index != expected.device_index)
      reject(error_kind::value, source.name, " is on ", get_location_name(added), " and ", first.name,
             " is on ", get_location_name(expected));
    if (source.is_output && added.type != foreign_type && may_overlap_itself(added))
      reject(error_kind::value, source.name,
             " is written, so its elements must not overlap, but its shape is ", format_shape(added.shape),
             " and its strides in bytes are ", format_shape(added.strides));
    if (arrays_[prototype_index_].command_queue == nullptr && arrays_.back().command_queue != nullptr)
      prototype_index_ = arrays_.size() - 1;
  }
  space_ = arrays_.front().view.space;
  if (space_ != memory_space::opencl) return;
  _cl_command_queue* const command_queue = arrays_[prototype_index_].command_queue;
  if (command_queue == nullptr)
    reject(error_kind::value, "neither ", first.name, " nor another operand has a queue; use with_queue()");
  for (size_t i = 0; i < operands.size(); ++i)
    if (!is_in_context(arrays_[i], command_queue))
      reject(error_kind::value, operands[i].name, " belongs to another context than the queue of ",
             operands[prototype_index_].name);
}

session::~session() {
  try {
    close();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the call has already failed with another exception
  }
}

void session::import_operand(const operand& source) {
  try {
    add_array(library_->prepare(source.object, source.is_output));
  } catch (const call_error& failure) {
    reject(failure.kind, "cannot use ", source.name, ": ", failure.what());
  } catch (const nb::python_error& failure) {
    const bool is_value_error = failure.matches(PyExc_ValueError);
    if (!is_value_error && !failure.matches(PyExc_TypeError) && !failure.matches(PyExc_BufferError) &&
        !failure.matches(PyExc_RuntimeError))
      throw;
    reject(is_value_error ? error_kind::value : error_kind::type, "cannot use ", source.name, ": ",
           to_text(failure.value()));
  }
}

library_array& session::add_array(nb::object object) {
  return arrays_.emplace_back(library_->describe(std::move(object)));
}

host_staging& session::get_staging() {
  const gil_release unlocked;
  return staging_ ? *staging_ : staging_.emplace();
}

const gpublas_queue* session::get_queue() {
  if (is_staged()) return get_staging().get_queue();
  const library_array& prototype = arrays_[prototype_index_];
  if (space_ == memory_space::cuda) {
    const int device_index = prototype.view.device_index;
    if (!cuda_queue_) cuda_queue_ = get_cuda_queue(device_index, library_->get_current_stream(device_index));
    return cuda_queue_.get();
  }
  opencl_order& order = order_ ? *order_ : order_.emplace(prototype.command_queue);
  while (ordered_array_count_ < arrays_.size()) order.wait_for_array(arrays_[ordered_array_count_++]);
  return order.get_queue();
}

array session::convert_operand(size_t index, gpublas_type type) {
  if (arrays_[index].view.type == type) return arrays_[index].view;
  return add_array(get_adapter().attr("convert")(arrays_[index].object, int{type}, get_prototype())).view;
}

library_array session::allocate_result(const extents& shape, gpublas_type type) {
  library_array& result = add_array(library_->allocate(get_prototype(), to_tuple(shape), int{type}));
  result.is_new = true;
  return result;
}

array session::allocate_staged_array(array layout) {
  host_staging& staging = get_staging();
  const gil_release unlocked;
  staging.allocate_buffer(layout);
  return layout;
}

array session::allocate_array(const extents& shape, gpublas_type type, bool is_column_major) {
  array result;
  result.type = type;
  result.shape = shape;
  result.set_row_major_strides();
  if (is_column_major) result.swap_axes(-2, -1);
  result.set_row_major_strides();
  result = is_staged() ? allocate_staged_array(result) : allocate_result(result.shape, type).view;
  if (is_column_major) result.swap_axes(-2, -1);
  return result;
}

array session::load_array(const array& x) {
  if (x.space != memory_space::host) return x;
  array staged = x;
  staged.strides = get_staged_strides(x);
  staged = allocate_staged_array(staged);
  host_staging& staging = get_staging();
  const gil_release unlocked;
  staging.upload_array(x, staged);
  return staged;
}

array session::load_matrix(const array& x, bool requires_column_major) {
  array source = load_array(x);
  if (requires_column_major ? find_column_major_ld(source).has_value() : has_matrix_layout(source))
    return source;
  // A broadcast entry is copied once.
  const extents batch_shape = source.get_batch_shape(2);
  for (size_t axis = 0; axis < batch_shape.size(); ++axis)
    if (source.strides[axis] == 0) source.shape[axis] = 1;
  array copy = allocate_array(source.shape, source.type, requires_column_major);
  copy_on_device(source, copy);
  copy.broadcast_batch(batch_shape, 2);
  return copy;
}

void session::copy_on_device(array source, array destination) {
  source.is_conjugated = source.is_conjugated != std::exchange(destination.is_conjugated, false);
  std::vector<int64_t> source_offsets, destination_offsets;
  if (source.type != GPUBLAS_INDEX && source.get_rank() >= 2 && has_matrix_layout(source) &&
      has_matrix_layout(destination))
    return run_step([&](const gpublas_queue* queue, gpublas_event** done) {
      return gpublas_convert(queue, make_matrix(source, source_offsets),
                             make_matrix(destination, destination_offsets), done);
    });
  // gpublas_copy takes no indices, but it does no arithmetic, so any type of their size moves them.
  if (source.type == GPUBLAS_INDEX) source.type = destination.type = GPUBLAS_COMPLEX_FLOAT;
  // The vectors run along the destination's densest axis, so the entries of its batch are disjoint ranges.
  for (array* x : {&source, &destination})
    if (x->get_rank() == 0) x->insert_axis(0);
  if (const extents axes = sort_axes_by_stride(destination); !axes.empty())
    for (array* x : {&source, &destination}) x->swap_axes(static_cast<int>(axes[0]), -1);
  run_step([&](const gpublas_queue* queue, gpublas_event** done) {
    return gpublas_copy(queue, make_vector(source, source_offsets),
                        make_vector(destination, destination_offsets), done);
  });
}

void session::copy_array(array source, array destination) {
  if (destination.is_empty() || source == destination) return;
  if (destination.space != memory_space::host)
    return copy_on_device(std::move(source), std::move(destination));
  array staged = destination;
  staged.strides = get_staged_strides(destination);
  staged.offset = 0;
  if (!have_same_layout(source, staged)) {
    staged = allocate_staged_array(staged);
    copy_on_device(std::exchange(source, staged), staged);
  }
  host_staging& staging = get_staging();
  const gil_release unlocked;
  staging.download_array(source, destination);
}

nb::object session::export_array(const array& x) {
  const auto found =
      std::ranges::find_if(arrays_, [&](const library_array& y) { return y.is_new && y.view == x; });
  const library_array result = found != arrays_.end() ? *found : allocate_result(x.shape, x.type);
  copy_array(x, result.view);
  mark_written(result.object);
  return result.object;
}

void session::mark_written(nb::handle object) {
  library_->mark_written(object, order_ ? reinterpret_cast<std::uintptr_t>(order_->get_last_event()) : 0);
}

void session::close() {
  if (staging_) {
    const gil_release unlocked;
    staging_.reset();
  }
  if (order_ && order_->needs_retention() && order_->get_last_event() != nullptr) {
    nb::list objects;
    for (const library_array& x : arrays_) objects.append(x.object);
    get_adapter().attr("retain_arrays")(objects, reinterpret_cast<std::uintptr_t>(order_->get_last_event()));
  }
  order_.reset();
  arrays_.clear();
}

}  // namespace gpublas::python
