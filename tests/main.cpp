#include "harness/harness.hpp"
#include "support/queues.hpp"

namespace {

test::schedule make_schedule() {
  return {// Most of a case's time goes to compiling, so these are the cases with the most programs.
          .long_cases = {"stress/each OpenCL call fails*",
                         "stress/contexts*",
                         "qr/*",
                         "lu/*",
                         "level3/structure*",
                         "gemm_configs/*configurations*",
                         "guarded_level3/*",
                         "gemm_guard/*",
                         "tuner/any parameters*",
                         "level3/random*",
                         "level3/a structural zero*",
                         "level2/random*",
                         "level2/the tiled*",
                         "stress/a mutation*",
                         "stress/random*",
                         "gemm_configs/*",
                         "gemm/*",
                         "level3/*",
                         "special_values/*",
                         "level1/random*",
                         "transform/*",
                         "lapack/*",
                         "smoke/*"},
          // These measure the memory of the process, or leave gigabytes allocated in the driver.
          .isolated_cases = {"*/*leak no memory*", "stress/operands of more than*",
                             "stress/a float GEMM of order*"},
          // The tuner compares durations.
          .exclusive_cases = {"tuner/the tuner replaces*"}};
}

}  // namespace

int main(int argc, char** argv) {
  // The user's tuning file must not affect the tests, and their programs must not fill the user's cache.
  for (const char* name : {"GPUBLAS_TUNING", "GPUBLAS_CACHE_DIR"}) setenv(name, "off", 1);
  const int status = test::run_tests(argc, argv, make_schedule());
  test::release_shared_queues();
  return status;
}
