// Other devices, drivers and memory layouts, simulated on the device under test.
#include <gpublas/detail/gemm/driver.hpp>
#include <gpublas/detail/level3/substitution.hpp>
#include <gpublas/detail/runtime/devices.hpp>

#include "../reference/level2.hpp"
#include "../support/checks.hpp"
#include "../support/fault_injection.hpp"

using namespace test;
namespace detail = gb::detail;

namespace {

template <class Value>
std::string get_bytes(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// The properties that the library finds for a Hopper GPU on a platform of this name and version.
detail::device_properties query_fake_hopper(const std::string& platform_name,
                                            const std::string& platform_version) {
  const bc::device device = get_shared_queue().device();
  const fake_info hopper([&](const void*, cl_uint name) -> std::optional<std::string> {
    switch (name) {
      case CL_PLATFORM_NAME: return platform_name + '\0';
      case CL_PLATFORM_VERSION: return platform_version + '\0';
      case CL_DEVICE_EXTENSIONS: return get_bytes("cl_khr_fp64 cl_nv_device_attribute_query");
      case CL_DEVICE_TYPE: return get_bytes(cl_device_type{CL_DEVICE_TYPE_GPU});
      case 0x4000: return get_bytes(cl_uint{9});  // CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV
      case 0x4001: return get_bytes(cl_uint{0});
      default: return std::nullopt;
    }
  });
  return detail::query_device_properties(device);
}

}  // namespace

TEST_SUITE_BEGIN("portability");

TEST_CASE("an unusable GPU that is listed first is not chosen") {
  const bc::device usable = get_shared_queue().device();
  const std::string usable_name = usable.name();
  int fake_device = 0;
  const fake_first_device listed_device([&] { return &fake_device; });
  for (const cl_uint defect : {CL_DEVICE_VERSION, CL_DEVICE_AVAILABLE, CL_DEVICE_COMPILER_AVAILABLE}) {
    CAPTURE(defect);
    const fake_info large_gpu([&](const void* handle, cl_uint name) -> std::optional<std::string> {
      if (handle != &fake_device) return std::nullopt;
      switch (name) {
        case CL_DEVICE_NAME: return usable_name + '\0';
        case CL_DEVICE_TYPE: return get_bytes(cl_device_type{CL_DEVICE_TYPE_GPU});
        case CL_DEVICE_VERSION: return get_bytes(name == defect ? "OpenCL 1.1 Mesa" : "OpenCL 1.2 Mesa");
        case CL_DEVICE_AVAILABLE:
        case CL_DEVICE_COMPILER_AVAILABLE: return get_bytes(cl_bool{name != defect});
        case CL_DEVICE_HOST_UNIFIED_MEMORY: return get_bytes(cl_bool{CL_FALSE});
        case CL_DEVICE_PARENT_DEVICE: return get_bytes(cl_device_id{});
        default: return get_bytes(cl_uint{10000});
      }
    });
    for (const std::string& requested : {std::string(), usable_name})
      CHECK(static_cast<void*>(detail::choose_device(requested).id()) != &fake_device);
    check_throws(gb::errc::unsupported, usable_name,
                 [] { detail::query_device_properties(detail::choose_device("0")); });
  }
}

TEST_CASE("only NVIDIA's own driver gets its build options and inline PTX") {
  const detail::device_properties nvidia = query_fake_hopper("NVIDIA CUDA", "OpenCL 3.0 CUDA 12.4.131"),
                                  pocl = query_fake_hopper("Portable Computing Language",
                                                           "OpenCL 3.0 PoCL 7.0 CUDA");
  CHECK(nvidia.cuda_arch == 90);
  CHECK(nvidia.cuda_version == 1204);
  CHECK(pocl.cuda_arch == 0);
  const auto get_options = [](const detail::device_properties& device) {
    return detail::make_trsm_kernel_config(device, precision::float32,
                                           detail::trsm_family::get_defaults(device, precision::float32), 32,
                                           32, 1)
        .make_source(device)
        .options;
  };
  CHECK(get_options(nvidia).contains("-cl-nv-"));
  CHECK_FALSE(get_options(pocl).contains("-cl-nv-"));
}

// Oclgrind copies the host's memory, and reports a misaligned access.
TEST_CASE("no offset is treated as aligned in a buffer on a misaligned host pointer" *
          doctest::test_suite("smoke")) {
  const gb::queue& q = get_shared_queue();
  constexpr index_t order = 16, offset = 3, element_count = order * order;
  alignas(128) std::array<float, 1 + offset + element_count> memory{};
  memory.fill(1);
  const bc::buffer ones(q.context(), 4 * (offset + element_count), CL_MEM_USE_HOST_PTR, memory.data() + 1);
  const bc::buffer result = upload(std::vector<float>(element_count));
  const auto a = gb::row_major<float>(ones, order, order, order, offset),
             c = gb::row_major<float>(result, order, order);
  const gb::coefficient<float> one = 1, zero = 0;
  CHECK(detail::get_gemm_descriptor(q.get_settings(), {"gemm", a, a, c, one, zero}).a.alignment == 4);
  gb::gemm(q, 1, a, a, 0, c);
  gb::omatcopy(q, 2, c, a);
  gb::gemv(q, 1, a, a.row(0), 0, c.row(0));
  CHECK(download<float>(result)[order - 1] == 4 * order * order * order);
}

TEST_CASE("a CPU whose vectors hold one complex double runs empty and short calls") {
  SKIP_UNLESS(get_properties().is_cpu && get_properties().has_fp64, "the device is not a CPU with doubles");
  const gb::queue q = make_cold_queue();
  get_properties(q).float_vector_width = 4;
  const bc::buffer data = upload(std::vector<std::complex<double>>{{3, 4}}, q);
  for (const index_t size : {0, 1}) {
    const auto x = gb::vector<std::complex<double>>(data, size);
    CHECK(gb::nrm2(q, x) == 5.0 * size);
    CHECK(gb::dotc(q, x, x) == 25.0 * size);
    CHECK(gb::iamax(q, x) == 0);
  }
  for (unsigned seed = 0; seed < 3; ++seed)
    CHECK(run_level2(q, make_random_level2_call(precision::complex128, seed, 5)) == "");
}

TEST_SUITE_END();
