// Runs a level 3 call, and compares the result with a long double reference.
#pragma once

#include "../support/operands.hpp"

namespace test {

// The structure of A or C selects the symmetric or the Hermitian routine.
enum class level3_routine { symm, syrk, syr2k, gemmt, trmm, trsm };
inline constexpr level3_routine level3_routines[] = {level3_routine::symm,  level3_routine::syrk,
                                                     level3_routine::syr2k, level3_routine::gemmt,
                                                     level3_routine::trmm,  level3_routine::trsm};

// The output is always `c`, which is B in trmm and trsm.
struct level3_call {
  precision type;
  level3_routine routine;
  gb::side side = gb::left;
  matrix_spec a = {}, b = {}, c = {};
  wide_complex alpha = 1, beta = 0;
  scalar_source alpha_source = scalar_source::host, beta_source = scalar_source::host;
  unsigned seed = 1;
};

// `order` is the size of the square matrix, and `other_size` is the remaining size. `seed` selects the side
// and the layouts.
level3_call make_level3_call(precision type, level3_routine routine, index_t order, index_t other_size,
                             unsigned seed, index_t batch_count = 0);
// The sizes are at most about `max_size`, and often within 1 of a multiple of `block_size`.
level3_call make_random_level3_call(precision type, unsigned seed, index_t block_size, index_t max_size);

class level3_fixture {
 public:
  level3_fixture(gb::queue q, level3_call call);

  // Returns a failure message, or an empty string.
  std::string run();

 private:
  template <class T>
  bc::event enqueue() const;
  void compute_expected();
  std::string verify_solution() const;

  gb::queue q_;
  level3_call call_;
  std::mt19937 random_;
  test_coefficient alpha_, beta_;
  stored_matrix a_, b_, output_;
  std::vector<reference_value> expected_;
};

}  // namespace test
