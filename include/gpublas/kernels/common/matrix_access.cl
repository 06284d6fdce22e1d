#ifdef __cplusplus
R"CL(#if 1
#line 4 "common/matrix_access.cl"
#endif
// Matrix operands, as rows by k, and the one file that resolves their structure. An operand is "k-major" if
// its inner dimension is k. detail/runtime/matrix_arguments.hpp has the host's structs. Defines: those of
// types.cl and packet.cl; optionally ONLY_DENSE, if no operand is packed.
enum { GENERAL, TRIANGULAR, SYMMETRIC, HERMITIAN };

// How a program finds an operand's elements.
#define PLAIN 0         // at their own address
#define STRUCTURED 1    // perhaps across the diagonal, or not at all
#define IMAGE 2         // a row is a position of a convolution's window, and a k index one of its taps
#define CONCATENATED 3  // up to `concat_k_index` in this operand, and from there on in the other

typedef struct {
  long offset, ld, stride;
  long table;          // where its entries' offsets start in the table, or -1
  int rows, k_extent;  // what may be read, padding included
  int entry_count;     // 1 if it is broadcast over the batch
  int conjugate, k_major;
  int first_row;                         // the row of the whole matrix that is row 0 here
  int lower_bandwidth, upper_bandwidth;  // the diagonals that are stored
  int structure, unit, stride_increment, concat_k_index;
} matrix_args;

// Divides numbers below 2^31 with a multiplication.
typedef struct {
  uint value, magic, shift;
} divisor;

INLINE int fast_divide(uint x, const divisor denominator) {
  return (mul_hi(x, denominator.magic) + x) >> denominator.shift;
}

// One direction of a convolution. Tap t of window w reads pixel origin + w stride + t step.
typedef struct {
  int pixels, origin, step;
  divisor windows, taps, stride;
} axis;

typedef struct {
  axis y, x;
} image_args;

// Where an entry's matrix starts, in components.
INLINE long get_entry_offset(const matrix_args x, global const long* table, int entry) {
  return (x.offset + (x.table < 0 ? entry * x.stride : table[x.table + entry])) * COMPONENT_COUNT;
}

// How far element (row, k_index) is from there.
INLINE long get_element_offset(const matrix_args x, bool k_major, int row, int k_index) {
  return (k_major ? row * x.ld + k_index : k_index * x.ld + row) * COMPONENT_COUNT;
}

// The same in any storage.
INLINE long get_storage_offset(const matrix_args x, int row, int k_index) {
  const int outer_index = x.k_major ? row : k_index;
  const long start = outer_index * x.ld + (x.k_major ? k_index : row);
#ifdef ONLY_DENSE  // the test would be a branch in every load
  return start * COMPONENT_COUNT;
#else
  return (x.stride_increment == 0 ? start
                                  : start + x.stride_increment * (outer_index * (outer_index + 1L) / 2)) *
         COMPONENT_COUNT;
#endif
}

INLINE long get_reflected_offset(const matrix_args x, bool is_reflected, int row, int k_index) {
  return get_storage_offset(x, is_reflected ? k_index - x.first_row : row,
                            is_reflected ? row + x.first_row : k_index);
}

// 0 on the main diagonal, and positive below it.
INLINE int get_diagonal_index(const matrix_args x, int row, int k_index) {
  return x.first_row + row - k_index;
}
INLINE bool is_diagonal_stored(const matrix_args x, int diagonal) {
  return diagonal <= x.lower_bandwidth && diagonal >= -x.upper_bandwidth;
}
INLINE bool is_diagonal_reflected(const matrix_args x, int diagonal) {
  return x.structure >= SYMMETRIC && !is_diagonal_stored(x, diagonal) && is_diagonal_stored(x, -diagonal);
}

// The contents of a block of a structured operand.
enum { MIXED, STORED, REFLECTED, ZEROS };
INLINE int classify_block(const matrix_args x, int row, int k_index, int rows, int k_extent) {
  const int min_diagonal = get_diagonal_index(x, row, k_index + k_extent - 1),
            max_diagonal = get_diagonal_index(x, row + rows - 1, k_index);
  if (x.structure != GENERAL && min_diagonal <= 0 && max_diagonal >= 0) return MIXED;
  if (is_diagonal_stored(x, min_diagonal) && is_diagonal_stored(x, max_diagonal)) return STORED;
  if (is_diagonal_reflected(x, min_diagonal) && is_diagonal_reflected(x, max_diagonal)) return REFLECTED;
  return x.structure < SYMMETRIC && (min_diagonal > x.lower_bandwidth || max_diagonal < -x.upper_bandwidth)
             ? ZEROS
             : MIXED;
}

INLINE int classify_operand_block(int access_mode, const matrix_args x, int row, int k_index, int rows,
                                  int k_extent) {
  return access_mode == PLAIN        ? STORED
         : access_mode == STRUCTURED ? classify_block(x, row, k_index, rows, k_extent)
                                     : MIXED;
}

// The k indices at which some of these rows store an element: from .x up to .y.
INLINE int2 get_stored_k_range(const matrix_args x, int row, int rows) {
  const long absolute_row = x.first_row + (long)row;
  return (int2)((int)clamp(absolute_row - x.lower_bandwidth, 0L, (long)x.k_extent),
                (int)clamp(absolute_row + rows + x.upper_bandwidth, 0L, (long)x.k_extent));
}

// A tile's (column, row). Tiles go down groups of `raster_group_size` rows, so that those in flight share
// their operands in cache.
INLINE uint2 get_rasterized_tile_coord(uint tile, uint row_count, uint col_count, uint raster_group_size) {
  const uint first = tile / raster_group_size / col_count * raster_group_size,
             height = min(raster_group_size, row_count - first);
  tile -= first * col_count;
  return (uint2)(tile / height, first + tile % height);
}

// One entry of an operand, with all that any access mode needs.
typedef struct {
  matrix_args own, other;
  global const input_storage_t *data, *other_data;
  image_args image;
} operand;

// An element as it is stored.
typedef SIZED(JOIN(STORAGE_, IN_FORMAT), COMPONENT_COUNT) element;
#if UNALIGNED_PACKETS
typedef element __attribute__((aligned(2))) element_in_memory;
#else
typedef element element_in_memory;
#endif
#define ONE_f16 0x3C00
#define ONE_bf16 0x3F80
#define ONE_f32 1
#define ONE_f64 1

INLINE element load_element_if(bool predicate, global const input_storage_t* source) {
  element x = 0;
  if (predicate) x = *(global const element_in_memory*)source;
  return x;
}

INLINE element load_structured_element(const matrix_args x, global const input_storage_t* data, int row,
                                       int k_index, bool in_bounds) {
  const int diagonal = get_diagonal_index(x, row, k_index);
  const bool is_reflected = is_diagonal_reflected(x, diagonal), unit = x.unit && diagonal == 0;
  const bool predicate = in_bounds && !unit && (is_reflected || is_diagonal_stored(x, diagonal));
  // An element that is not stored loads the first element instead: with a branch, each load would wait for
  // the one before.
  const element loaded =
      load_element_if(true, data + (predicate ? get_reflected_offset(x, is_reflected, row, k_index) : 0));
  element value = predicate ? loaded : 0;
#if COMPONENT_COUNT == 2
  if (x.structure == HERMITIAN) value.y = diagonal == 0 ? 0 : is_reflected ? -value.y : value.y;
  return in_bounds && unit ? (element)(1, 0) : value;
#else
  return in_bounds && unit ? JOIN(ONE_, IN_FORMAT) : value;
#endif
}

// The (x, y) of a window's first tap.
INLINE int2 get_window_origin(const image_args image, int window) {
  const int y_index = fast_divide(window, image.x.windows),
            x_index = window - y_index * image.x.windows.value;
  return (int2)(image.x.origin + x_index * image.x.stride.value,
                image.y.origin + y_index * image.y.stride.value);
}

// The offset of a tap from there, and its channel.
INLINE int3 get_tap_offset(const image_args image, int k_index) {
  const int tap_row = fast_divide(k_index, image.x.taps), channel = fast_divide(tap_row, image.y.taps);
  return (int3)((k_index - tap_row * image.x.taps.value) * image.x.step,
                (tap_row - channel * image.y.taps.value) * image.y.step, channel);
}

// The image itself is pixels by channels.
INLINE element load_image_element(const operand* x, bool k_major, int row, int k_index, bool in_bounds) {
  const int2 origin = get_window_origin(x->image, x->own.first_row + row);
  const int3 tap = get_tap_offset(x->image, k_index);
  const uint x_index = (uint)origin.x + tap.x, y_index = (uint)origin.y + tap.y;
  const uint width = x->image.x.pixels, height = x->image.y.pixels;
  return load_element_if(in_bounds && x_index < width && y_index < height,
                         x->data + get_element_offset(x->own, k_major, y_index * width + x_index, tap.z));
}

INLINE global const input_storage_t* get_concatenated_address(const operand* x, bool k_major, int row,
                                                              int k_index) {
  const int other_row = row + x->own.first_row - x->other.first_row;
  return k_index < x->own.concat_k_index
             ? x->data + get_element_offset(x->own, k_major, row, k_index)
             : x->other_data +
                   get_element_offset(x->other, x->other.k_major, other_row, k_index - x->own.concat_k_index);
}

// Element (row, k_index), or zero beyond the operand's edges. Its conjugation is left to the caller.
// `k_major` is the operand's own, as a constant for the access modes that gain by that.
INLINE element load_operand_element(int access_mode, const operand* x, bool k_major, int row, int k_index) {
  const bool in_bounds = (uint)row < (uint)x->own.rows && (uint)k_index < (uint)x->own.k_extent;
  if (access_mode == STRUCTURED) return load_structured_element(x->own, x->data, row, k_index, in_bounds);
  if (access_mode == IMAGE) return load_image_element(x, k_major, row, k_index, in_bounds);
  if (access_mode == CONCATENATED)
    return load_element_if(in_bounds, get_concatenated_address(x, k_major, row, k_index));
  return load_element_if(in_bounds, x->data + get_element_offset(x->own, k_major, row, k_index));
}

INLINE scalar widen_element(element x) {
#if COMPONENT_COUNT == 2
  return JOIN(convert_, SIZED(REAL, 2))(x);
#else
  return widen_input(x);
#endif
}
#if 0
)CL" "#endif\n"
#endif
