// A host BLAS with f2c's conventions: a REAL result is a double, and a COMPLEX one is stored through a hidden
// first argument, as in MKL. Only unit increments are implemented.
#include <complex>

using complex_double = std::complex<double>;

extern "C" {

void zdotc_(complex_double& result, const int& n, const complex_double* x, const int&,
            const complex_double* y, const int&) {
  result = 0;
  for (int i = 0; i < n; ++i) result += std::conj(x[i]) * y[i];
}

double sdot_(const int& n, const float* x, const int&, const float* y, const int&) {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += x[i] * y[i];
  return sum;
}

// Unlike the usual daxpby_, it ignores x.
void daxpby_(const int&, const double& alpha, const double*, const int&, const double& beta, double* y,
             const int&) {
  y[0] = alpha + beta;
}

// Stores the hidden string lengths instead of a product.
void dgemm_(const char*, const char*, const int&, const int&, const int&, const double&, const double*,
            const int&, const double*, const int&, const double&, double* c, const int&, size_t op_a_length,
            size_t op_b_length) {
  c[0] = static_cast<double>(10 * op_a_length + op_b_length);
}
}
