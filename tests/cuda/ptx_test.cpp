// The edits that make the OpenCL compiler's PTX fit for CUDA.
#include <gpublas/detail/core/program_source.hpp>
#include <gpublas/detail/cuda/ptx.hpp>

#include "../support/common.hpp"

using namespace gb::detail;

namespace {

std::string make_module(const std::string& target) {
  return ".version 9.0\n.target " + target + R"(, texmode_independent
.address_size 64
.entry small(
)
{
	.shared .align 4 .b8 small_$_sums[49152];
	.shared .align 4 .u32 small_$_flag;
	mov.u64 %rd1, small_$_sums;
}
.entry large(
)
{
	.shared .align 16 .b8 large_$_memory[100000];
	mov.u64 %rd1, large_$_memory;
}
)";
}

}  // namespace

TEST_SUITE_BEGIN("ptx");

TEST_CASE("the grid comes from CUDA's registers") {
  CHECK(translate_ptx("mov.b32 %r1, %envreg0;\nmov.b32 %r2, %envreg3;\nmov.b32 %r3, %envreg6;").text ==
        "mov.b32 %r1, 0;\nmov.b32 %r2, 0;\nmov.b32 %r3, %nctaid.x;");
  test::check_throws(gb::errc::kernel_failed, "%envreg30,", [] { translate_ptx("mov.b32 %r1, %envreg30;"); });
}

TEST_CASE("an array of over 48 KiB becomes the dynamic shared memory of its kernel") {
  const cuda_ptx ptx = translate_ptx(make_module("sm_80"));
  CHECK(ptx.dynamic_shared_bytes == std::map<std::string, int>{{"large", 100000}});
  CHECK(ptx.text ==
        replace_all(replace_all(make_module("sm_80"), ".shared .align 16 .b8 large_$_memory[100000];", ""),
                    "size 64\n", "size 64\n.extern .shared .align 16 .b8 large_$_memory[];\n"));
  CHECK(translate_ptx(make_module("sm_90a")).text == make_module("sm_90a"));
}

TEST_CASE("a program's register limit is read back from its options") {
  device_properties properties;
  properties.cuda_arch = 90;
  program_source source(properties);
  CHECK(program_source::parse_register_limit(source.options) == 0);
  source.limit_registers(128);
  CHECK(program_source::parse_register_limit(source.options) == 128);
}

TEST_CASE("only a kernel that multicasts requires clusters") {
  const std::string plain = ".entry first(\n)\n.reqntid 128, 1, 1\n{\n}\n";
  CHECK(translate_ptx(plain).text == plain);
  CHECK(
      translate_ptx(plain + ".entry gemm(\n)\n.reqntid 384, 1, 1\n{\ncp.async.bulk.multicast::cluster;\n}\n")
          .text.starts_with(plain + ".entry gemm(\n)\n.reqnctapercluster 2, 1, 1\n.reqntid 384"));
}

TEST_SUITE_END();
