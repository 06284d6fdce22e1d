#ifdef __cplusplus
R"CL(#if 1
#line 4 "common/vector_access.cl"
#endif
// Loads and stores of vectors. A conjugated vector is conjugated as it is loaded and stored.
// Defines: those of packet.cl; STRIDED, 0 if every increment is 1.
typedef struct {
  long offset, step, stride;  // of element 0, between elements, and between a batch's entries
  long table;                 // where its entries' offsets start in the table, or -1
  long conjugate;
} vector_args;

typedef struct {
  global output_storage_t* first;
  long step;  // in components
  bool conjugate;
} vector;

#define VECTOR(name, entry) make_vector(args.name, STRIDED ? args.name.step : 1, name##_data, table, entry)
INLINE vector make_vector(const vector_args layout, long step, global output_storage_t* data,
                          global const long* table, long entry) {
  const long start = layout.offset + (layout.table < 0 ? entry * layout.stride : table[layout.table + entry]);
  const vector x = {data + start * COMPONENT_COUNT, step * COMPONENT_COUNT, layout.conjugate != 0};
  return x;
}

INLINE scalar read_element(global const output_storage_t* address) {
  scalar x;
  UNROLL
  for (int i = 0; i < COMPONENT_COUNT; ++i) ((real*)&x)[i] = widen_output(address[i]);
  return x;
}

INLINE void write_element(global output_storage_t* address, scalar x) {
  UNROLL
  for (int i = 0; i < COMPONENT_COUNT; ++i) address[i] = narrow_output(((const real*)&x)[i]);
}

INLINE scalar load_element(const vector accessor, long i) {
  return conjugate_if(read_element(accessor.first + i * accessor.step), accessor.conjugate);
}
INLINE void store_element(const vector accessor, long i, scalar x) {
  write_element(accessor.first + i * accessor.step, conjugate_if(x, accessor.conjugate));
}

#define FULL_PACKET ((int2)(0, PACKET_SIZE))

// Which elements of the packet that starts at i lie between `begin` and `end`.
INLINE int2 get_valid_lanes(long i, long begin, long end) {
  return (int2)((int)clamp(begin - i, 0L, (long)PACKET_SIZE), (int)clamp(end - i, 0L, (long)PACKET_SIZE));
}

// The packet from element i on, in one access if it can be.
INLINE packet load_packet(const vector accessor, long i, int2 valid_lanes) {
  global const output_storage_t* source = accessor.first + i * accessor.step;
  packet x;
  if (accessor.step != COMPONENT_COUNT || !is_full_packet(valid_lanes)) {
    x = read_elements(source, accessor.step, valid_lanes);
  } else {
    x = is_aligned(source) ? read_full_packet(source) : read_elements(source, COMPONENT_COUNT, FULL_PACKET);
  }
  return conjugate_packet_if(x, accessor.conjugate);
}

// A full contiguous packet that is misaligned. 16-bit elements are stored in pairs, since every store costs a
// pass through the cache.
INLINE void write_misaligned(global output_storage_t* target, packet x) {
#if PACKET_REALS == 8 && !UNALIGNED_PACKETS && __ENDIAN_LITTLE__
  PACKET_BITS bits;
  NARROW(OUT_FORMAT, PACKET_REALS, bits, x);
  const uint* pairs = (const uint*)&bits;
  const bool is_odd = (uint)(size_t)target % 4 != 0;
  if (is_odd) target[0] = (output_storage_t)pairs[0], target[7] = (output_storage_t)(pairs[3] >> 16);
  UNROLL
  for (int i = 0; i < 3; ++i)
    ((global uint*)(target + is_odd))[i] = is_odd ? pairs[i] >> 16 | pairs[i + 1] << 16 : pairs[i];
  if (!is_odd) ((global uint*)target)[3] = pairs[3];
#else
  write_elements(target, COMPONENT_COUNT, FULL_PACKET, x);
#endif
}

INLINE void store_packet(const vector accessor, long i, int2 valid_lanes, packet x) {
  global output_storage_t* target = accessor.first + i * accessor.step;
  x = conjugate_packet_if(x, accessor.conjugate);
  if (accessor.step != COMPONENT_COUNT || !is_full_packet(valid_lanes)) {
    write_elements(target, accessor.step, valid_lanes, x);
  } else if (is_aligned(target)) {
    write_full_packet(target, x);
  } else {
    write_misaligned(target, x);
  }
}

// How far before element 0 packets must start, to fall on multiples of `elements`, a power of two, in memory.
INLINE int get_misalignment(const vector accessor, int elements) {
  return accessor.step == COMPONENT_COUNT
             ? (uint)(size_t)accessor.first / (uint)(PACKET_BYTES / PACKET_SIZE) & (elements - 1)
             : 0;
}
#if 0
)CL" "#endif\n"
#endif
