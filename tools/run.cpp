// gpublas run: starts a program under the drop-in libraries that are installed with this command.
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <gpublas/detail/support/log.hpp>
#include <iostream>

#include "commands.hpp"

namespace fs = std::filesystem;

namespace {

// The locations of a library, relative to the library directory and to the top of a build directory.
struct drop_in {
  const char* installed_path;
  const char* build_path;
  bool is_preloaded;  // otherwise it replaces a library of the same name, through the search path
};

constexpr drop_in drop_ins[] = {{"libgpublas_cublas.so", "compat/cublas/libgpublas_cublas.so", true},
                                {"libgpublas_blas.so", "compat/libgpublas_blas.so", true},
                                {"gpublas/libclblast.so.1", "compat/libclblast.so.1", false}};

// The entries that the variable has already keep their precedence in LD_PRELOAD, as sanitizers need.
void add_to_list_variable(const char* name, const fs::path& path, bool is_first) {
  if (path.string().find_first_of(" :") != std::string::npos)
    throw std::runtime_error("gpublas: " + std::string(name) + " cannot hold the path \"" + path.string() +
                             "\", which has a space or a colon");
  const std::string previous = gb::detail::get_environment_variable(name);
  const std::string list = previous.empty() ? path.string()
                           : is_first       ? path.string() + ':' + previous
                                            : previous + ':' + path.string();
  setenv(name, list.c_str(), 1);
}

}  // namespace

int tool::run_program(char** arguments, bool should_report) {
  const fs::path own_directory = fs::canonical("/proc/self/exe").parent_path();
  // The installed tree may have been moved.
  const fs::path library_directory =
      own_directory / fs::path(GPUBLAS_LIBDIR).lexically_relative(GPUBLAS_BINDIR);
  bool has_drop_in = false;
  for (const drop_in& library : drop_ins)
    for (const fs::path& path :
         {library_directory / library.installed_path, own_directory / ".." / library.build_path}) {
      if (!fs::exists(path)) continue;
      const fs::path directory = fs::canonical(path.parent_path());
      library.is_preloaded ? add_to_list_variable("LD_PRELOAD", directory / path.filename(), false)
                           : add_to_list_variable("LD_LIBRARY_PATH", directory, true);
      has_drop_in = true;
      break;
    }
  if (!has_drop_in)
    throw std::runtime_error(
        "gpublas: no drop-in library is installed; build with -Dcublas=enabled or -Dcompat=enabled");
  if (should_report) setenv("GPUBLAS_REPORT", std::to_string(getpid()).c_str(), 1);
  execvp(arguments[0], arguments);
  const int error_number = errno;
  std::cerr << "gpublas: cannot run " << arguments[0] << ": " << std::strerror(error_number) << '\n';
  return error_number == ENOENT ? 127 : 126;  // as a shell does
}
