#include "trampoline.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <tuple>

namespace gpublas::compat {

static_assert(offsetof(call_frame, float_registers) == 64 && offsetof(call_frame, special_register) == 128 &&
              offsetof(call_frame, stack_arguments) == 136 && offsetof(call_frame, return_address) == 144 &&
              sizeof(call_frame) == 152);

// The unwind directives let an exception from the program's xerbla_ propagate.
#ifdef __x86_64__
ASSEMBLY_FUNCTION("gpublas_return", "endbr64; ret")
ASSEMBLY_FUNCTION("gpublas_trampoline", R"(
  endbr64
  subq $152, %rsp
  .cfi_adjust_cfa_offset 152
  movq %rdi, 0(%rsp); movq %rsi, 8(%rsp); movq %rdx, 16(%rsp)
  movq %rcx, 24(%rsp); movq %r8, 32(%rsp); movq %r9, 40(%rsp)
  movsd %xmm0, 64(%rsp); movsd %xmm1, 72(%rsp); movsd %xmm2, 80(%rsp); movsd %xmm3, 88(%rsp)
  movsd %xmm4, 96(%rsp); movsd %xmm5, 104(%rsp); movsd %xmm6, 112(%rsp); movsd %xmm7, 120(%rsp)
  movq %rax, 128(%rsp)
  leaq 160(%rsp), %rax; movq %rax, 136(%rsp)
  movq 152(%rsp), %rax; movq %rax, 144(%rsp)
  movq %r11, %rdi; movq %rsp, %rsi
  call gpublas_dispatch
  movq %rax, %r11
  movq 0(%rsp), %rdi; movq 8(%rsp), %rsi; movq 16(%rsp), %rdx
  movq 24(%rsp), %rcx; movq 32(%rsp), %r8; movq 40(%rsp), %r9
  movsd 64(%rsp), %xmm0; movsd 72(%rsp), %xmm1; movsd 80(%rsp), %xmm2; movsd 88(%rsp), %xmm3
  movsd 96(%rsp), %xmm4; movsd 104(%rsp), %xmm5; movsd 112(%rsp), %xmm6; movsd 120(%rsp), %xmm7
  movq 128(%rsp), %rax
  addq $152, %rsp
  .cfi_adjust_cfa_offset -152
  jmp *%r11)")
#else
// `hint 34` is `bti c`. The call_frame starts at sp + 16.
ASSEMBLY_FUNCTION("gpublas_return", "hint 34; ret")
ASSEMBLY_FUNCTION("gpublas_trampoline", R"(
  hint 34
  stp x29, x30, [sp, -176]!
  .cfi_def_cfa_offset 176; .cfi_offset 29, -176; .cfi_offset 30, -168
  mov x29, sp
  stp x0, x1, [sp, 16]; stp x2, x3, [sp, 32]; stp x4, x5, [sp, 48]; stp x6, x7, [sp, 64]
  stp d0, d1, [sp, 80]; stp d2, d3, [sp, 96]; stp d4, d5, [sp, 112]; stp d6, d7, [sp, 128]
  add x9, sp, 176; stp x8, x9, [sp, 144]; str x30, [sp, 160]
  mov x0, x17; add x1, sp, 16
  bl gpublas_dispatch
  mov x16, x0
  ldp x0, x1, [sp, 16]; ldp x2, x3, [sp, 32]; ldp x4, x5, [sp, 48]; ldp x6, x7, [sp, 64]
  ldp d0, d1, [sp, 80]; ldp d2, d3, [sp, 96]; ldp d4, d5, [sp, 112]; ldp d6, d7, [sp, 128]
  ldr x8, [sp, 144]
  ldp x29, x30, [sp], 176
  .cfi_def_cfa_offset 0; .cfi_restore 29; .cfi_restore 30
  br x16)")
#endif

// Integer and floating-point arguments use separate registers, so their relative order does not matter.
void call_frame::replay_call(function_address target, int stack_word_count) const {
  constexpr int max_stack_word_count = 12;
  std::array<uint64_t, integer_register_count + max_stack_word_count> words{};
  std::copy_n(stack_arguments, std::min(stack_word_count, max_stack_word_count),
              std::copy_n(integer_registers, integer_register_count, words.begin()));
  std::apply(
      [target](auto... arguments) {
        reinterpret_cast<void (*)(decltype(arguments)...)>(target)(arguments...);
      },
      std::tuple_cat(words, std::to_array(float_registers)));
}

}  // namespace gpublas::compat
