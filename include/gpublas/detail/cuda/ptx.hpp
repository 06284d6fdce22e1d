// Edits the PTX of NVIDIA's OpenCL compiler, so that CUDA can load and launch it.
#pragma once

#include <cstdlib>
#include <map>
#include <string>

#include "../../error.hpp"

namespace gpublas::detail {

struct cuda_ptx {
  std::string text;
  std::map<std::string, int> dynamic_shared_bytes;  // by kernel name, for the kernels that need any
};

// An OpenCL launch passes the index of its first work-group in %envreg0, its global offset in %envreg3 and
// its work-group count in %envreg6. A CUDA launch sets none of them.
inline std::string replace_environment_registers(std::string ptx) {
  ptx = replace_all(replace_all(replace_all(ptx, "%envreg0;", "0;"), "%envreg3;", "0;"), "%envreg6;",
                    "%nctaid.x;");
  if (const size_t unknown = ptx.find("%envreg"); unknown != std::string::npos)
    throw stream_error(errc::kernel_failed, "the PTX reads ",
                       ptx.substr(unknown, ptx.find_first_of(",;", unknown) - unknown),
                       ", which a CUDA launch does not set");
  return ptx;
}

// CUDA limits a kernel's static shared memory to 48 KiB, except for the sm_90a target. So a larger array, of
// which a kernel has at most one, becomes the kernel's dynamic shared memory.
inline void make_large_arrays_dynamic(cuda_ptx& ptx) {
  constexpr int max_static_bytes = 48 * 1024;
  std::string& text = ptx.text;
  if (text.find(".target sm_90a") != std::string::npos) return;
  std::string declarations;
  // A declaration has the form ".shared .align 16 .b8 name[65536];".
  for (size_t start = 0; (start = text.find(".shared .align", start)) != std::string::npos; ++start) {
    const size_t bracket = text.find_first_of("[;\n", start);
    if (bracket == std::string::npos || text[bracket] != '[') continue;
    const int bytes = static_cast<int>(std::strtol(&text[bracket + 1], nullptr, 10));
    if (bytes <= max_static_bytes) continue;
    const std::string declaration = text.substr(start, bracket - start),
                      name = declaration.substr(declaration.find_last_of(" \t") + 1);
    declarations += ".extern " + declaration + "[];\n";
    text.erase(start, text.find(';', bracket) + 1 - start);
    for (size_t use = start; (use = text.find(name, use)) != std::string::npos; ++use) {
      const size_t entry = text.rfind(".entry ", use);
      if (entry == std::string::npos) continue;
      const size_t kernel_name = entry + std::string_view(".entry ").size();
      ptx.dynamic_shared_bytes[text.substr(kernel_name, text.find('(', entry) - kernel_name)] = bytes;
    }
  }
  if (!declarations.empty()) text.insert(text.find('\n', text.find(".address_size")) + 1, declarations);
}

// A kernel that multicasts runs in clusters of two work-groups, of which its launches have an even number.
inline void require_clusters(std::string& ptx) {
  const size_t multicast = ptx.find(".multicast::cluster");
  if (multicast != std::string::npos)
    ptx.insert(ptx.find(".reqntid", ptx.rfind(".entry ", multicast)), ".reqnctapercluster 2, 1, 1\n");
}

inline cuda_ptx translate_ptx(const std::string& opencl_ptx) {
  cuda_ptx ptx{replace_environment_registers(opencl_ptx), {}};
  make_large_arrays_dynamic(ptx);
  require_clusters(ptx.text);
  return ptx;
}

}  // namespace gpublas::detail
