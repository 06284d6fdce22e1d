#include "library.hpp"

#include <unordered_map>

#include "errors.hpp"

namespace gpublas::python {
namespace {

const void* get_capsule_pointer(nb::handle capsule, const char* name) {
  const void* pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return pointer;
}

array read_tensor(const dlpack::tensor& tensor) {
  if (tensor.rank > max_rank) throw call_error(error_kind::value, "it has more than ", max_rank, " axes");
  std::optional<array> result = dlpack::make_array(tensor);
  if (!result)
    throw call_error(error_kind::type, "its DLPack device type is ", tensor.device_type,
                     ", which is neither the CPU nor CUDA");
  return std::move(*result);
}

// The fields are those of Description in gpublas/_libraries.py.
void read_description(const nb::tuple& fields, library_array& result) {
  array& view = result.view;
  view.type = static_cast<gpublas_type>(nb::cast<int>(fields[0]));
  view.base = to_pointer<void>(fields[1]);
  view.shape = to_extents(fields[2]);
  view.strides = to_extents(fields[3]);
  if (fields.size() == 4) return;
  view.space = memory_space::opencl;
  view.offset = nb::cast<int64_t>(fields[4]);
  result.command_queue = to_pointer<_cl_command_queue>(fields[5]);
  result.events = fields[6];
}

}  // namespace

nb::tuple to_tuple(const extents& values) {
  auto tuple = nb::steal<nb::tuple>(PyTuple_New(std::ssize(values)));
  if (!tuple) throw nb::python_error();
  for (size_t i = 0; i < values.size(); ++i)
    PyTuple_SET_ITEM(tuple.ptr(), i, nb::cast(values[i]).release().ptr());
  return tuple;
}

extents to_extents(nb::handle tuple) {
  extents values;
  for (const nb::handle value : nb::cast<nb::tuple>(tuple)) values.push_back(nb::cast<int64_t>(value));
  return values;
}

library::library(nb::handle python_adapter)
    : adapter(nb::borrow(python_adapter)),
      prepare(adapter.attr("prepare")),
      allocate(adapter.attr("allocate")),
      mark_written(adapter.attr("mark_written")),
      describe_(adapter.attr("describe")),
      is_conjugated_(adapter.attr("is_conjugated")),
      get_stream_(adapter.attr("get_stream")) {
  const nb::object capsule = adapter.attr("exchange_api");
  constexpr const char* capsule_name = "dlpack_exchange_api";
  if (PyCapsule_IsValid(capsule.ptr(), capsule_name) == 0) return;
  const auto* api = static_cast<const dlpack::exchange_api*>(get_capsule_pointer(capsule, capsule_name));
  if (api->major_version == 1 && api->describe_tensor != nullptr) exchange_api_ = api;
}

const library* library::find(nb::handle object) {
  // The keys are array types and adapters, each with a reference that is never released.
  static auto& libraries = *new std::unordered_map<PyObject*, const library*>;
  const nb::handle type = object.type();
  if (const auto found = libraries.find(type.ptr()); found != libraries.end()) return found->second;
  const nb::object adapter = nb::module_::import_("gpublas._libraries").attr("find_library")(type);
  if (adapter.is_none()) return nullptr;
  if (!libraries.contains(adapter.ptr())) {
    const auto* added = new library(adapter);
    libraries.emplace(adapter.ptr(), added);
  }
  const library* result = libraries.at(adapter.ptr());
  libraries.emplace(type.inc_ref().ptr(), result);
  return result;
}

library_array library::describe(nb::object object) const {
  library_array result{std::move(object), {}};
  if (exchange_api_ != nullptr) {
    dlpack::tensor tensor{};
    if (exchange_api_->describe_tensor(result.object.ptr(), &tensor) != 0) throw nb::python_error();
    result.view = read_tensor(tensor);
  } else if (const nb::object description = describe_(result.object);
             nb::isinstance<nb::tuple>(description)) {
    read_description(nb::borrow<nb::tuple>(description), result);
  } else {
    result.view =
        read_tensor(*static_cast<const dlpack::tensor*>(get_capsule_pointer(description, "dltensor")));
  }
  array& view = result.view;
  view.is_conjugated = is_complex(view.type) && nb::cast<bool>(is_conjugated_(result.object));
  if (view.base == nullptr && !view.is_empty()) throw call_error(error_kind::type, "it has no memory");
  const int64_t element_bytes = get_element_bytes(view.type);
  bool is_aligned = view.offset % element_bytes == 0;
  for (int axis = 0; axis < view.get_rank(); ++axis)
    is_aligned &= view.shape[axis] <= 1 || view.strides[axis] % element_bytes == 0;
  if (!is_aligned && view.space != memory_space::host)
    throw call_error(error_kind::value, "its offset and strides must be multiples of its element size, ",
                     element_bytes);
  return result;
}

CUstream_st* library::get_current_stream(int device_index) const {
  if (exchange_api_ == nullptr) return to_pointer<CUstream_st>(get_stream_(device_index));
  void* stream = nullptr;
  if (exchange_api_->get_current_stream(dlpack::cuda_device_type, device_index, &stream) != 0)
    throw nb::python_error();
  return static_cast<CUstream_st*>(stream);
}

}  // namespace gpublas::python
