// Times the first float GEMM of a process, from an open queue to the finished result.
// Usage: first_call [ORDER]
#include <boost/compute/container/vector.hpp>
#include <chrono>
#include <gpublas/gpublas.hpp>
#include <iostream>

namespace gb = gpublas;

int main(int argc, char** argv) try {
  const gb::index_t n = argc > 1 ? std::stoll(argv[1]) : 1024;
  const gb::queue q;
  const std::vector<float> ones(n * n, 1);
  const boost::compute::vector<float> a(ones.begin(), ones.end(), q);
  boost::compute::vector<float> c(ones.begin(), ones.end(), q);
  q.finish();

  const auto start = std::chrono::steady_clock::now();
  gb::gemm(q, 1, gb::col_major(a, n, n), gb::col_major(a, n, n), 0, gb::col_major(c, n, n)).wait();
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;

  float last_element = 0;
  q.command_queue().enqueue_read_buffer(c.get_buffer(), (n * n - 1) * sizeof last_element,
                                        sizeof last_element, &last_element);
  std::cout << "first gemm of order " << n << " on " << q.device().name() << ": " << elapsed.count()
            << " ms\n";
  return last_element == static_cast<float>(n) ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
