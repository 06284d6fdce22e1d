// The calls on which kernels are verified and timed. A family gets the workload of one of its `routines`.
//
// A workload is a struct, listed in workload_definitions below. It has:
//   static constexpr const char* routine
//   static std::vector<tuning_shape> get_shapes(index_t element_count, index_t order)
//       for a largest operand of about `element_count` elements, which is `order` squared
//   static workload_data make_data(data_type, const tuning_shape&)
//   template <class T> static void enqueue(const queue&, const tuning_shape&, const workload_buffers&)
#pragma once

#include "../../gpublas.hpp"
#include "../runtime/call_context.hpp"
#include "../transform/pack.hpp"
#include "operand_generator.hpp"

namespace gpublas::detail {

struct workload_data {
  host_array a, b, initial_output, expected_output;
  // For a call that works in place: an output that it leaves unchanged, where others would diverge in
  // repeated calls.
  std::optional<host_array> fixed_point_output = {};
};

struct workload_buffers {
  bc::buffer a, b, output;
};

template <class T>
matrix_view<T> make_dense_view(const bc::buffer& buffer, index_t row_count, index_t column_count,
                               bool is_transposed = false) {
  return is_transposed ? row_major<T>(buffer, row_count, column_count)
                       : col_major<T>(buffer, row_count, column_count);
}

inline std::vector<tuning_shape> get_vector_shapes(index_t element_count, index_t) {
  return {{element_count, 1}, {element_count / 64 + 1, 1}};
}

// An aligned matrix, and a misaligned transposed one.
inline std::vector<tuning_shape> get_general_shapes(index_t, index_t order) {
  return {{order, order}, {order - 1, order - 1, 1, true}};
}

// An aligned matrix, and a smaller misaligned one.
inline std::vector<tuning_shape> get_untransposed_shapes(index_t, index_t order) {
  return {{order, order}, {order / 4 * 3 + 1, order / 4 * 3 + 1}};
}

// output = A B, where A is m x k and B is k x n.
inline workload_data make_product_data(const operand_generator& generator, const tuning_shape& shape) {
  return {generator.make_a(shape.m, shape.k, shape.transpose_a),
          generator.make_b(shape.k, shape.n, shape.transpose_b), generator.make_constant(shape.m * shape.n),
          generator.make_matrix(
              shape.m, shape.n, operand_generator::a_row_period, operand_generator::b_column_period,
              [&](index_t i, index_t j) { return generator.compute_product(i, j, shape.k); })};
}

// output = A, where A is m x n.
inline workload_data make_copy_data(data_type type, const tuning_shape& shape) {
  const operand_generator generator(type);
  return {generator.make_a(shape.m, shape.n, shape.transpose_a), generator.make_constant(1),
          generator.make_constant(shape.m * shape.n), generator.make_a(shape.m, shape.n)};
}

// The output changes from L B to B, where B is m x n, and L is the unit lower triangle of A.
inline workload_data make_solve_data(data_type type, const tuning_shape& shape) {
  const operand_generator generator(type);
  const auto get_rhs = [&](index_t i, index_t j) {
    return generator.compute_product(i, j, i) + generator.get_b(i, j);
  };
  return {generator.make_a(shape.m, shape.m, shape.transpose_a), generator.make_constant(1),
          generator.make_matrix(shape.m, shape.n, shape.m, operand_generator::b_column_period, get_rhs),
          generator.make_b(shape.m, shape.n), host_array(type, shape.m * shape.n)};
}

struct axpy_workload {
  static constexpr const char* routine = "axpy";
  static constexpr auto get_shapes = get_vector_shapes;
  static workload_data make_data(data_type type, const tuning_shape& shape) {
    const operand_generator generator(type);
    constexpr index_t period = operand_generator::a_row_period * operand_generator::b_row_period;
    return {generator.make_a(shape.m, 1), generator.make_constant(1), generator.make_b(shape.m, 1),
            generator.make_matrix(shape.m, 1, period, 1, [&](index_t i, index_t) {
              return 2.0 * generator.get_a(i, 0) + generator.get_b(i, 0);
            })};
  }
  template <class T>
  static void enqueue(const queue& q, const tuning_shape& shape, const workload_buffers& buffers) {
    axpy(q, 2, vector<T>(buffers.a, shape.m), vector<T>(buffers.output, shape.m));
  }
};

struct dot_workload {
  static constexpr const char* routine = "dot";
  static constexpr auto get_shapes = get_vector_shapes;
  static workload_data make_data(data_type type, const tuning_shape& shape) {
    const operand_generator generator(type);
    constexpr index_t row = 3;
    return {generator.make_a(1, shape.m, true, row), generator.make_b(shape.m, 1), generator.make_constant(1),
            generator.make_constant(1, generator.compute_product(row, 0, shape.m))};
  }
  template <class T>
  static void enqueue(const queue& q, const tuning_shape& shape, const workload_buffers& buffers) {
    dotu(q, vector<T>(buffers.a, shape.m), vector<T>(buffers.b, shape.m), scalar<T>(buffers.output));
  }
};

struct gemv_workload {
  static constexpr const char* routine = "gemv";
  static constexpr auto get_shapes = get_general_shapes;
  static workload_data make_data(data_type type, const tuning_shape& shape) {
    return make_product_data(operand_generator(type), {shape.m, 1, shape.n, shape.transpose_a});
  }
  template <class T>
  static void enqueue(const queue& q, const tuning_shape& shape, const workload_buffers& buffers) {
    gemv(q, 1, make_dense_view<T>(buffers.a, shape.m, shape.n, shape.transpose_a),
         vector<T>(buffers.b, shape.n), 0, vector<T>(buffers.output, shape.m));
  }
};

struct symv_workload {
  static constexpr const char* routine = "symv";
  static constexpr auto get_shapes = get_untransposed_shapes;
  static workload_data make_data(data_type type, const tuning_shape& shape) {
    return make_product_data(operand_generator(type, true), {shape.m, 1, shape.n});
  }
  template <class T>
  static void enqueue(const queue& q, const tuning_shape& shape, const workload_buffers& buffers) {
    symv(q, 1, symmetric(col_major<T>(buffers.a, shape.m, shape.n), lower), vector<T>(buffers.b, shape.n), 0,
         vector<T>(buffers.output, shape.m));
  }
};

struct ger_workload {
  static constexpr const char* routine = "ger";
  static constexpr auto get_shapes = get_untransposed_shapes;
  static workload_data make_data(data_type type, const tuning_shape& shape) {
    const operand_generator generator(type);
    const auto get_result = [&](index_t i, index_t j) {
      return operand_generator::sentinel + generator.get_a(i, 0) * generator.get_b(j, 0);
    };
    return {generator.make_a(shape.m, 1), generator.make_b(shape.n, 1),
            generator.make_constant(shape.m * shape.n),
            generator.make_matrix(shape.m, shape.n, operand_generator::a_row_period,
                                  operand_generator::b_row_period, get_result)};
  }
  template <class T>
  static void enqueue(const queue& q, const tuning_shape& shape, const workload_buffers& buffers) {
    geru(q, 1, vector<T>(buffers.a, shape.m), vector<T>(buffers.b, shape.n),
         col_major<T>(buffers.output, shape.m, shape.n));
  }
};

struct trsv_workload {
  static constexpr const char* routine = "trsv";
  static std::vector<tuning_shape> get_shapes(index_t, index_t order) {
    return {{order / 2, 1}, {order / 2, 1, 1, true}};
  }
  static constexpr auto make_data = make_solve_data;
  template <class T>
  static void enqueue(const queue& q, const tuning_shape& shape, const workload_buffers& buffers) {
    trsv(q, triangular(make_dense_view<T>(buffers.a, shape.m, shape.m, shape.transpose_a), lower, unit),
         vector<T>(buffers.output, shape.m));
  }
};

// Only GEMM launches this kernel, so it has no public routine. The sizes are multiples of every tile size.
struct pack_workload {
  static constexpr const char* routine = "pack";
  static std::vector<tuning_shape> get_shapes(index_t, index_t order) {
    return {{order, order}, {order, order, 1, true}};
  }
  static constexpr auto make_data = make_copy_data;
  template <class T>
  static void enqueue(const queue& q, const tuning_shape& shape, const workload_buffers& buffers) {
    constexpr data_type type = precision_of<T>;
    const auto append_commands = [&](call_context& context) {
      const auto parameters = context.get_tuned<pack_family>(type);
      add_pack_launch(context.commands,
                      context.get_kernel(make_pack_config(parameters, type, shape.transpose_a)),
                      parameters.tile_size,
                      make_matrix_args(make_dense_view<T>(buffers.a, shape.m, shape.n, shape.transpose_a)),
                      buffers.a.get(), make_matrix_args(col_major<T>(buffers.output, shape.m, shape.n)),
                      buffers.output.get());
    };
    execute_call(q.get_settings(), routine, type, append_commands, [](auto&) {});
  }
};

struct omatcopy_workload {
  static constexpr const char* routine = "omatcopy";
  static constexpr auto get_shapes = get_general_shapes;
  static constexpr auto make_data = make_copy_data;
  template <class T>
  static void enqueue(const queue& q, const tuning_shape& shape, const workload_buffers& buffers) {
    omatcopy(q, 1, make_dense_view<T>(buffers.a, shape.m, shape.n, shape.transpose_a),
             col_major<T>(buffers.output, shape.m, shape.n));
  }
};

struct trsm_workload {
  static constexpr const char* routine = "trsm";
  static std::vector<tuning_shape> get_shapes(index_t, index_t order) {
    return {{order / 4 + 1, order / 4}, {order / 4, 8}};
  }
  static constexpr auto make_data = make_solve_data;
  template <class T>
  static void enqueue(const queue& q, const tuning_shape& shape, const workload_buffers& buffers) {
    trsm(q, left, 1,
         triangular(make_dense_view<T>(buffers.a, shape.m, shape.m, shape.transpose_a), lower, unit),
         col_major<T>(buffers.output, shape.m, shape.n));
  }
};

// The factor has a unit diagonal, and a few subdiagonals that reach across blocks. The buffer `a` receives
// info.
struct potrf_workload {
  static constexpr const char* routine = "potrf";
  static std::vector<tuning_shape> get_shapes(index_t, index_t order) {
    return {{order / 4 + 1, order / 4 + 1}};
  }
  static workload_data make_data(data_type type, const tuning_shape& shape) {
    const operand_generator generator(type);
    const index_t n = shape.m;
    host_array product(type, n * n), factor = product, identity = product;
    for (index_t column = 0; column < n; ++column) {
      const auto get_factor = [&](index_t i) {
        return i == column ? 1 : generator.hash_element(i, column, 2);
      };
      const index_t rows[] = {column, column + 1, column + 7, column + 40, column + 150, column + 333};
      for (const index_t i : rows) {
        if (i >= n) break;
        factor.set(column * n + i, get_factor(i));
        for (const index_t j : rows)
          if (j <= i)
            product.set(j * n + i, product.get(j * n + i) + get_factor(i) * std::conj(get_factor(j)));
      }
      identity.set(column * n + column, 1);
    }
    return {host_array(data_type::int64, 1), generator.make_constant(1), std::move(product),
            std::move(factor), std::move(identity)};
  }
  template <class T>
  static void enqueue(const queue& q, const tuning_shape& shape, const workload_buffers& buffers) {
    potrf(q, hermitian(col_major<T>(buffers.output, shape.m, shape.n), lower), scalar<index_t>(buffers.a));
  }
};

// The shapes come from the job.
struct gemm_workload {
  static constexpr const char* routine = "gemm";
  static std::vector<tuning_shape> get_shapes(index_t, index_t) { return {}; }
  static workload_data make_data(data_type type, const tuning_shape& shape) {
    return make_product_data(operand_generator(type), shape);
  }
  template <class T>
  static std::array<matrix_view<T>, 3> make_views(const tuning_shape& shape,
                                                  const workload_buffers& buffers) {
    return {make_dense_view<T>(buffers.a, shape.m, shape.k, shape.transpose_a),
            make_dense_view<T>(buffers.b, shape.k, shape.n, shape.transpose_b),
            col_major<T>(buffers.output, shape.m, shape.n)};
  }
  template <class T>
  static void enqueue(const queue& q, const tuning_shape& shape, const workload_buffers& buffers) {
    const auto [a, b, c] = make_views<T>(shape, buffers);
    gemm(q, 1, a, b, 0, c);
  }
};

// A workload with its type erased.
struct workload_definition {
  const char* routine;
  std::vector<tuning_shape> (*get_shapes)(index_t element_count, index_t order);
  workload_data (*make_data)(data_type, const tuning_shape&);
  void (*enqueue)(const queue&, data_type, const tuning_shape&, const workload_buffers&);
};

template <class Workload>
constexpr workload_definition define_workload() {
  return {Workload::routine, Workload::get_shapes, Workload::make_data,
          [](const queue& q, data_type type, const tuning_shape& shape, const workload_buffers& buffers) {
            visit_type(type,
                       [&](auto zero) { Workload::template enqueue<decltype(zero)>(q, shape, buffers); });
          }};
}

inline constexpr workload_definition workload_definitions[] = {
    define_workload<axpy_workload>(),  define_workload<dot_workload>(),      define_workload<gemv_workload>(),
    define_workload<symv_workload>(),  define_workload<ger_workload>(),      define_workload<trsv_workload>(),
    define_workload<pack_workload>(),  define_workload<omatcopy_workload>(), define_workload<trsm_workload>(),
    define_workload<potrf_workload>(), define_workload<gemm_workload>()};

}  // namespace gpublas::detail
