#include "offload.hpp"

#include <gpublas/detail/support/log.hpp>

#include "device_session.hpp"
#include "level3_execution.hpp"
#include "scheduler.hpp"
#include "settings.hpp"
#include "stream.hpp"

namespace gpublas::compat {
namespace {

using detail::write_log;

// The host runs a call of this size tile by tile, so that the device can continue it once it is ready.
constexpr double min_migration_flops = 2e12;

// How far the device got with a call. `tile_size` is 0 until a tiling is chosen.
struct tile_progress {
  index_t tile_size = 0, completed_tile_count = 0;
};

void stream_remaining_tiles(offload_device& device, const level3_problem& problem, tile_progress& progress) {
  const index_t first_index = progress.completed_tile_count;
  progress.tile_size = choose_tile_size(problem, device);
  stream_tiles(device, tiling(problem, progress.tile_size), progress.completed_tile_count);
  write_log("blas: ", problem.get_name(), " m=", problem.m, " n=", problem.n, " k=", problem.k,
            " ran on the device, in ", progress.completed_tile_count - first_index, " tiles");
}

void complete_on_host(const level3_call& call, const tile_progress& progress = {}) {
  if (progress.completed_tile_count == 0)
    return call.forward_to_host ? call.forward_to_host() : run_on_host(call.problem, call.caller);
  const tiling tiles(call.problem, progress.tile_size);
  write_log("blas: the host computes the last ", tiles.get_tile_count() - progress.completed_tile_count,
            " of ", tiles.get_tile_count(), " tiles");
  for (index_t index = progress.completed_tile_count; index < tiles.get_tile_count(); ++index)
    for (const level3_problem& step : tiles.get_steps(index)) run_on_host(step, call.caller);
}

// A copy of `original` on zero-filled memory of its own, with no dimension above `max_extent`.
struct calibration_problem {
  calibration_problem(const level3_problem& original, index_t max_extent) : problem(original) {
    for (index_t* extent : {&problem.m, &problem.n, &problem.k}) *extent = std::min(*extent, max_extent);
    const block blocks[] = {problem.get_a_block(), problem.get_b_block(), problem.get_c_block()};
    host_matrix* const matrices[] = {&problem.a, &problem.b, &problem.c};
    for (int i = 0; i < 3; ++i) {
      arrays[i].resize(blocks[i].get_device_bytes());
      std::tie(matrices[i]->data, matrices[i]->ld) = std::pair(arrays[i].data(), blocks[i].device_ld);
    }
    problem.diag = blas_diag::unit;  // avoids division by zero
  }

  level3_problem problem;
  std::vector<std::byte> arrays[3];
};

std::optional<timing_sample> calibrate_device(offload_device& device, const level3_problem& problem) {
  const index_t tile_size = choose_tile_size(problem, device);
  compile_kernels(device, tiling(problem, tile_size), is_scheduler_cancelled);
  const calibration_problem calibration(problem, get_max_block_order(max_block_bytes, problem.type));
  const level3_problem& timed = calibration.problem;
  return take_fastest_sample(timed.get_workload(), [&] {
    index_t completed_tile_count = 0;
    return measure_seconds([&] { stream_tiles(device, tiling(timed, tile_size), completed_tile_count); });
  });
}

// False if it modified nothing.
bool try_on_idle_device(const level3_call& call, const call_profile& profile, workload remaining_work,
                        tile_progress progress) {
  const index_t first_index = progress.completed_tile_count;
  const auto run_remaining_tiles = [&](offload_device& device) {
    if (progress.tile_size != 0 && progress.tile_size != choose_tile_size(call.problem, device)) return false;
    stream_remaining_tiles(device, call.problem, progress);
    return true;
  };
  if (get_scheduler().try_on_idle_device(profile, remaining_work, run_remaining_tiles)) return true;
  if (progress.completed_tile_count == first_index) return false;
  complete_on_host(call, progress);
  return true;
}

void run_with_migration(const level3_call& call, const call_profile& profile) {
  const index_t tile_size = choose_tile_size(call.problem, max_block_bytes);
  const tiling tiles(call.problem, tile_size);
  const auto scale_workload = [total = profile.work](double flops) {
    return workload{flops, total.bytes * flops / total.flops};
  };
  double remaining_flops = profile.work.flops;
  for (index_t index = 0; index < tiles.get_tile_count(); ++index) {
    const std::vector<level3_problem> steps = tiles.get_steps(index);
    if (steps.empty()) continue;
    const workload remaining_work = scale_workload(remaining_flops);
    if (get_scheduler().should_offload(profile, remaining_work) && !consume_suspended_call() &&
        try_on_idle_device(call, profile, remaining_work, {tile_size, index}))
      return;
    double flops = 0, seconds = 0;
    for (const level3_problem& step : steps) {
      seconds += measure_seconds([&] { run_on_host(step, call.caller); });
      flops += step.count_flops();
    }
    get_scheduler().record_host_time(profile, {scale_workload(flops), seconds});
    remaining_flops -= flops;
  }
}

void run_where_faster(const level3_call& call) {
  if (consume_suspended_call()) return complete_on_host(call);
  const level3_problem& problem = call.problem;
  const call_profile profile{problem.get_name(), problem.type, problem.get_workload(),
                             [problem](offload_device& device) { return calibrate_device(device, problem); }};
  automatic_scheduler& scheduler = get_scheduler();
  if (profile.work.flops >= min_migration_flops && !scheduler.should_offload(profile, profile.work) &&
      scheduler.request_early_calibration(profile))
    return run_with_migration(call, profile);
  if (scheduler.should_offload(profile, profile.work) && try_on_idle_device(call, profile, profile.work, {}))
    return;
  scheduler.record_host_call(profile, measure_seconds([&] { complete_on_host(call); }));
}

}  // namespace

void run_level3_call(const level3_call& call) {
  const level3_problem& problem = call.problem;
  const bool can_resume_on_host = can_run_on_host(problem, call.caller);
  const bool has_host = can_resume_on_host || call.forward_to_host;
  if (has_host) {
    if (!may_offload_level3()) return complete_on_host(call);
    if (get_offload_mode() == offload_mode::automatic) {
      if (!can_resume_on_host || problem.count_flops() < min_offload_flops) return complete_on_host(call);
      return run_where_faster(call);
    }
  }
  tile_progress progress;
  const auto try_remaining_tiles = [&](bool has_fallback) {
    return try_on_device(problem.get_name().c_str(), problem.type, has_fallback,
                         [&](offload_device& device) { stream_remaining_tiles(device, problem, progress); });
  };
  if (try_remaining_tiles(has_host)) return;
  // A host with only the C interface can run a whole call, but cannot resume a tiled one.
  if (can_resume_on_host || progress.completed_tile_count == 0) return complete_on_host(call, progress);
  try_remaining_tiles(false);
}

}  // namespace gpublas::compat
