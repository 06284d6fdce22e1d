// The user's directories, and files that other processes may be reading.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <random>
#include <sstream>
#include <string>

#include "log.hpp"

namespace gpublas::detail {

namespace fs = std::filesystem;

// The value of `override_variable` if it is set. Otherwise gpublas/`name` in the directory that
// `xdg_variable` or `windows_variable` names, or in $HOME/`home_subdirectory`. Empty if the value is "off",
// or there is no directory.
inline fs::path get_user_path(const char* override_variable, const char* xdg_variable,
                              const char* windows_variable, const char* home_subdirectory, const char* name) {
  if (const std::string value = get_environment_variable(override_variable); !value.empty())
    return value == "off" ? "" : value;
  for (const auto& [variable, subdirectory] :
       {std::pair(xdg_variable, ""), std::pair(windows_variable, ""), std::pair("HOME", home_subdirectory)})
    if (const fs::path base = get_environment_variable(variable); base.is_absolute())
      return base / subdirectory / "gpublas" / name;
  return {};
}

inline std::optional<std::string> read_file(const fs::path& path) {
  std::error_code ignored;
  std::ifstream file;
  if (fs::is_regular_file(path, ignored)) file.open(path, std::ios::binary);
  if (!file.is_open()) return {};
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

// Readers see the old contents or the new, never a part. Throws fs::filesystem_error.
inline void replace_file(const fs::path& path, const std::string& contents) {
  std::random_device random;
  fs::path temporary_path = path;
  temporary_path += format_text('.', random(), '.', random(), ".part");
  std::ofstream file(temporary_path, std::ios::binary);
  file << contents;
  file.close();
  std::error_code failure = file ? std::error_code() : std::error_code(errno, std::generic_category());
  if (file) fs::rename(temporary_path, path, failure);
  if (file && !failure) return;
  std::error_code ignored;
  fs::remove(temporary_path, ignored);
  throw fs::filesystem_error("cannot write", path, failure);
}

}  // namespace gpublas::detail
