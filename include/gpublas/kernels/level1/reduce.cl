#ifdef __cplusplus
R"CL(#if 1
#line 4 "level1/reduce.cl"
#endif
// Sums, norms and searches for an index. Each work-group reduces `chunk_size` elements. The partial results
// are merged in a fixed order, by the last group to arrive or, without PTX, by a second launch.
// detail/level1/reduce.hpp mirrors the struct. Needs the vector prelude and these defines:
//   OPERATION         one of the enumeration below
//   UNROLL_FACTOR     the packets of a vector that a work-item loads before it accumulates any
//   NARROW_RANGE      1 if no square of an element can overflow or underflow in `real`
//   PACKET_ALIGNMENT  of the chunks of x, in elements
//   COUNTER_COUNT     the counters that precede the partial results in `counters`
//   GROUP_SIZE        a power of two
enum { DOT, SUM, ABSOLUTE_SUM, NORM, MAX_MAGNITUDE, MIN_MAGNITUDE, MAX_VALUE, MIN_VALUE };
#define IS_SEARCH (OPERATION >= MAX_MAGNITUDE)

typedef struct {
  vector_args x, y;
  coefficient_args alpha, beta;  // alpha is added to a sum
  long size, chunk_size, group_count;
  long result_offset;  // in bytes
  long result_type, is_second_pass;
} reduce_args;

typedef char arguments_match_the_host[sizeof(reduce_args) == ARGS_BYTES ? 1 : -1];

// A norm sums the squares of small, medium and large values separately, and scales the small and large ones
// into range (Blue's algorithm). The thresholds allow 2^39 terms.
#if REAL_BYTES == 4
typedef SIZED(int, PACKET_REALS) iteration_packet;
#define LARGE_THRESHOLD 0x1p44f
#define SMALL_SCALE 0x1p86f
#define LARGE_SCALE 0x1p-84f
#else
typedef SIZED(long, PACKET_REALS) iteration_packet;
#define LARGE_THRESHOLD 0x1p480
#define SMALL_SCALE 0x1p563
#define LARGE_SCALE 0x1p-544
#endif

// The accumulators of a work-item, by lane. A search keeps its best key in `sum`, with the iteration that
// found it.
typedef struct {
  packet sum, small, large;
  iteration_packet iteration;
} accumulators;

typedef struct {
  real values[4];  // a sum's components; a norm's medium, small and large sums; or a search's key
  long index;
} partial_result;

// A search finds the maximum key. A NaN is better than every number, and the first of equal keys is kept.
#define IS_BETTER(key, best) (!((key) <= (best)) && (best) == (best))

INLINE void update_best(accumulators* current, packet key, iteration_packet iteration) {
  const iteration_packet is_better = IS_BETTER(key, current->sum);
  current->sum = is_better ? key : current->sum;
  current->iteration = is_better ? iteration : current->iteration;
}

INLINE void accumulate_packet(accumulators* current, packet x, packet y, int2 valid_lanes, int iteration) {
  if (OPERATION == DOT) current->sum += multiply_packets(x, y);
  if (OPERATION == SUM) current->sum += x;
  if (OPERATION == ABSOLUTE_SUM) current->sum += fabs(x);
  if (OPERATION == NORM) {
    const packet magnitude = fabs(x), large = magnitude > LARGE_THRESHOLD ? x * LARGE_SCALE : 0,
                 small = magnitude < 1 / LARGE_THRESHOLD ? x * SMALL_SCALE : 0;
    const packet medium = magnitude > LARGE_THRESHOLD || magnitude < 1 / LARGE_THRESHOLD ? 0 : x;
    current->sum += NARROW_RANGE ? x * x : medium * medium;
    if (!NARROW_RANGE) current->large += large * large, current->small += small * small;
  }
  if (IS_SEARCH) {
    packet key = OPERATION <= MIN_MAGNITUDE ? fabs(x) : x;
#if COMPONENT_COUNT == 2
    key += make_complex_packet(key.odd, key.even);
#endif
    if (OPERATION == MIN_MAGNITUDE || OPERATION == MIN_VALUE) key = -key;
    if (!is_full_packet(valid_lanes)) key = select_lanes(key, valid_lanes, -INFINITY);
    update_best(current, key, (iteration_packet)iteration);
  }
}

INLINE partial_result make_reduction_identity(void) {
  const partial_result identity = {{IS_SEARCH ? -INFINITY : 0}, 0};
  return identity;
}

INLINE partial_result merge_results(partial_result result, const partial_result other) {
  if (IS_SEARCH) {
    const bool is_better = IS_BETTER(other.values[0], result.values[0]),
               is_worse = IS_BETTER(result.values[0], other.values[0]);
    if (is_better || (!is_worse && other.index < result.index))
      result.values[0] = other.values[0], result.index = other.index;
  } else {
    UNROLL
    for (int i = 0; i < (OPERATION == NORM ? 3 : COMPONENT_COUNT); ++i) result.values[i] += other.values[i];
  }
  return result;
}

// A work-item on a CPU runs thousands of iterations, whose rounding errors are biased if the terms are
// similar. So it sums blocks of BLOCK_ITERATIONS iterations separately.
#define SUMS_IN_BLOCKS (GROUP_SIZE == 1 && !IS_SEARCH)
#define BLOCK_ITERATIONS 32
INLINE void flush_sums(accumulators* target, accumulators* source) {
  target->sum += source->sum, target->small += source->small, target->large += source->large;
  source->sum = source->small = source->large = 0;
}

// On a CPU each unrolled iteration has its own accumulator, or every comparison would depend on the previous
// one.
#define SEARCHES_IN_BLOCKS (GROUP_SIZE == 1 && IS_SEARCH)

// The partial result of this work-item's packets among the elements from `begin` to `end`.
INLINE partial_result reduce_range(const vector x, const vector y, long begin, long end) {
  const accumulators initial = {(packet)(IS_SEARCH ? -INFINITY : 0), (packet)0, (packet)0,
                                (iteration_packet)-1};
  const long first_index = begin + get_local_id(0) * PACKET_SIZE, stride = GROUP_SIZE * PACKET_SIZE,
             last_unrolled_index = end - (UNROLL_FACTOR - 1) * stride - PACKET_SIZE;
  const bool is_contiguous_and_aligned =
      x.step == COMPONENT_COUNT && is_aligned(x.first + first_index * COMPONENT_COUNT) &&
      (OPERATION != DOT ||
       (y.step == COMPONENT_COUNT && is_aligned(y.first + first_index * COMPONENT_COUNT)));
  accumulators current = initial, flushed = initial;
  int iteration = 0, block_end = BLOCK_ITERATIONS;
  for (long i = first_index; i < end;) {
    if (SUMS_IN_BLOCKS && iteration >= block_end)
      flush_sums(&flushed, &current), block_end += BLOCK_ITERATIONS;
    if (is_contiguous_and_aligned && i >= 0 && i <= last_unrolled_index) {
      do {
        PACKET_BITS x_bits[UNROLL_FACTOR], y_bits[UNROLL_FACTOR] = {0};
        UNROLL
        for (int j = 0; j < UNROLL_FACTOR; ++j) {
          x_bits[j] = *(global const packet_bits*)(x.first + (i + j * stride) * COMPONENT_COUNT);
          if (OPERATION == DOT)
            y_bits[j] = *(global const packet_bits*)(y.first + (i + j * stride) * COMPONENT_COUNT);
        }
        accumulators unrolled = initial;
        UNROLL
        for (int j = 0; j < UNROLL_FACTOR; ++j, ++iteration, i += stride)
          accumulate_packet(SEARCHES_IN_BLOCKS ? &unrolled : &current,
                            conjugate_packet_if(widen_packet(x_bits[j]), x.conjugate),
                            conjugate_packet_if(widen_packet(y_bits[j]), y.conjugate), FULL_PACKET,
                            iteration);
        if (SEARCHES_IN_BLOCKS) update_best(&current, unrolled.sum, unrolled.iteration);
      } while (SUMS_IN_BLOCKS && iteration < block_end && i <= last_unrolled_index);
    } else {
      const int2 valid_lanes = i >= 0 && i + PACKET_SIZE <= end ? FULL_PACKET : get_valid_lanes(i, 0, end);
      accumulate_packet(&current, load_packet(x, i, valid_lanes),
                        OPERATION == DOT ? load_packet(y, i, valid_lanes) : 0, valid_lanes, iteration);
      ++iteration, i += stride;
    }
  }
  if (SUMS_IN_BLOCKS) flush_sums(&current, &flushed);

  partial_result total = make_reduction_identity();
  UNROLL
  for (int lane = 0; lane < PACKET_REALS; ++lane) {
    partial_result lane_result = {{0, ((real*)&current.small)[lane], ((real*)&current.large)[lane]}, 0};
    lane_result.values[OPERATION <= SUM ? lane % COMPONENT_COUNT : 0] = ((real*)&current.sum)[lane];
    const long best_iteration = ((const int*)&current.iteration)[lane * REAL_BYTES / 4];
    lane_result.index =
        best_iteration < 0 ? 0 : first_index + best_iteration * stride + lane / COMPONENT_COUNT;
    total = merge_results(total, lane_result);
  }
  return total;
}

// Only work-item 0 receives the work-group's result.
INLINE partial_result reduce_in_group(local partial_result* scratch, partial_result partial) {
  for (uint half_size = GROUP_SIZE / 2; half_size > 0; half_size /= 2) {
    if (get_local_id(0) >= half_size && get_local_id(0) < 2 * half_size) scratch[get_local_id(0)] = partial;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) < half_size) partial = merge_results(partial, scratch[get_local_id(0) + half_size]);
  }
  return partial;
}

INLINE real compute_norm(const partial_result sums) {
  const real medium = sums.values[0], small = sums.values[1], large = sums.values[2];
  if (large > 0) return sqrt(large + medium * LARGE_SCALE * LARGE_SCALE) * (1 / LARGE_SCALE);
  if (medium == 0) return sqrt(small) * (1 / SMALL_SCALE);
  return sqrt(medium + small * (1 / SMALL_SCALE) * (1 / SMALL_SCALE));
}

KERNEL(GROUP_SIZE)
void reduce(const reduce_args args, global output_storage_t* x_data, global output_storage_t* y_data,
            global uchar* result, global uint* counters, COEFFICIENT_PARAMETERS) {
  local partial_result scratch[GROUP_SIZE];
  global partial_result* group_results = (global partial_result*)(counters + COUNTER_COUNT);
  const bool is_leader = get_local_id(0) == 0;
  partial_result partial = make_reduction_identity();
  if (!args.is_second_pass) {
    const vector x = VECTOR(x, 0);
    const long begin = get_group_id(0) * args.chunk_size - get_misalignment(x, PACKET_ALIGNMENT);
    partial = reduce_range(x, VECTOR(y, 0), begin, min(begin + args.chunk_size, args.size));
  } else {
    for (int i = get_local_id(0); i < args.group_count; i += GROUP_SIZE)
      partial = merge_results(partial, group_results[i]);
  }
  partial = reduce_in_group(scratch, partial);

  if (args.group_count > 1 && !args.is_second_pass) {
    if (is_leader) group_results[get_group_id(0)] = partial;
#if PTX
    if (!is_last_group_arrival(counters, args.group_count, (local int*)scratch)) return;
    partial = make_reduction_identity();
    for (int i = get_local_id(0); i < args.group_count; i += GROUP_SIZE)
      partial = merge_results(partial, group_results[i]);
    partial = reduce_in_group(scratch, partial);
#else
    return;
#endif
  }
  if (!is_leader) return;
  if (IS_SEARCH) {
    if (args.result_type == INT32) *(global uint*)(result + args.result_offset) = partial.index;
    if (args.result_type == INT64) *(global long*)(result + args.result_offset) = partial.index;
  } else {
    scalar sum = 0;
    UNROLL
    for (int lane = 0; lane < COMPONENT_COUNT; ++lane)
      ((real*)&sum)[lane] = OPERATION == NORM ? compute_norm(partial) : partial.values[lane];
    write_scalar(result + args.result_offset, args.result_type, sum + COEFFICIENT(alpha, 0));
  }
}
#if 0
)CL" "#endif\n"
#endif
