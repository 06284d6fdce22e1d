// The reference values of GEMM.
#include "checks.hpp"
#include "samples.hpp"

namespace bench {

result_check make_check(const gemm_case& call, const operand_data& data, int sample_count) {
  const index_t m = call.m, n = call.n, k = call.k;
  const index_t a_stride = call.transpose_a ? 1 : m, b_stride = call.transpose_b ? n : 1;  // along k
  std::vector<output_sample> samples;
  for (const index_t index : choose_sample_indices(m * n * call.batch_count, sample_count)) {
    const index_t i = index % m, j = index / m % n, entry = index / (m * n);
    const index_t a_start = call.a_offset + entry * m * k + (call.transpose_a ? i * k : i);
    const index_t b_start = call.b_offset + entry * k * n + (call.transpose_b ? j : j * k);
    output_sample& sample = samples.emplace_back(c, call.c_offset + index);
    for (index_t k_index = 0; k_index < k; ++k_index)
      sample.add_term(data.get_value(a, a_start + k_index * a_stride),
                      data.get_value(b, b_start + k_index * b_stride));
  }
  return [&call, samples](backend& target) {
    for (const output_sample& sample : samples)
      write_values(target, call.type, c, sample.index, {output_sentinel});
    target.run_case(call);
    return compute_max_error(target, call.type, samples);
  };
}

}  // namespace bench
