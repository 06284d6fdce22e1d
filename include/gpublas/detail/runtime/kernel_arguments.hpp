// Coefficients and vectors as kernels take them: see kernels/common/coefficients.cl and vector_access.cl.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "../../scalar.hpp"
#include "command_list.hpp"

namespace gpublas::detail {

// OpenCL C aligns a long to 8 bytes, where the i386 ABI aligns a member to 4.
struct alignas(8) coefficient_args {
  std::array<std::uint64_t, 2> bits;
  std::int64_t table = -1, numerator = -1, denominator = -1;
  data_type type = {};
  std::int32_t conjugate = 0;
};

struct alignas(8) vector_args {
  std::int64_t offset = 0, step = 0, stride = 0, table = -1, conjugate = 0;
};

inline vector_args make_vector_args(command_list& commands, const untyped_view& x) {
  return {x.layout.offset, x.layout.rows > 1 ? x.layout.row_stride : 1,
          x.batch.count > 1 ? x.batch.stride : 0, commands.add_batch_offsets(x.batch),
          x.layout.conjugate ? 1 : 0};
}

// A host `value` as a scalar of the accumulator type of `type`.
inline coefficient_args make_constant_coefficient(data_type type, std::complex<double> value) {
  coefficient_args args{};
  if (is_double(type)) {
    std::memcpy(args.bits.data(), &value, sizeof value);
  } else {
    const float components[] = {convert_to_float(value.real()), convert_to_float(value.imag())};
    std::memcpy(args.bits.data(), components, sizeof components);
  }
  return args;
}

// Alpha and beta, for the launches of kernels whose parameters end in COEFFICIENT_PARAMETERS.
class coefficient_arguments {
 public:
  coefficient_arguments(command_list& commands, data_type type, const untyped_coefficient& alpha_value,
                        const untyped_coefficient& beta_value)
      : commands_(commands),
        alpha(encode(type, alpha_value, &buffers_[0])),
        beta(encode(type, beta_value, &buffers_[2])) {}

  // Add all batch offsets to the table first.
  template <class... Arguments>
  void add_launch(const compiled_kernel& kernel, index_t group_count, const Arguments&... arguments) const {
    commands_.add_launch(kernel, group_count, arguments..., commands_.get_table_buffer(), buffers_[0],
                         buffers_[1], buffers_[2], buffers_[3]);
  }

 private:
  coefficient_args encode(data_type type, const untyped_coefficient& coefficient, cl_mem* buffers) {
    coefficient_args args = make_constant_coefficient(type, coefficient.value);
    args.conjugate = coefficient.conjugate ? 1 : 0;
    for (size_t entry = 0; coefficient.per_entry && entry < coefficient.per_entry->size(); ++entry) {
      const coefficient_args constant = make_constant_coefficient(type, (*coefficient.per_entry)[entry]);
      const index_t index =
          commands_.append_to_table(constant.bits.data(), 1, to_size(get_accumulator_bytes(type)));
      if (entry == 0) args.table = index;
    }
    const auto bind_scalar = [&](const std::optional<untyped_scalar>& scalar, cl_mem& buffer) -> index_t {
      if (!scalar) return -1;
      buffer = scalar->buffer;
      args.type = scalar->type;
      return scalar->offset * get_element_bytes(scalar->type);
    };
    args.numerator = bind_scalar(coefficient.numerator, buffers[0]);
    args.denominator = bind_scalar(coefficient.denominator, buffers[1]);
    return args;
  }

  command_list& commands_;
  cl_mem buffers_[4] = {};  // the numerator and denominator of alpha, and then of beta

 public:
  const coefficient_args alpha, beta;
};

}  // namespace gpublas::detail
