// A temporary directory, and environment variables that are restored at the end of a scope.
#pragma once

#include <cstdlib>
#include <gpublas/detail/support/files.hpp>
#include <random>

namespace test {

namespace fs = std::filesystem;

class temporary_directory {
 public:
  temporary_directory() { fs::create_directories(path_); }
  temporary_directory(const temporary_directory&) = delete;
  temporary_directory& operator=(const temporary_directory&) = delete;
  ~temporary_directory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path operator/(const char* name) const { return path_ / name; }

 private:
  fs::path path_ =
      fs::temp_directory_path() / gpublas::detail::format_text("gpublas-test-", std::random_device()());
};

// An empty `value` unsets the variable.
class scoped_variable {
 public:
  scoped_variable(const char* name, const std::string& value)
      : name_(name), previous_value_(gpublas::detail::get_environment_variable(name)) {
    set_value(value);
  }
  scoped_variable(const scoped_variable&) = delete;
  scoped_variable& operator=(const scoped_variable&) = delete;
  ~scoped_variable() { set_value(previous_value_); }

 private:
  void set_value(const std::string& value) const {
    value.empty() ? unsetenv(name_) : setenv(name_, value.c_str(), 1);
  }

  const char* name_;
  std::string previous_value_;
};

}  // namespace test
