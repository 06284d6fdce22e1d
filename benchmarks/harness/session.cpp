#include "session.hpp"

#include <cstdio>

namespace bench {

benchmark_session::benchmark_session(benchmark_options parsed_options)
    : options(std::move(parsed_options)),
      library(gpublas::queue().math(options.math_mode)),
      report(options.is_compile_only() ? "" : options.csv_path, library.get_device_properties().is_cpu) {
  options.cases.is_cpu = library.get_device_properties().is_cpu;
  if (options.is_compile_only()) return;
  std::printf("device: %s\n", library.get_queue().device().name().c_str());
  for (const auto& [name, make_peer] : get_peer_registry())
    if (options.is_peer_selected(name))
      if (auto peer = make_peer({library.get_queue(), library.get_device_properties(), options.math_mode}))
        peers_.push_back(std::move(peer));
}

std::vector<backend*> benchmark_session::get_backends() {
  std::vector<backend*> backends = {&library};
  for (const auto& peer : peers_) backends.push_back(peer.get());
  return backends;
}

}  // namespace bench
