#ifdef __cplusplus
R"CL(#if 1
#line 4 "common/packet.cl"
#endif
// Packets: PACKET_SIZE consecutive elements in the output's format, held as one vector of reals.
// `valid_lanes` says which elements exist: from valid_lanes.x up to valid_lanes.y. Defines: PACKET_SIZE;
// PACKET_REALS, its components; PACKET_BITS, an integer type of its stored size; PARTIAL_PACKETS, if a packet
// may extend past its operand; UNALIGNED_PACKETS, if it may start at any element.
typedef SIZED(REAL, PACKET_REALS) packet;
#define PACKET_BYTES (PACKET_REALS * (int)sizeof(output_storage_t))

#if UNALIGNED_PACKETS
typedef PACKET_BITS __attribute__((aligned(2))) packet_bits;
#define FOR_EACH_VALID_COMPONENT(i, valid_lanes)                            \
  _Pragma("unroll 1") for (int i = max(valid_lanes.x, 0) * COMPONENT_COUNT; \
                           i < min(valid_lanes.y, PACKET_SIZE) * COMPONENT_COUNT; ++i)
#else
typedef PACKET_BITS packet_bits;
#define FOR_EACH_VALID_COMPONENT(i, valid_lanes)                                                       \
  _Pragma("unroll") for (int i = 0; i < PACKET_REALS; ++i) if (i / COMPONENT_COUNT >= valid_lanes.x && \
                                                               i / COMPONENT_COUNT < valid_lanes.y)
#endif

INLINE bool is_full_packet(int2 valid_lanes) {
  return !PARTIAL_PACKETS || (valid_lanes.x <= 0 && valid_lanes.y >= PACKET_SIZE);
}
INLINE bool is_aligned(global const output_storage_t* address) {
  return UNALIGNED_PACKETS || (uint)(size_t)address % PACKET_BYTES == 0;
}

INLINE real widen_output(output_storage_t stored) {
  real value;
  WIDEN(OUT_FORMAT, 1, value, stored);
  return value;
}

INLINE output_storage_t narrow_output(real value) {
  output_storage_t stored;
  NARROW(OUT_FORMAT, 1, stored, value);
  return stored;
}

INLINE packet widen_packet(PACKET_BITS bits) {
  packet x;
  WIDEN(OUT_FORMAT, PACKET_REALS, x, bits);
  return x;
}

INLINE packet read_full_packet(global const output_storage_t* source) {
  return widen_packet(*(global const packet_bits*)source);
}

#if UNALIGNED_PACKETS
// OpenCL's prefetch() does nothing on PoCL. The address need not be valid.
INLINE void prefetch_at_offset(global const void* base, long offset_bytes) {
#if defined(__x86_64__) || defined(__aarch64__)
  __builtin_prefetch((const void*)((size_t)base + offset_bytes));
#endif
}

// For traversing a matrix on a CPU, whose own prefetcher is too slow for a short inner dimension.
INLINE packet read_packet_with_prefetch(global const output_storage_t* source) {
  prefetch_at_offset(source, 4096);
  return read_full_packet(source);
}
#endif

INLINE void write_full_packet(global output_storage_t* target, packet x) {
  PACKET_BITS bits;
  NARROW(OUT_FORMAT, PACKET_REALS, bits, x);
  *(global packet_bits*)target = bits;
}

// Element by element, `step` components apart. What does not exist reads as zero.
INLINE packet read_elements(global const output_storage_t* source, long step, int2 valid_lanes) {
  output_storage_t components[PACKET_REALS] = {0};
  FOR_EACH_VALID_COMPONENT(i, valid_lanes) {
    components[i] = source[i / COMPONENT_COUNT * step + i % COMPONENT_COUNT];
  }
  packet x = 0;
  UNROLL
  for (int i = 0; i < PACKET_REALS; ++i) ((real*)&x)[i] = widen_output(components[i]);
  return x;
}

INLINE void write_elements(global output_storage_t* target, long step, int2 valid_lanes, packet x) {
  FOR_EACH_VALID_COMPONENT(i, valid_lanes) {
    target[i / COMPONENT_COUNT * step + i % COMPONENT_COUNT] = narrow_output(((const real*)&x)[i]);
  }
}

// For contiguous packets that are aligned if they are full.
INLINE packet read_packet(global const output_storage_t* source, int2 valid_lanes) {
  return is_full_packet(valid_lanes) ? read_full_packet(source)
                                     : read_elements(source, COMPONENT_COUNT, valid_lanes);
}

INLINE void write_packet(global output_storage_t* target, int2 valid_lanes, packet x) {
  if (is_full_packet(valid_lanes)) {
    write_full_packet(target, x);
  } else {
    write_elements(target, COMPONENT_COUNT, valid_lanes, x);
  }
}

#if COMPONENT_COUNT == 2
INLINE packet make_complex_packet(SIZED(REAL, PACKET_SIZE) real_parts,
                                  SIZED(REAL, PACKET_SIZE) imaginary_parts) {
  packet x = 0;
  x.even = real_parts;
  x.odd = imaginary_parts;
  return x;
}
INLINE packet broadcast_packet(scalar x) { return make_complex_packet(x.x, x.y); }
INLINE packet conjugate_packet_if(packet x, bool conjugate) {
  return x * make_complex_packet(1, conjugate ? -1 : 1);
}
INLINE packet multiply_packets(packet x, packet y) {
  return make_complex_packet(x.even, x.even) * y +
         make_complex_packet(-x.odd, x.odd) * make_complex_packet(y.odd, y.even);
}
// A real factor must not turn the other component of an Inf into NaN.
INLINE packet scale_packet(scalar factor, packet x) {
  return factor.y == 0 ? factor.x * x : multiply_packets(broadcast_packet(factor), x);
}
#else
INLINE packet broadcast_packet(scalar x) { return x; }
INLINE packet conjugate_packet_if(packet x, bool conjugate) { return x; }
INLINE packet multiply_packets(packet x, packet y) { return x * y; }
INLINE packet scale_packet(scalar factor, packet x) { return factor * x; }
#endif

// alpha x + beta y, where a zero coefficient leaves its term out. Adding -0 changes nothing.
INLINE packet combine_packets(scalar alpha, packet x, scalar beta, packet y) {
  if (is_zero(beta)) return is_zero(alpha) ? (packet)0 : scale_packet(alpha, x);
  return (is_zero(alpha) ? -(packet)0 : scale_packet(alpha, x)) + scale_packet(beta, y);
}

INLINE packet select_lanes(packet x, int2 valid_lanes, packet fallback) {
  packet lane = 0;
  UNROLL
  for (int i = 0; i < PACKET_REALS; ++i) ((real*)&lane)[i] = i / COMPONENT_COUNT;
  return lane >= (real)valid_lanes.x && lane < (real)valid_lanes.y ? x : fallback;
}

// Clears the imaginary part of element number `lane`, if the packet has such an element.
INLINE packet clear_imaginary_lane(packet x, int lane) {
  UNROLL
  for (int i = 1; i < PACKET_REALS && COMPONENT_COUNT == 2; i += 2)
    ((real*)&x)[i] = lane == i / 2 ? 0 : ((real*)&x)[i];
  return x;
}

#if UNALIGNED_PACKETS && PACKET_REALS >= 8
// A CPU's packets are long, so their halves are added as vectors.
INLINE scalar sum_lanes(packet x) {
#if PACKET_REALS == 16
  const SIZED(REAL, 4) four_sums = (x.lo + x.hi).lo + (x.lo + x.hi).hi;
#else
  const SIZED(REAL, 4) four_sums = x.lo + x.hi;
#endif
  const SIZED(REAL, 2) two_sums = four_sums.lo + four_sums.hi;
#if COMPONENT_COUNT == 2
  return two_sums;
#else
  return two_sums.x + two_sums.y;
#endif
}
#else
INLINE scalar sum_lanes(packet x) {
  scalar sum = -(scalar)0;
  UNROLL
  for (int i = 0; i < PACKET_SIZE; ++i) sum += ((const scalar*)&x)[i];
  return sum;
}
#endif
#if 0
)CL" "#endif\n"
#endif
