// Converts the Python arguments of a routine to those of the C API, and stores its outputs.
#pragma once

#include <gpublas/c/routines.h>

#include <variant>

#include "session.hpp"

namespace gpublas::python {

enum class parameter_kind { integer, window, coefficient, scalar, vector, matrix };

// The type of a scalar output that is None, and so is returned. The first two derive from the first array's.
enum class result_rule { none, accumulator, real_accumulator, index, float32, float64 };

struct parameter {
  std::string name;
  parameter_kind kind;
  bool is_output, is_optional;
};

struct routine_signature {
  std::string name;
  std::vector<parameter> parameters;
  result_rule result;
};

// `fields` is the tuple of a Window in gpublas/blas.py.
gpublas_window make_window(nb::handle fields);

class argument_list {
 public:
  // `outer` is null, or the session of a gpublas.linalg function, whose arrays are then the arguments.
  argument_list(const routine_signature& signature, session* outer, const nb::args& objects);

  session& get_session() { return *session_; }

  template <class T>
  T get_argument(size_t index) const {
    const auto& value = arguments_[index].value;
    if constexpr (std::is_same_v<T, const gpublas_vector*>) {
      return std::get_if<gpublas_vector>(&value);
    } else if constexpr (std::is_same_v<T, float>) {
      return static_cast<float>(std::get<gpublas_coefficient>(value).real);
    } else if constexpr (std::is_class_v<T>) {
      return std::get<T>(value);
    } else {
      return static_cast<T>(std::get<int64_t>(value));
    }
  }

  // Call it after the routine. It returns the routine's result on the host, or None.
  nb::object store_outputs();

 private:
  struct argument {
    nb::handle object, structure;  // `structure` is a View of gpublas/_views.py around `object`, or null
    bool is_array = false;
    array original, on_device;
    std::vector<int64_t> batch_offsets;
    std::variant<int64_t, gpublas_window, gpublas_coefficient, gpublas_memory, gpublas_vector, gpublas_matrix>
        value;
  };

  void classify_argument(const parameter& declared, nb::handle object, argument& result) const;
  void read_arrays();
  extents get_batch_shape() const;
  void convert_array(const parameter& declared, const extents& batch_shape, argument& result);
  void convert_value(const parameter& declared, argument& result);
  gpublas_type get_result_type() const;

  const routine_signature& signature_;
  std::optional<session> own_session_;
  session* session_;
  std::vector<argument> arguments_;
  gpublas_type first_array_type_ = foreign_type, host_result_type_ = foreign_type;
  alignas(16) std::byte host_result_bytes_[16]{};
};

}  // namespace gpublas::python
