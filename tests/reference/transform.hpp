// Seeded random copies and convolutions, compared with long double references. Each run_ function returns a
// failure message, or an empty string.
#pragma once

#include <gpublas/window.hpp>

#include "../support/operands.hpp"

namespace test {

// Runs omatcopy or geam if `input_type` equals `output_type`, and otherwise convert or pad.
std::string run_random_copy(const gb::queue& q, precision input_type, precision output_type, unsigned seed,
                            index_t max_size);

struct convolution_spec {
  precision type;
  gb::window window;
  index_t channel_count, filter_count, batch_count = 0;
  unsigned seed = 1;
};

convolution_spec make_random_convolution(precision type, unsigned seed);
std::string run_im2col(const gb::queue& q, const convolution_spec& conv);
std::string run_col2im(const gb::queue& q, const convolution_spec& conv);
// Returns a function that runs convgemm on the same operands each time it is called.
std::function<std::string()> make_convgemm_runner(const gb::queue& q, const convolution_spec& conv);

}  // namespace test
