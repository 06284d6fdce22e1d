// The machine-level entry of each exported function. It preserves the caller's registers and stack, so a call
// can be forwarded without knowledge of the host's calling convention.
#pragma once

#include <complex>
#include <cstdint>
#include <cstring>

#include "elf_object.hpp"

// EXPORT_STUB(name) defines the function `name`. It jumps through the first member of the object
// `name##_symbol`, with the address of that object in a scratch register.
#if defined(__x86_64__) && defined(__LP64__)
#define INTEGER_ARGUMENT_REGISTERS 6
#define STUB_INSTRUCTIONS(symbol) "endbr64; leaq " symbol "(%rip), %r11; jmp *(%r11)"
#elif defined(__aarch64__) && defined(__LP64__)
#define INTEGER_ARGUMENT_REGISTERS 8
#define STUB_INSTRUCTIONS(symbol) \
  "hint 34; adrp x17, " symbol "; add x17, x17, :lo12:" symbol "; ldr x16, [x17]; br x16"
#else
#error "The BLAS drop-in supports x86-64 and AArch64 only"
#endif
#define ASSEMBLY_FUNCTION(name, instructions)                                             \
  asm(".pushsection .text; .p2align 4; .globl " name "; .type " name ", %function; " name \
      ": .cfi_startproc\n" instructions "\n.cfi_endproc; .size " name ", . - " name "; .popsection");
#define EXPORT_STUB(name) ASSEMBLY_FUNCTION(#name, STUB_INSTRUCTIONS(#name "_symbol"))

namespace gpublas::compat {

// The caller's state on entry. The trampoline reloads the registers from it.
struct call_frame {
  static constexpr int integer_register_count = INTEGER_ARGUMENT_REGISTERS;

  uint64_t integer_registers[8];
  double float_registers[8];
  uint64_t special_register;  // rax, or AArch64's x8
  const uint64_t* stack_arguments;
  const void* return_address;

  // Stores the value that the caller receives from gpublas_return.
  template <class T>
  void set_result(T value) {
    if constexpr (std::is_integral_v<T>) {
      (integer_register_count == 6 ? special_register : integer_registers[0]) = value;
    } else {
      std::memcpy(float_registers, &value, sizeof value);
    }
  }
#ifdef __aarch64__
  void set_result(std::complex<float> value) {
    const float parts[] = {value.real(), 0, value.imag(), 0};
    std::memcpy(float_registers, parts, sizeof parts);
  }
#endif

  // Calls the void function `target` with the same registers and the first `stack_word_count` stack
  // arguments.
  void replay_call(function_address target, int stack_word_count) const;
};

// Steps through a frame's arguments in declaration order. No routine has more than 8 of floating-point type.
class argument_cursor {
 public:
  explicit argument_cursor(const call_frame& frame) : frame_(frame) {}

  // The address of the next argument, whose type is T.
  template <class T>
  const void* advance() {
    if constexpr (std::is_floating_point_v<T>) return &frame_.float_registers[float_count_++];
    const int index = integer_count_++ - call_frame::integer_register_count;
    return index < 0 ? &frame_.integer_registers[integer_count_ - 1] : &frame_.stack_arguments[index];
  }

  int get_stack_word_count() const {
    return std::max(integer_count_ - call_frame::integer_register_count, 0);
  }

 private:
  const call_frame& frame_;
  int integer_count_ = 0, float_count_ = 0;
};

struct exported_symbol;

extern "C" {
// Saves a call_frame, calls gpublas_dispatch, and jumps to the address that it returns.
[[gnu::visibility("hidden")]] void gpublas_trampoline();
[[gnu::visibility("hidden")]] function_address gpublas_dispatch(exported_symbol& symbol, call_frame& frame);
// The jump target of a call that is complete. It changes no register.
[[gnu::visibility("hidden")]] void gpublas_return();
}

}  // namespace gpublas::compat
