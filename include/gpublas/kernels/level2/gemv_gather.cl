#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/gemv_gather.cl"
#endif
// The kernels of a matrix-vector product that are divided by outputs.
// Defines: GROUP_SIZE, DOTS, AXPYS, PTX and TERMS_PER_ITERATION.
//
// gemv_gather and gemv_stream read the matrix, and need no workspace. gemv_gather suits narrow bands and
// matrices of up to medium size. gemv_reduce_partials reads the partial sums of gemv_tiled. It and
// gemv_gather divide the terms of an output into args.threads_per_output interleaved slices, one per
// work-item.

// Makes the preceding loads issue together. Otherwise ptxas saves registers by serializing them.
INLINE void fence_loads(void) {
  if (PTX) mem_fence(CLK_LOCAL_MEM_FENCE);
}

typedef struct {
  int entry, output, slice;
  uint local_output;  // the index among the outputs of the work-group
} thread_coord;

// To coalesce loads, adjacent work-items have adjacent slices for dots, and adjacent outputs otherwise.
INLINE thread_coord get_thread_coord(const level2_args args, bool is_dot) {
  const uint id = get_local_id(0), outputs_per_group = GROUP_SIZE / args.threads_per_output,
             local_output = is_dot ? id / args.threads_per_output : id & (outputs_per_group - 1);
  const long flat_output = (long)get_group_id(0) * outputs_per_group + local_output;
  const int entry =
      args.entry_count == 1 ? flat_output >= args.output_count : flat_output / args.output_count;
  const thread_coord coord = {entry, args.first_output + (int)(flat_output - (long)entry * args.output_count),
                              is_dot ? id & (args.threads_per_output - 1) : id / outputs_per_group,
                              local_output};
  return coord;
}

// The terms that are loaded together at the ends of a range.
#define EDGE_TERMS_PER_ITERATION ((TERMS_PER_ITERATION + 1) / 2)

// The terms of one output. It is their outer index for a dot, and their inner index for axpys.
typedef struct {
  vector a, x;
  int output;
  bool is_dot, conjugate;
} term_sequence;

INLINE global const output_storage_t* get_term_address(const level2_args args, const term_sequence terms,
                                                       int term) {
  return get_inner_vector(args, terms.a, terms.is_dot ? terms.output : term) +
         (long)(terms.is_dot ? term : terms.output) * COMPONENT_COUNT;
}

INLINE scalar add_terms(const level2_args args, const term_sequence terms, int first, scalar sum) {
  global const output_storage_t* source = get_term_address(args, terms, first);
  long step = get_term_address(args, terms, first + args.threads_per_output) - source;
  const long stride_increment = terms.is_dot ? 0
                                             : args.stride_increment * args.threads_per_output *
                                                   args.threads_per_output * COMPONENT_COUNT;
  vector x = terms.x;
  x.first += first * x.step;
  scalar elements[TERMS_PER_ITERATION], factors[TERMS_PER_ITERATION];
  UNROLL
  for (int l = 0; l < TERMS_PER_ITERATION;
       ++l, source += step, step += stride_increment, x.first += args.threads_per_output * x.step)
    elements[l] = read_element(source), factors[l] = load_element(x, 0);
  fence_loads();
  UNROLL
  for (int l = 0; l < TERMS_PER_ITERATION; ++l)
    sum = multiply_add(conjugate_if(elements[l], terms.conjugate), factors[l], sum);
  return sum;
}

// A term outside `range` loads the nearest one inside, so the loads need no branches.
INLINE scalar add_edge_terms(const level2_args args, const term_sequence terms, int first, int2 range,
                             scalar sum) {
  scalar elements[EDGE_TERMS_PER_ITERATION], factors[EDGE_TERMS_PER_ITERATION];
  UNROLL
  for (int l = 0; l < EDGE_TERMS_PER_ITERATION; ++l) {
    const int term = clamp(first + l * args.threads_per_output, range.x, range.y - 1);
    elements[l] = read_element(get_term_address(args, terms, term));
    factors[l] = load_element(terms.x, term);
  }
  fence_loads();
  UNROLL
  for (int l = 0; l < EDGE_TERMS_PER_ITERATION; ++l) {
    const int term = first + l * args.threads_per_output;
    const scalar new_sum = multiply_add(conjugate_if(elements[l], terms.conjugate), factors[l], sum);
    sum = term >= range.x && term < range.y ? new_sum : sum;
  }
  return sum;
}

// Sums one slice of the terms in `range`, from `first` on. Terms in `interior_range` need no bounds checks.
INLINE scalar sum_terms(const level2_args args, const term_sequence terms, int first, int2 range,
                        int2 interior_range) {
  scalar sum = 0;
  NO_UNROLL
  while (first < range.y && range.x < range.y) {
    NO_UNROLL
    for (; first >= interior_range.x &&
           (TERMS_PER_ITERATION - 1) * args.threads_per_output < interior_range.y - first;
         first += TERMS_PER_ITERATION * args.threads_per_output)
      sum = add_terms(args, terms, first, sum);
    if (first >= range.y) break;
    sum = add_edge_terms(args, terms, first, range, sum);
    first += EDGE_TERMS_PER_ITERATION * args.threads_per_output;
  }
  return sum;
}

INLINE scalar sum_dot_terms(const level2_args args, const vector a, const vector x,
                            const thread_coord coord) {
  const int2 range = get_inner_range(args, coord.output);
  const term_sequence terms = {a, x, coord.output, true, args.conjugate_dots};
  return sum_terms(args, terms, range.x + coord.slice, range, range);
}

// args.chunk_size adjacent outputs iterate over the same outer indices, so their loads are contiguous.
INLINE scalar sum_axpy_terms(const level2_args args, const vector a, const vector x,
                             const thread_coord coord) {
  const int2 first = get_outer_range(args, coord.output & -args.chunk_size),
             last = get_outer_range(args, coord.output | (args.chunk_size - 1));
  const term_sequence terms = {a, x, coord.output, false, args.conjugate_axpys};
  return sum_terms(args, terms, first.x + coord.slice, get_outer_range(args, coord.output),
                   (int2)(last.x, first.y));
}

// Returns the sum of an output's slices to the work-item with slice 0, by get_thread_coord(args, false).
INLINE scalar reduce_slices(const level2_args args, local scalar* sums, scalar sum) {
  const uint id = get_local_id(0);
  for (uint half_size = GROUP_SIZE / 2; half_size * args.threads_per_output >= GROUP_SIZE; half_size /= 2) {
    if (id >= half_size && id < 2 * half_size) sums[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < half_size) sum += sums[id + half_size];
  }
  return sum;
}

LEVEL2_KERNEL(gemv_gather) {
  local scalar sums[GROUP_SIZE], dot_sums[GROUP_SIZE];
  const thread_coord coord = get_thread_coord(args, false);
  scalar sum = 0;
#if DOTS
  const thread_coord dot_coord = get_thread_coord(args, true);
  dot_sums[dot_coord.slice * (GROUP_SIZE / args.threads_per_output) + dot_coord.local_output] =
      dot_coord.entry < args.entry_count
          ? sum_dot_terms(args, MATRIX(dot_coord.entry), VECTOR(x, dot_coord.entry), dot_coord)
          : 0;
#endif
  if (AXPYS && coord.entry < args.entry_count)
    sum = sum_axpy_terms(args, MATRIX(coord.entry), VECTOR(x, coord.entry), coord);
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = reduce_slices(args, sums, DOTS ? sum + dot_sums[get_local_id(0)] : sum);
  if (coord.slice == 0 && coord.entry < args.entry_count) APPLY_EPILOGUE(coord.entry, coord.output, sum);
#if PTX
  if (args.has_copy_target && is_last_group_arrival(counters, get_num_groups(0), (local int*)sums)) {
    const vector source = VECTOR(y, 0),
                 target = make_vector(args.copy_target, args.copy_target.step, x_data, table, 0);
    for (int i = get_local_id(0) * PACKET_SIZE; i < args.output_count; i += GROUP_SIZE * PACKET_SIZE) {
      const int2 valid_lanes = get_valid_lanes(i, 0, args.output_count);
      store_packet(target, i, valid_lanes, load_packet(source, i, valid_lanes));
    }
  }
#endif
}

// For axpys of a full matrix with enough outputs to occupy the device. Each work-item computes PACKET_SIZE
// evenly spaced outputs.
#define STREAM_UNROLL (PACKET_SIZE == 8 ? 4 : 8)
LEVEL2_KERNEL(gemv_stream) {
  const long id = (long)get_group_id(0) * GROUP_SIZE + get_local_id(0);
  const int spacing = (args.output_count - 1u) / PACKET_SIZE + 1;
  const int entry = args.entry_count == 1 ? id >= spacing : id / spacing, first = id - (long)entry * spacing;
  if (entry >= args.entry_count) return;
  const vector a = MATRIX(entry), x = VECTOR(x, entry), y = VECTOR(y, entry);
  scalar sums[PACKET_SIZE] = {0};
  NO_UNROLL
  for (int j = 0; j < args.outer_size; j += STREAM_UNROLL) {
    scalar elements[STREAM_UNROLL][PACKET_SIZE], scales[STREAM_UNROLL];
    UNROLL
    for (int l = 0; l < STREAM_UNROLL; ++l) {
      const int outer = j + min(l, args.outer_size - j - 1);
      scales[l] = load_element(x, outer);
      UNROLL
      for (uint e = 0; e < PACKET_SIZE; ++e)
        elements[l][e] =
            read_element(a.first + outer * a.step +
                         (ulong)min(first + e * spacing, args.output_count - 1u) * COMPONENT_COUNT);
    }
    fence_loads();
    UNROLL
    for (int l = 0; l < STREAM_UNROLL; ++l) {
      UNROLL
      for (int e = 0; e < PACKET_SIZE; ++e)
        if (l < args.outer_size - j)
          sums[e] = multiply_add(conjugate_if(elements[l][e], args.conjugate_axpys), scales[l], sums[e]);
    }
  }
  const scalar alpha = COEFFICIENT(alpha, entry), beta = COEFFICIENT(beta, entry);
  UNROLL
  for (uint e = 0; e < PACKET_SIZE; ++e) {
    const uint i = first + e * spacing;
    if (i < (uint)args.output_count) store_element(y, i, scale_output(y, alpha, beta, i, sums[e]));
  }
}

LEVEL2_KERNEL(gemv_reduce_partials) {
  local scalar sums[GROUP_SIZE];
  const thread_coord coord = get_thread_coord(args, false);
  scalar sum = 0;
  if (DOTS && coord.entry < args.entry_count) {
    const int2 range = get_block_inner_range(args, coord.output / args.block_size);
    const int segment_count = range.y > range.x ? (range.y - range.x - 1) / args.segment_size + 1 : 0;
#pragma unroll 4
    for (int segment = coord.slice; segment < segment_count; segment += args.threads_per_output)
      sum += get_dot_partials(args, workspace, coord.entry, segment)[coord.output];
  }
  const int2 outer_range = get_outer_range(args, coord.output);
  if (AXPYS && coord.entry < args.entry_count && outer_range.x < outer_range.y) {
    const int last = (outer_range.y - 1) / args.block_size;
#pragma unroll 4
    for (int block = outer_range.x / args.block_size + coord.slice; block <= last;
         block += args.threads_per_output) {
      // The last step_overlap indices of a step also belong to the next step, whose partial sums follow
      // directly.
      global const scalar* partial = get_axpy_partials(args, workspace, coord.entry, block, coord.output);
      const bool is_in_overlap = (~(coord.output - get_block_inner_range(args, block).x) &
                                  ((1 << args.log2_step_size) - 1)) < args.step_overlap;
      const scalar second = partial[is_in_overlap ? args.step_overlap : 0];
      sum += is_in_overlap ? partial[0] + second : partial[0];
    }
  }
  sum = reduce_slices(args, sums, sum);
  if (coord.slice == 0 && coord.entry < args.entry_count) APPLY_EPILOGUE(coord.entry, coord.output, sum);
}
#if 0
)CL" "#endif\n"
#endif
