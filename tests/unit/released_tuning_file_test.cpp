// Tuning files that an earlier gpublas wrote must keep their meaning. Never edit `released_text`: add another
// file.
#include <doctest/doctest.h>

#include <gpublas/detail/families.hpp>

#include "../support/devices.hpp"

using namespace gpublas;
using namespace gpublas::detail;

namespace {

constexpr char gpu_name[] = "NVIDIA H100 80GB HBM3",
               cpu_name[] = "pthread-haswell-Intel(R) Core(TM) i7-8700 CPU";

// Format 1, as gpublas 0.1.0 writes it.
constexpr char released_text[] = R"(gpublas tuning 1

device NVIDIA H100 80GB HBM3
gemm-route half 4096x2048x1024 NT accurate loop=wgmma tile_m=128 tile_n=256 tile_k=64 item_m=16 feed=maps flipped=0 pack_a=1 pack_b=2 parts=3 finish=0
gemm-route float 512x256x4096 TN accurate loop=wgmma tile_m=64 tile_n=128 tile_k=64 item_m=64 feed=mixed flipped=1 pack_a=0 pack_b=0 parts=4 finish=1
gemm-route float 1024x1024x1024 NN tf32 loop=mma tile_m=128 tile_n=64 tile_k=32 item_m=32 feed=copy flipped=0 pack_a=0 pack_b=1 parts=8 finish=1
gemm-route float 4096x4096x32 NN plain loop=shallow tile_m=32 tile_n=128 tile_k=16 item_m=8 feed=copy flipped=0 pack_a=0 pack_b=0 parts=1 finish=0
gemm-portable float 64x96x65536 TT plain tile_m=64 tile_n=32 tile_k=16 item_m=8 item_n=4 slices=2 stages=1 pack=0 parts=6 finish=1
gemm-portable double 128x128x128 NN accurate tile_m=32 tile_n=64 tile_k=8 item_m=2 item_n=4 slices=1 stages=2 pack=1 parts=0 finish=0
potrf complex-double side=8 items=4
trsm float group=128 block=16 order=64
omatcopy bfloat16 group=256 lines=32 length=128
pack half group=128 side=32
trsv double group=128 block=32
update complex-float group=64 lines=2 lanes=16 waves=48
symv float group=128 lines=4 lanes=8 waves=12
gemv float group=512 lines=2 lanes=64 waves=6
reduce float group=128 waves=24
map float group=1024 shares=8

device pthread-haswell-Intel(R) Core(TM) i7-8700 CPU
gemm-cpu float 1536x384x768 TN accurate rows=4 vectors=2 block_m=192 depth=512 cache_kib=384
potrf float items=16
trsm float order=512
omatcopy float lines=128 length=1024
update float lines=8 waves=16
symv float lines=2 waves=8
gemv double lines=8 waves=2
reduce float grain=8192
map float shares=16
)";

// These list the members by name, independently of the families' own member pointers.
parameter_values get_members(const map_family& map) { return {map.group_size, map.granularity}; }
parameter_values get_members(const reduce_family& reduce) {
  return {reduce.group_size, reduce.groups_per_unit, reduce.blocks_per_group};
}
template <tiled_routine Routine>
parameter_values get_members(const tiled_family<Routine>& tiled) {
  return {tiled.group_size, tiled.outer_unroll, tiled.inner_threads, tiled.tiles_per_unit};
}
parameter_values get_members(const trsv_family& trsv) { return {trsv.group_size, trsv.block_size}; }
parameter_values get_members(const pack_family& pack) { return {pack.group_size, pack.tile_size}; }
parameter_values get_members(const copy_family& copy) {
  return {copy.group_size, copy.tile_outer, copy.tile_inner};
}
parameter_values get_members(const trsm_family& trsm) {
  return {trsm.group_size, trsm.block_size, trsm.max_order};
}
parameter_values get_members(const potrf_family& potrf) {
  return {potrf.threads_per_side, potrf.rows_per_thread};
}
parameter_values get_members(const gemm_cpu_family& cpu) {
  return {cpu.row_count, cpu.vector_count, cpu.block_m, cpu.block_k, cpu.cache_kib};
}
parameter_values get_members(const gemm_portable_family& portable) {
  return {portable.tile_m,      portable.tile_n,
          portable.tile_k,      portable.item_m,
          portable.item_n,      portable.k_slices,
          portable.stages,      portable.packs_inputs,
          portable.split_count, portable.reduces_separately};
}
parameter_values get_members(const gemm_route_family& route) {
  return {route.route_id,          route.tile_m,         route.tile_n,  route.tile_k,  route.item_m,
          route.producer,          route.swaps_operands, route.packs_a, route.packs_b, route.split_count,
          route.reduces_separately};
}

template <class Family>
void check_entry(const tuning_table& table, size_t index, data_type type, const parameter_values& expected,
                 const std::string& shape_name = "") {
  CAPTURE(index);
  const tuning_table::entry& entry = table.entries.at(index);
  CHECK(entry.type == type);
  CHECK((entry.shape ? entry.shape->get_name() : "") == shape_name);
  CHECK(get_members(std::any_cast<Family>(entry.parameters)) == expected);
}

}  // namespace

TEST_SUITE_BEGIN("tuning_file");

TEST_CASE("each value of a released file reaches its member on a GPU") {
  using enum data_type;
  constexpr int shallow = 2, mma = 3, wgmma = 4;
  constexpr int tma = static_cast<int>(producer_kind::tma),
                cp_async = static_cast<int>(producer_kind::cp_async),
                mixed = static_cast<int>(producer_kind::mixed);
  const tuning_table table = make_tuning_table(tuning::parse(released_text), gpu_name, devices::h100);
  REQUIRE(table.entries.size() == 16);
  check_entry<gemm_route_family>(table, 0, half, {wgmma, 128, 256, 64, 16, tma, 0, 1, 2, 3, 0},
                                 "4096x2048x1024 NT accurate");
  check_entry<gemm_route_family>(table, 1, float32, {wgmma, 64, 128, 64, 64, mixed, 1, 0, 0, 4, 1},
                                 "512x256x4096 TN accurate");
  check_entry<gemm_route_family>(table, 2, float32, {mma, 128, 64, 32, 32, cp_async, 0, 0, 1, 8, 1},
                                 "1024x1024x1024 NN tf32");
  check_entry<gemm_route_family>(table, 3, float32, {shallow, 32, 128, 16, 8, cp_async, 0, 0, 0, 1, 0},
                                 "4096x4096x32 NN plain");
  check_entry<gemm_portable_family>(table, 4, float32, {64, 32, 16, 8, 4, 2, 1, 0, 6, 1},
                                    "64x96x65536 TT plain");
  check_entry<gemm_portable_family>(table, 5, float64, {32, 64, 8, 2, 4, 1, 2, 1, 0, 0},
                                    "128x128x128 NN accurate");
  check_entry<potrf_family>(table, 6, complex128, {8, 4});
  check_entry<trsm_family>(table, 7, float32, {128, 16, 64});
  check_entry<copy_family>(table, 8, bfloat16, {256, 32, 128});
  check_entry<pack_family>(table, 9, half, {128, 32});
  check_entry<trsv_family>(table, 10, float64, {128, 32});
  check_entry<update_family>(table, 11, complex64, {64, 2, 16, 48});
  check_entry<symv_family>(table, 12, float32, {128, 4, 8, 12});
  check_entry<gemv_family>(table, 13, float32, {512, 2, 64, 6});
  check_entry<reduce_family>(table, 14, float32, {128, 24, 2048});
  check_entry<map_family>(table, 15, float32, {1024, 8});
}

TEST_CASE("each value of a released file reaches its member on a CPU, and fixed keys take their defaults") {
  using enum data_type;
  const tuning_table table = make_tuning_table(tuning::parse(released_text), cpu_name, devices::avx2);
  REQUIRE(table.entries.size() == 9);
  check_entry<gemm_cpu_family>(table, 0, float32, {4, 2, 192, 512, 384}, "1536x384x768 TN accurate");
  check_entry<potrf_family>(table, 1, float32, {1, 16});
  check_entry<trsm_family>(table, 2, float32, {1, 1, 512});
  check_entry<copy_family>(table, 3, float32, {1, 128, 1024});
  check_entry<update_family>(table, 4, float32, {1, 8, 1, 16});
  check_entry<symv_family>(table, 5, float32, {1, 2, 1, 8});
  check_entry<gemv_family>(table, 6, float64, {1, 8, 1, 2});
  check_entry<reduce_family>(table, 7, float32, {1, 12, 8192});
  check_entry<map_family>(table, 8, float32, {1, 16});
}

TEST_CASE("a released file keeps its text, also when every entry is written again from its values") {
  const tuning released = tuning::parse(released_text);
  CHECK(released.text() == released_text);
  tuning rewritten;
  for (tuning_entry entry : released.get_entries()) {
    const bool is_cpu = entry.device == normalize_device_name(cpu_name);
    const device_properties& properties = is_cpu ? devices::avx2 : devices::h100;
    entry.assignments = format_assignments(properties, validate_entry(released, entry, properties));
    entry.device = is_cpu ? cpu_name : gpu_name;
    rewritten = rewritten.replace_entry(entry);
  }
  CHECK(rewritten.text() == released_text);
}

TEST_CASE("a key that an entry lacks takes its value_if_absent, and is an error without one") {
  const tuning released = tuning::parse(released_text);
  const tuning_entry& map_entry = released.get_entries().back();
  CHECK(parse_value(released, map_entry, {"unroll", {1, 2, 4}, {}, 2}) == 2);
  CHECK(parse_value(released, map_entry, {"shares", {4, 16}, {}, 4}) == 16);
  CHECK_THROWS_WITH_AS(parse_value(released, map_entry, {"unroll", {1, 2, 4}}),
                       "gpublas::tuning: the text, line 30: map needs one value for unroll", error);
}

TEST_SUITE_END();
