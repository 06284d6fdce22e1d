// Decodes and validates the arguments of a Fortran or CBLAS call, for the routine's adapter.
//
// An adapter takes a call_context, and then CBLAS's arguments by value. Their types specify their validation.
// It returns false or an empty optional to forward the call to the host's symbol of the same name.
#pragma once

#include <climits>
#include <optional>

#include "../flags.hpp"
#include "../signature.hpp"
#include "dispatch.hpp"
#include "error_handlers.hpp"
#include "settings.hpp"

namespace gpublas::compat {

// An argument whose validity depends on other arguments.
template <class Value>
struct positional {
  Value value;
  int position;

  operator Value() const { return value; }
};
using leading_dimension = positional<index_t>;

struct extent {  // not negative
  index_t value;
  operator index_t() const { return value; }
};
struct increment {  // not 0
  index_t value;
  operator index_t() const { return value; }
};

// A scalar that is read only if the call needs it.
template <class T>
struct lazy_scalar {
  const void* address;

  T load_value() const {
    T value;
    std::memcpy(static_cast<void*>(&value), address, sizeof value);
    return value;
  }
};

// Loads a size, a leading dimension or an increment.
inline index_t load_integer(const void* address, symbol_naming naming) {
  return has_ilp64_suffix(naming) ? lazy_scalar<int64_t>{address}.load_value()
                                  : lazy_scalar<int32_t>{address}.load_value();
}

// The operations of omatcopy, which add conjugation without transposition.
enum class copy_op { none = 111, transpose, adjoint, conjugate };
constexpr bool is_valid(copy_op x) { return x >= copy_op::none && x <= copy_op::conjugate; }

// A layout that the Fortran interface passes too. A plain blas_layout is a parameter of CBLAS only.
enum class explicit_layout { row_major = 101, column_major };
constexpr bool is_valid(explicit_layout x) { return is_valid(static_cast<blas_layout>(x)); }

class call_context {
 public:
  call_context(const exported_symbol& symbol, const host_binding* host_function, const call_frame& frame)
      : name(symbol.standard_name),
        host(host_function),
        caller{frame.return_address, symbol.naming},
        cursor(frame),
        frame_(frame) {}

  void require_argument(bool is_valid, int position) {
    if (!is_valid) first_invalid_position_ = std::min(first_invalid_position_, position);
  }
  void require_min_ld(leading_dimension ld, index_t min_ld) {
    require_argument(ld >= std::max<index_t>(min_ld, 1), ld.position);
  }

  bool has_invalid_argument() const { return first_invalid_position_ != INT_MAX; }
  int get_first_invalid_position() const { return first_invalid_position_; }
  // Reports the first invalid argument, and returns whether there is one.
  bool reject_if_invalid() const {
    if (has_invalid_argument()) report_invalid_argument(name, first_invalid_position_);
    return has_invalid_argument();
  }

  // Calls `host` with the caller's arguments, including the hidden lengths of up to four Fortran flags.
  void replay_on_host() const { frame_.replay_call(host->address, cursor.get_stack_word_count() + 4); }
  // The same, and the calls that `host` makes in turn stay on the host.
  void forward_to_host() const {
    const host_call_scope scope;
    replay_on_host();
  }

  const char* const name;          // the symbol's standard name
  const host_binding* const host;  // null if no other library defines the symbol
  const call_site caller;
  argument_cursor cursor;

 private:
  const call_frame& frame_;
  int first_invalid_position_ = INT_MAX;
};

enum class blas_interface { fortran, cblas };

// The Fortran letters of a flag type, in the order of its values.
constexpr std::pair<std::string_view, int> get_flag_letters(blas_op) { return {"NTC", 111}; }
constexpr std::pair<std::string_view, int> get_flag_letters(copy_op) { return {"NTCR", 111}; }
constexpr std::pair<std::string_view, int> get_flag_letters(blas_uplo) { return {"UL", 121}; }
constexpr std::pair<std::string_view, int> get_flag_letters(blas_diag) { return {"NU", 131}; }
constexpr std::pair<std::string_view, int> get_flag_letters(blas_side) { return {"LR", 141}; }
constexpr std::pair<std::string_view, int> get_flag_letters(explicit_layout) { return {"RC", 101}; }

template <blas_interface Interface>
class argument_decoder {
 public:
  explicit argument_decoder(call_context& context) : context_(context) {}

  template <class T>
  T decode_argument() {
    if constexpr (std::is_same_v<T, blas_layout> && is_fortran) {
      return blas_layout::column_major;
    } else {
      ++position_;
      return read_value(std::type_identity<T>());
    }
  }

 private:
  static constexpr bool is_fortran = Interface == blas_interface::fortran;

  template <class T>
  T read_value(std::type_identity<T>) {
    if constexpr (std::is_pointer_v<T>) {
      return lazy_scalar<T>{context_.cursor.advance<T>()}.load_value();
    } else if constexpr (std::is_enum_v<T>) {
      const auto flag = static_cast<T>(read_flag_value<T>());
      context_.require_argument(is_valid(flag), position_);
      return flag;
    } else if constexpr (std::is_same_v<T, extent> || std::is_same_v<T, increment>) {
      const index_t value = read_value(std::type_identity<index_t>());
      context_.require_argument(std::is_same_v<T, extent> ? value >= 0 : value != 0, position_);
      return {value};
    } else if constexpr (std::is_same_v<T, index_t>) {
      return load_integer(read_value(std::type_identity<lazy_scalar<T>>()).address, context_.caller.naming);
    } else {
      return read_value(std::type_identity<lazy_scalar<T>>()).load_value();
    }
  }

  template <class Value>
  positional<Value> read_value(std::type_identity<positional<Value>>) {
    return {read_value(std::type_identity<Value>()), position_};
  }

  // CBLAS passes complex scalars by address, and Fortran all scalars.
  template <class T>
  lazy_scalar<T> read_value(std::type_identity<lazy_scalar<T>>) {
    if constexpr (is_fortran || !std::is_arithmetic_v<T>) {
      return {read_value(std::type_identity<const void*>())};
    } else {
      return {context_.cursor.advance<T>()};
    }
  }

  // An unknown letter gives 0, which no flag has.
  template <class Flag>
  int read_flag_value() {
    if constexpr (is_fortran) {
      constexpr auto letters =
          get_flag_letters(Flag{});  // NOLINT(bugprone-invalid-enum-default-initialization)
      const char letter = static_cast<char>(read_value(std::type_identity<char>()) & ~0x20);
      for (int i = 0; i < std::ssize(letters.first); ++i)
        if (letters.first[i] == letter) return letters.second + i;
      return 0;
    } else {
      return read_value(std::type_identity<int>());
    }
  }

  call_context& context_;
  int position_ = 0;
};

// The largest `extent` argument of a call to an adapter. It decodes no other argument.
template <auto Adapter, blas_interface Interface>
index_t find_max_extent(const call_frame& frame, symbol_naming naming) {
  argument_cursor cursor(frame);
  index_t max_extent = 0;
  const auto visit_parameter = [&]<class T>(std::type_identity<T>) {
    if constexpr (std::is_same_v<T, extent>) {
      const void* address = cursor.advance<int>();
      if (Interface == blas_interface::fortran) address = lazy_scalar<const void*>{address}.load_value();
      max_extent = std::max(max_extent, load_integer(address, naming));
    } else if (Interface == blas_interface::cblas || !std::is_same_v<T, blas_layout>) {
      cursor.advance<int>();  // no floating-point value precedes an extent
    }
  };
  [&]<size_t... I>(std::index_sequence<I...>) {
    (visit_parameter(std::type_identity<parameter<Adapter, I + 1>>()), ...);
  }(std::make_index_sequence<arity<Adapter> - 1>());
  return max_extent;
}

// The exported_symbol::call_handler of an adapter.
template <auto Adapter, blas_interface Interface>
[[gnu::noinline]] function_address handle_call(const exported_symbol& symbol, const host_binding* host,
                                               call_frame& frame) {
  call_context context(symbol, host, frame);
  argument_decoder<Interface> decoder(context);
  const auto result = [&]<size_t... I>(std::index_sequence<I...>) {
    // Braces guarantee evaluation from left to right.
    return std::apply(
        Adapter,
        parameter_types<Adapter>{context, decoder.template decode_argument<parameter<Adapter, I + 1>>()...});
  }(std::make_index_sequence<arity<Adapter> - 1>());
  if (!result) return host->address;
  if constexpr (!std::is_same_v<decltype(result), const bool>) frame.set_result(*result);
  return gpublas_return;
}

// Forwards small calls before their arguments are decoded, which would add half to the time of an order-8
// gemm.
template <auto Adapter, blas_interface Interface>
function_address handle_compute_bound_call(const exported_symbol& symbol, const host_binding* host,
                                           call_frame& frame) {
  if (host != nullptr && get_offload_mode() == offload_mode::automatic &&
      find_max_extent<Adapter, Interface>(frame, symbol.naming) <= max_small_extent)
    return host->address;
  return handle_call<Adapter, Interface>(symbol, host, frame);
}

}  // namespace gpublas::compat
