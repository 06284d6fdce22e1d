// GPUBLAS_LOG=1 prints what each call does on standard error.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

#include "strings.hpp"

namespace gpublas::detail {

inline std::string get_environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

inline bool is_logging_enabled() {
  static const bool enabled =
      !get_environment_variable("GPUBLAS_LOG").empty() && get_environment_variable("GPUBLAS_LOG") != "0";
  return enabled;
}

template <class... Arguments>
void write_log(const Arguments&... arguments) {
  if (is_logging_enabled()) std::fputs(format_text("gpublas: ", arguments..., '\n').c_str(), stderr);
}

}  // namespace gpublas::detail
