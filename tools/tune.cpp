// gpublas tune [ROUTINE...]
#include <csignal>
#include <cstdlib>
#include <gpublas/detail/tuner/timing.hpp>
#include <iostream>

#include "commands.hpp"

namespace {

volatile std::sig_atomic_t is_interrupted = 0;

// A second SIGINT ends the program at once. A second SIGTERM must not, since timeout(1) sends two.
void handle_signal(int signal) {
  if (is_interrupted != 0 && signal == SIGINT) std::_Exit(128 + SIGINT);
  is_interrupted = 1;
}

void install_signal_handlers() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handle_signal);
}

}  // namespace

int tool::run_tuner(const gb::queue& q, gb::tune_options options) {
  options.progress = [last_print_time = 0.0](const std::string& line) mutable {
    install_signal_handlers();  // drivers that use LLVM install their own when they first compile
    const double now = gb::detail::get_monotonic_seconds();
    if (now - last_print_time < 1) return;
    last_print_time = now;
    std::cerr << line << '\n';
  };
  options.interrupted = [] { return is_interrupted != 0; };
  install_signal_handlers();
  std::cerr << "tuning " << q.device().name() << '\n';
  const gb::tune_report report = gb::tune(q, options);
  std::cout << report.table() << (is_interrupted != 0 ? "Interrupted. " : "") << "Results are in "
            << options.file.string() << '\n'
            << std::flush;
  return 0;
}
