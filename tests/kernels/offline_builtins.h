// Replaces the driver's OpenCL built-ins when clang compiles kernels to PTX.
#define get_local_id(d) ((size_t)(uint)__nvvm_read_ptx_sreg_tid_x())
#define get_group_id(d) ((size_t)(uint)__nvvm_read_ptx_sreg_ctaid_x())
#define get_num_groups(d) ((size_t)(uint)__nvvm_read_ptx_sreg_nctaid_x())
#define barrier(flags) __syncthreads()
#define min(a, b) __builtin_elementwise_min(a, (__typeof__((a) + 0))(b))
#define max(a, b) __builtin_elementwise_max(a, (__typeof__((a) + 0))(b))
#define clamp(x, low, high) min(max(x, low), high)
#define fmax max
#define atomic_add(at, x) __atomic_fetch_add(at, x, __ATOMIC_RELAXED)
#define atomic_min(at, x) __atomic_fetch_min(at, x, __ATOMIC_RELAXED)
#define atomic_max(at, x) __atomic_fetch_max(at, x, __ATOMIC_RELAXED)
#define fma(a, b, c) ((a) * (b) + (c))
#define vload_half(i, pointer) __builtin_load_halff((pointer) + (i))
#define vstore_half(x, i, pointer) __builtin_store_halff(x, (pointer) + (i))
#define fabs __builtin_elementwise_abs
#define sqrt __builtin_sqrtf
#define erfc(x) (x)
#define isnan __builtin_isnan
#define mul_hi __nvvm_mulhi_ui
#define isfinite __builtin_isfinite
#define convert_float(x) ((float)(x))
#define convert_double(x) ((double)(x))
#define convert_float2(x) __builtin_convertvector(x, float2)
#define convert_float4(x) __builtin_convertvector(x, float4)
#define convert_float8(x) __builtin_convertvector(x, float8)
#define convert_double2(x) __builtin_convertvector(x, double2)
#define convert_double4(x) __builtin_convertvector(x, double4)
#define convert_long_rte(x) ((long)__nvvm_d2ll_rn(x))
#define convert_uint(x) ((uint)(x))
#define atomic_cmpxchg(at, expected, desired) __sync_val_compare_and_swap(at, expected, desired)
#define clz __builtin_clz
