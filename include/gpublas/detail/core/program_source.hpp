// The text of a program: defines, then kernel files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "../support/strings.hpp"
#include "device_properties.hpp"

namespace gpublas::detail {

class program_source {
 public:
  // Vendor quirks are chosen here and nowhere else.
  explicit program_source(const device_properties& properties)
      : has_nvidia_options_(properties.cuda_arch != 0) {
    if (properties.is_oclgrind) options += " -cl-opt-disable";  // it cannot run all that its optimizer emits
    const bool is_clang = properties.cuda_arch != 0 || properties.is_cpu;
    define("INLINE", is_clang ? "static inline __attribute__((always_inline))" : "static inline");
    // CPU kernels are vectorized already. Without the hint, Intel's compiler spends minutes on doing so
    // again.
    define("KERNEL(group_size)",
           std::string("kernel __attribute__((reqd_work_group_size(group_size, 1, 1)))") +
               (properties.is_cpu ? " __attribute__((vec_type_hint(float16)))" : ""));
  }

  void define(std::string_view name, std::string_view value) {
    defines_.append("#define ").append(name).append(" ").append(value).append("\n");
  }
  void define(std::string_view name, index_t value) { define(name, std::to_string(value)); }
  template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
  void define(std::string_view name, Enum value) {
    define(name, static_cast<index_t>(value));
  }

  void limit_registers(int count) {
    if (has_nvidia_options_) options += format_text(' ', register_option, count);
  }

  // The count that limit_registers() has put in `build_options`, or 0.
  static int parse_register_limit(const std::string& build_options) {
    const size_t start = build_options.find(register_option);
    return start == std::string::npos ? 0 : std::stoi(build_options.substr(start + register_option.size()));
  }

  // `file` is a constant in the namespace kernel_files.
  void include(std::string_view file) { files_.push_back(file); }
  void include(std::initializer_list<std::string_view> files) { files_.insert(files_.end(), files); }

  std::string get_text() const {
    std::string text = defines_;
    for (const std::string_view file : files_) text += file;
    return text;
  }

  // Equal for equal sources, and far shorter than the text, because each file is represented by its address.
  std::string get_key() const {
    std::string key = defines_;
    for (const std::string_view file : files_)
      key += std::to_string(reinterpret_cast<std::uintptr_t>(file.data()));
    return key;
  }

  // If nonzero, the program goes through retarget_to_sm90a(), for this many work-groups on a multiprocessor.
  int sm90a_groups_per_unit = 0;
  std::string options = "-w";  // or some drivers print their warning count on the program's standard error

 private:
  static constexpr std::string_view register_option = "-cl-nv-maxrregcount=";

  bool has_nvidia_options_;
  std::string defines_;
  std::vector<std::string_view> files_;
};

// An OpenCL C type of `bytes` bytes, for moving memory without interpreting it.
inline std::string get_bits_type(int bytes) {
  if (bytes <= 4) return bytes == 2 ? "ushort" : "uint";
  return bytes <= 64 ? "uint" + std::to_string(bytes / 4) : "ulong16";
}

// No build option selects NVIDIA's sm_90a target, but the driver loads sm_90a PTX as a program binary.
// So kernels mask its instructions as "//@" comments, and this edits the PTX that the compiler generated.
inline std::string retarget_to_sm90a(std::string ptx, int groups_per_unit) {
  ptx = replace_all(replace_all(replace_all(ptx, "//@", ""), "exit; //masked", ""), ".target sm_90",
                    ".target sm_90a");
  // This fixes the register count of the kernel `gemm`. Without it ptxas guesses, and ignores setmaxnreg.
  const size_t attributes = ptx.find(".reqntid", ptx.find(".entry gemm("));
  if (attributes != std::string::npos)
    ptx.insert(attributes, ".minnctapersm " + std::to_string(groups_per_unit) + "\n");
  return ptx;
}

}  // namespace gpublas::detail
