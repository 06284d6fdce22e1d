// Fits a polynomial with 14 coefficients to samples of a function, by least squares. The matrix of powers has
// a condition number near 4e9. The normal equations would square it, beyond what doubles resolve; QR does
// not.
#include <algorithm>
#include <boost/compute/container/vector.hpp>
#include <cmath>
#include <cstdio>
#include <gpublas/gpublas.hpp>
#include <vector>

namespace gb = gpublas;
namespace bc = boost::compute;

namespace {

double evaluate_function(double x) { return std::exp(x) * std::sin(3 * x); }

double evaluate_polynomial(const std::vector<double>& coefficients, double x) {
  double value = 0;
  for (size_t i = coefficients.size(); i > 0; --i) value = value * x + coefficients[i - 1];
  return value;
}

}  // namespace

int main() try {
  const gb::queue q;
  constexpr gb::index_t sample_count = 20000, coefficient_count = 14;
  std::vector<double> host_powers, host_samples;
  for (gb::index_t i = 0; i < sample_count; ++i) {
    const double x = static_cast<double>(i) / (sample_count - 1);
    host_samples.push_back(evaluate_function(x));
    for (int degree = 0; degree < coefficient_count; ++degree) host_powers.push_back(std::pow(x, degree));
  }
  bc::vector<double> powers(host_powers.begin(), host_powers.end(), q),
      samples(host_samples.begin(), host_samples.end(), q);

  // The coefficients replace the first samples, and the other elements then have the norm of the residual.
  const auto b = gb::col_major(samples, sample_count, 1);
  if (const gb::index_t info = gb::gels(q, gb::row_major(powers, sample_count, coefficient_count), b);
      info != 0) {
    std::fprintf(stderr, "the columns are linearly dependent: info is %lld\n", static_cast<long long>(info));
    return 1;
  }
  const double residual =
      gb::nrm2(q, b.block(coefficient_count, 0, sample_count - coefficient_count, 1).col(0));
  std::vector<double> coefficients(coefficient_count);
  q.command_queue().enqueue_read_buffer(samples.get_buffer(), 0, coefficient_count * sizeof(double),
                                        coefficients.data());

  double max_error = 0;
  for (int i = 0; i <= 1000; ++i) {
    const double x = i / 1000.0;
    max_error = std::max(max_error, std::abs(evaluate_polynomial(coefficients, x) - evaluate_function(x)));
  }
  std::printf("%s: %d coefficients, RMS residual %.1e, largest error %.1e\n", q.device().name().c_str(),
              static_cast<int>(coefficient_count), residual / std::sqrt(sample_count), max_error);
  return residual < 1e-8 && max_error < 1e-10 ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
