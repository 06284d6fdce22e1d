// Binds each routine of the C API. Its first Python argument is a Session or None, and the rest are its own.
#include <sstream>
#include <tuple>

#include "arguments.hpp"
#include "bindings.hpp"

namespace gpublas::python {
namespace {

template <class T>
constexpr parameter_kind get_parameter_kind() {
  using enum parameter_kind;
  if (std::is_same_v<T, gpublas_matrix>) return matrix;
  if (std::is_same_v<T, gpublas_vector> || std::is_same_v<T, const gpublas_vector*>) return vector;
  if (std::is_same_v<T, gpublas_memory>) return scalar;
  if (std::is_same_v<T, gpublas_coefficient> || std::is_same_v<T, float>) return coefficient;
  return std::is_same_v<T, gpublas_window> ? window : integer;
}

// In `names`, a leading + marks an output, and a trailing ? an argument that may be None.
routine_signature make_signature(const char* routine, const char* names,
                                 std::span<const parameter_kind> kinds, result_rule result) {
  routine_signature signature{std::string("blas.") + routine, {}, result};
  std::istringstream stream(names);
  for (const parameter_kind kind : kinds) {
    std::string name;
    stream >> name;
    const bool is_output = name.starts_with('+'), is_optional = name.ends_with('?');
    signature.parameters.push_back(
        {name.substr(is_output, name.size() - is_output - is_optional), kind, is_output, is_optional});
  }
  return signature;
}

// The last of `Parameters` is the address of the event.
template <class... Parameters>
void bind_routine(nb::module_& module, const char* name,
                  gpublas_status (*function)(const gpublas_queue*, Parameters...),
                  const char* parameter_names, result_rule result = result_rule::none) {
  constexpr size_t count = sizeof...(Parameters) - 1;
  constexpr parameter_kind kinds[] = {get_parameter_kind<Parameters>()...};
  const auto call = [function, signature = make_signature(name, parameter_names, {kinds, count}, result)](
                        session* outer, const nb::args& objects) {
    argument_list arguments(signature, outer, objects);
    arguments.get_session().run_step([&](const gpublas_queue* queue, gpublas_event** done) {
      return [&]<size_t... Index>(std::index_sequence<Index...>) {
        return function(
            queue, arguments.get_argument<std::tuple_element_t<Index, std::tuple<Parameters...>>>(Index)...,
            done);
      }(std::make_index_sequence<count>());
    });
    return arguments.store_outputs();
  };
  module.def(name, call, nb::arg("session").none(), nb::arg("arguments"));
}

gpublas_status run_fused_gemm(const gpublas_queue* queue, gpublas_coefficient alpha, gpublas_matrix a,
                              gpublas_matrix b, gpublas_coefficient beta, gpublas_matrix c,
                              const gpublas_vector* bias, bool is_bias_per_row, gpublas_activation activation,
                              gpublas_event** done) {
  return gpublas_gemm_fused(queue, alpha, a, b, beta, c, {bias, is_bias_per_row, activation}, done);
}

gpublas_status run_fused_convgemm(const gpublas_queue* queue, gpublas_window window,
                                  gpublas_coefficient alpha, gpublas_matrix filters, gpublas_matrix image,
                                  gpublas_coefficient beta, gpublas_matrix output, const gpublas_vector* bias,
                                  bool is_bias_per_row, gpublas_activation activation, gpublas_event** done) {
  return gpublas_convgemm_fused(queue, window, alpha, filters, image, beta, output,
                                {bias, is_bias_per_row, activation}, done);
}

#define GPUBLAS_BIND(name, ...) bind_routine(module, #name, gpublas_##name, __VA_ARGS__)

void bind_level1(nb::module_& module) {
  GPUBLAS_BIND(copy, "x +y");
  GPUBLAS_BIND(swap, "+x +y");
  GPUBLAS_BIND(fill, "value +x");
  GPUBLAS_BIND(scal, "alpha +x");
  GPUBLAS_BIND(axpy, "alpha x +y");
  GPUBLAS_BIND(axpby, "alpha x beta +y");
  GPUBLAS_BIND(hadamard, "alpha x y beta +z");
  GPUBLAS_BIND(rot, "+x +y c s");
  GPUBLAS_BIND(rotm, "+x +y param");
  GPUBLAS_BIND(rotg, "+a +b +c +s");
  GPUBLAS_BIND(rotmg, "+d1 +d2 +x1 y1 +param");
  GPUBLAS_BIND(dot, "x y +out?", result_rule::accumulator);
  GPUBLAS_BIND(dotu, "x y +out?", result_rule::accumulator);
  GPUBLAS_BIND(dotc, "x y +out?", result_rule::accumulator);
  GPUBLAS_BIND(dsdot, "x y +out?", result_rule::float64);
  GPUBLAS_BIND(sdsdot, "start x y +out?", result_rule::float32);
  GPUBLAS_BIND(nrm2, "x +out?", result_rule::real_accumulator);
  GPUBLAS_BIND(asum, "x +out?", result_rule::real_accumulator);
  GPUBLAS_BIND(sum, "x +out?", result_rule::accumulator);
  GPUBLAS_BIND(iamax, "x +out?", result_rule::index);
  GPUBLAS_BIND(iamin, "x +out?", result_rule::index);
  GPUBLAS_BIND(imax, "x +out?", result_rule::index);
  GPUBLAS_BIND(imin, "x +out?", result_rule::index);
}

void bind_level2(nb::module_& module) {
  GPUBLAS_BIND(gemv, "alpha a x beta +y");
  GPUBLAS_BIND(gbmv, "alpha a x beta +y");
  GPUBLAS_BIND(symv, "alpha a x beta +y");
  GPUBLAS_BIND(sbmv, "alpha a x beta +y");
  GPUBLAS_BIND(spmv, "alpha a x beta +y");
  GPUBLAS_BIND(hemv, "alpha a x beta +y");
  GPUBLAS_BIND(hbmv, "alpha a x beta +y");
  GPUBLAS_BIND(hpmv, "alpha a x beta +y");
  GPUBLAS_BIND(trmv, "a +x");
  GPUBLAS_BIND(tbmv, "a +x");
  GPUBLAS_BIND(tpmv, "a +x");
  GPUBLAS_BIND(trsv, "a +x");
  GPUBLAS_BIND(tbsv, "a +x");
  GPUBLAS_BIND(tpsv, "a +x");
  GPUBLAS_BIND(ger, "alpha x y +a");
  GPUBLAS_BIND(geru, "alpha x y +a");
  GPUBLAS_BIND(gerc, "alpha x y +a");
  GPUBLAS_BIND(syr2, "alpha x y +a");
  GPUBLAS_BIND(spr2, "alpha x y +a");
  GPUBLAS_BIND(her2, "alpha x y +a");
  GPUBLAS_BIND(hpr2, "alpha x y +a");
  GPUBLAS_BIND(syr, "alpha x +a");
  GPUBLAS_BIND(spr, "alpha x +a");
  GPUBLAS_BIND(her, "alpha x +a");
  GPUBLAS_BIND(hpr, "alpha x +a");
}

void bind_level3(nb::module_& module) {
  GPUBLAS_BIND(gemm, "alpha a b beta +c");
  GPUBLAS_BIND(gemmt, "alpha a b beta +c");
  GPUBLAS_BIND(syr2k, "alpha a b beta +c");
  GPUBLAS_BIND(her2k, "alpha a b beta +c");
  bind_routine(module, "gemm_fused", run_fused_gemm, "alpha a b beta +c bias? is_bias_per_row activation");
  GPUBLAS_BIND(symm, "side alpha a b beta +c");
  GPUBLAS_BIND(hemm, "side alpha a b beta +c");
  GPUBLAS_BIND(syrk, "alpha a beta +c");
  GPUBLAS_BIND(herk, "alpha a beta +c");
  GPUBLAS_BIND(trmm, "side alpha a +b");
  GPUBLAS_BIND(trsm, "side alpha a +b");
}

void bind_transforms(nb::module_& module) {
  GPUBLAS_BIND(omatcopy, "alpha a +b");
  GPUBLAS_BIND(geam, "alpha a beta b +c");
  GPUBLAS_BIND(convert, "a +b");
  GPUBLAS_BIND(pad, "a +b");
  module.def("get_output_extent", [](nb::handle window) {
    const gpublas_extent size = gpublas_get_output_extent(make_window(window));
    return nb::make_tuple(size.height, size.width);
  });
  GPUBLAS_BIND(im2col, "window image +columns");
  GPUBLAS_BIND(col2im, "window columns beta +image");
  GPUBLAS_BIND(convgemm, "window alpha filters image beta +output");
  bind_routine(module, "convgemm_fused", run_fused_convgemm,
               "window alpha filters image beta +output bias? is_bias_per_row activation");
}

void bind_factorizations(nb::module_& module) {
  GPUBLAS_BIND(potrf, "+a +info?", result_rule::index);
  GPUBLAS_BIND(potrf_batched, "+a +info");
  GPUBLAS_BIND(potrs, "a +b");
  GPUBLAS_BIND(getrf, "+a +pivots +info?", result_rule::index);
  GPUBLAS_BIND(getrf_batched, "+a +pivots +info");
  GPUBLAS_BIND(getrs, "a pivots +b trans");
  GPUBLAS_BIND(getri, "a pivots +x");
  GPUBLAS_BIND(laswp, "+a pivots reverse first_row");
  GPUBLAS_BIND(geqrf, "+a +tau");
  GPUBLAS_BIND(orgqr, "+a tau");
  GPUBLAS_BIND(ormqr, "side trans a tau +c");
  GPUBLAS_BIND(gels, "+a +b +info?", result_rule::index);
}

}  // namespace

void bind_routines(nb::module_& module) {
  bind_level1(module);
  bind_level2(module);
  bind_level3(module);
  bind_transforms(module);
  bind_factorizations(module);
}

}  // namespace gpublas::python
