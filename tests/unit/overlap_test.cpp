// The overlap tests between strided memory regions.
#include <gpublas/detail/core/overlap.hpp>
#include <gpublas/view.hpp>
#include <set>

#include "../support/common.hpp"

using namespace test;
namespace detail = gb::detail;

TEST_SUITE_BEGIN("overlap");

TEST_CASE("the overlap tests agree with an enumeration of every address") {
  std::mt19937 random(5);
  const auto draw_below = [&](int limit) { return static_cast<index_t>(random() % limit); };
  int overlap_count = 0, error_count = 0;
  for (int round = 0; round < 50000; ++round) {
    gb::batching batches[2];
    detail::memory_region regions[2];
    std::multiset<index_t> addresses[2];
    const index_t common_pitch = 4 + draw_below(12);
    for (int i = 0; i < 2; ++i) {
      batches[i] = {true, 1 + draw_below(3), draw_below(30), nullptr};
      if (draw_below(2) == 0)
        batches[i] =
            gb::batch(gb::matrix_view<float>{}, {draw_below(60), draw_below(60), draw_below(60)}).batch;
      regions[i] = {draw_below(40),    1 + draw_below(4),
                    1 + draw_below(4), draw_below(2) == 0 ? common_pitch : 4 + draw_below(12),
                    &batches[i],       1};
      for (index_t index = 0; index < batches[i].count * regions[i].outer_size * regions[i].inner_size;
           ++index)
        addresses[i].insert(
            regions[i].start +
            batches[i].get_entry_offset(index / regions[i].inner_size / regions[i].outer_size) +
            index / regions[i].inner_size % regions[i].outer_size * regions[i].pitch +
            index % regions[i].inner_size);
    }
    const bool expects_overlap = std::any_of(addresses[0].begin(), addresses[0].end(), [&](index_t address) {
      return addresses[1].count(address) > 0;
    });
    const bool expects_self_overlap =
        std::adjacent_find(addresses[0].begin(), addresses[0].end()) != addresses[0].end();
    overlap_count += expects_overlap ? 1 : 0;
    error_count += detail::are_overlapping(regions[0], regions[1]) == expects_overlap &&
                           detail::has_overlapping_entries(regions[0]) == expects_self_overlap
                       ? 0
                       : 1;
  }
  CHECK(error_count == 0);
  CHECK(overlap_count > 10000);
  CHECK(overlap_count < 40000);
}

// A check that is quadratic in `size` would take hours.
TEST_CASE("interleaved batches with different strides are checked for overlap in near-linear time") {
  constexpr index_t size = 200'000;
  const auto check_overlap = [](detail::memory_region x, index_t x_stride, detail::memory_region y,
                                index_t y_stride) {
    const gb::batching x_batch{true, size, x_stride, nullptr}, y_batch{true, size, y_stride, nullptr};
    x.batch = &x_batch;
    y.batch = &y_batch;
    CHECK_FALSE(detail::are_overlapping(x, y));
    CHECK_FALSE(detail::are_overlapping(y, x));
    --y.start;
    CHECK(detail::are_overlapping(x, y));
  };
  // Even and odd elements; the left and right halves of rows, with y on every third row; and two segments
  // each.
  check_overlap({0, 1, size, 2 * size}, 2, {1, 1, size, 2 * size + 2}, 2);
  check_overlap({0, 1, size, 2 * size}, 1, {size, 1, size, 6 * size}, 1);
  check_overlap({0, 1, 2, 2 * size + 1}, 1, {size, 1, 2, 2 * size + 2}, 1);
}

TEST_SUITE_END();
