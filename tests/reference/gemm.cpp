#include "gemm.hpp"

#include <algorithm>
#include <cmath>
#include <gpublas/detail/gemm/driver.hpp>
#include <gpublas/level3.hpp>
#include <map>
#include <set>

namespace detail = gpublas::detail;

namespace test {
namespace {

// Sets the sizes of the operands, and fills those that must not be read with NaN.
gemm_case complete_case(gemm_case spec) {
  const auto set_sizes = [&](matrix_spec& operand, index_t rows, index_t cols) {
    operand.m = operand.is_transposed ? cols : rows;
    operand.n = operand.is_transposed ? rows : cols;
    operand.batch_count = spec.batch_count;
  };
  set_sizes(spec.a, spec.m, spec.k);
  set_sizes(spec.b, spec.k, spec.n);
  set_sizes(spec.c, spec.m, spec.n);
  if (!detail::is_complex(spec.input_type)) spec.alpha = spec.alpha.real(), spec.beta = spec.beta.real();
  if (spec.beta == wide_complex(0)) spec.c.generator = generate_nan;
  if (spec.alpha == wide_complex(0)) spec.a.generator = spec.b.generator = generate_nan;
  return spec;
}

wide_complex get_alpha(const gemm_case& spec, index_t entry) {
  return spec.alpha * static_cast<long double>(spec.has_per_entry_coefficients ? entry % 3 : 1);
}

wide_complex get_beta(const gemm_case& spec, index_t entry) {
  return spec.beta * static_cast<long double>(spec.has_per_entry_coefficients ? (entry + 1) % 2 : 1);
}

}  // namespace

gemm_case make_gemm_case(precision type, index_t m, index_t n, index_t k) {
  return {type, type, clamp_size_for_oclgrind(m, 24), clamp_size_for_oclgrind(n, 24),
          clamp_size_for_oclgrind(k, 48)};
}

gemm_case make_random_gemm_case(precision type, unsigned seed, index_t max_size) {
  std::mt19937 random(seed);
  const auto draw_choice = [&](auto... choices) { return pick_random(random, choices...); };
  const auto draw_bool = [&] { return draw_choice(false, true); };
  const bool is_aligned = draw_bool();
  const auto draw_size = [&] {
    const auto size =
        static_cast<index_t>(random() % std::min<index_t>(draw_choice(3, 20, 70, 140, 300), max_size));
    return is_aligned ? size / 8 * 8 + 8 : size;
  };
  const auto draw_layout = [&](bool is_output) {
    const index_t alignment = is_aligned ? 8 : 1;
    return matrix_spec{.is_row_major = draw_bool(),
                       .is_transposed = draw_bool(),
                       .is_conjugated = draw_bool(),
                       .padding = alignment * draw_choice(0, 0, 1, 3),
                       .offset = alignment * draw_choice(0, 1, 5),
                       .batching = draw_choice(batch_layout::strided, batch_layout::shuffled_offsets,
                                               is_output ? batch_layout::strided : batch_layout::broadcast)};
  };
  const auto draw_scalar = [&] {
    return draw_choice(wide_complex(0), wide_complex(1), wide_complex(1), wide_complex(-1.25, 0.5),
                       wide_complex(0.5, -2));
  };
  gemm_case spec = make_gemm_case(type, draw_size(), draw_size(), draw_size());
  spec.seed = seed;
  spec.batch_count = spec.m * spec.n * spec.k > 1000000 ? 0 : draw_choice(0, 0, 1, 5);
  spec.a = draw_layout(false);
  spec.b = draw_layout(false);
  spec.c = draw_layout(true);
  spec.alpha = draw_scalar();
  spec.beta = draw_scalar();
  spec.has_per_entry_coefficients = spec.batch_count > 0 && draw_bool();
  if (detail::is_16_bit(type) && draw_bool()) spec.output_type = precision::float32;
  if (!detail::is_complex(type) && random() % 4 == 0) {
    spec.bias_increment = draw_choice(0, 1, 1, 3, -2);
    spec.is_bias_per_row = draw_bool();
    spec.activation = draw_choice(gb::activation::none, gb::relu, gb::gelu);
  }
  return spec;
}

gemm_fixture::gemm_fixture(gb::queue q, gemm_case spec)
    : q_(std::move(q)),
      spec_(complete_case(std::move(spec))),
      random_(spec_.seed),
      a_(q_, spec_.input_type, spec_.a, false, random_),
      b_(q_, spec_.input_type, spec_.b, false, random_),
      c_(q_, spec_.output_type, spec_.c, true, random_),
      bias_(q_, spec_.output_type, spec_.is_bias_per_row ? spec_.m : spec_.n, 0,
            {.increment = spec_.bias_increment, .offset = 3}, false, random_),
      expected_(compute_expected()) {}

std::vector<reference_value> gemm_fixture::compute_expected() const {
  return c_.compute_expected([&](index_t entry) {
    return [this, entry, a = a_.get_input(entry), b = b_.get_input(entry), c = c_.get_input(entry)](
               index_t i, index_t j) {
      reference_value element;
      if (spec_.k > 0) element.add_scaled(get_alpha(spec_, entry), a.compute_product_element(b, i, j));
      element.add_scaled(get_beta(spec_, entry), c.get_term(i, j));
      if (spec_.bias_increment != 0)
        element.add_scaled(1, reference_value::from_value(bias_[spec_.is_bias_per_row ? i : j]));
      const long double x = element.value.real();
      if (spec_.activation == gb::relu && x < 0) element.value = 0;
      if (spec_.activation == gb::gelu)
        element.value = x == -INFINITY ? 0 : x * (1 + std::erf(x / std::sqrt(2.0L))) / 2;
      return element;
    };
  });
}

// Calls visitor(alpha, a, b, beta, c, bias) with typed coefficients and views.
template <class Visitor>
void gemm_fixture::visit_arguments(Visitor&& visitor) const {
  detail::visit_type(spec_.input_type, [&]<class Input>(Input input_zero) {
    using Scalar = gb::scalar_t<Input>;
    const auto make_coefficient = [&](auto get_value) {
      std::vector<Scalar> values(std::max<index_t>(spec_.batch_count, 1));
      for (index_t entry = 0; entry < std::ssize(values); ++entry)
        values[entry] = round_to<Scalar>(get_value(spec_, entry));
      return spec_.has_per_entry_coefficients ? gb::per_entry(values) : gb::coefficient<Scalar>(values[0]);
    };
    const auto visit_with_output = [&]<class Output>(Output) {
      visitor(make_coefficient(get_alpha), a_.make_view<Input>(), b_.make_view<Input>(),
              make_coefficient(get_beta), c_.make_view<Output>(), bias_.make_view<Output>());
    };
    spec_.output_type == spec_.input_type ? visit_with_output(input_zero) : visit_with_output(Scalar{});
  });
}

void gemm_fixture::visit_call(const std::function<void(const detail::gemm_call&)>& visitor) const {
  visit_arguments([&](const auto& alpha, const auto& a, const auto& b, const auto& beta, const auto& c,
                      const auto& bias) {
    const bool has_bias = spec_.bias_increment != 0;
    visitor({"gemm", a, b, c, alpha, beta, has_bias ? &bias : nullptr, has_bias && spec_.is_bias_per_row,
             spec_.activation});
  });
}

std::string gemm_fixture::run() {
  return run_and_verify([&] {
    bc::event done;
    visit_arguments([&]<class Output>(const auto& alpha, const auto& a, const auto& b, const auto& beta,
                                      const gb::matrix_view<Output>& c, const gb::vector_view<Output>& bias) {
      if constexpr (!detail::is_complex(gb::precision_of<Output>)) {
        if (spec_.bias_increment != 0)
          done = gb::gemm(q_, alpha, a, b, beta, c,
                          spec_.is_bias_per_row ? gb::row_bias(bias) : gb::col_bias(bias), spec_.activation);
        if (spec_.bias_increment == 0 && spec_.activation != gb::activation::none)
          done = gb::gemm(q_, alpha, a, b, beta, c, spec_.activation);
      }
      if (done.get() == nullptr) done = gb::gemm(q_, alpha, a, b, beta, c);
    });
    return done;
  });
}

std::string gemm_fixture::run(const gemm_plan& plan) {
  return run_and_verify([&] {
    bc::event done;
    visit_call([&](const detail::gemm_call& call) { done = enqueue_with_plan(q_, call, plan); });
    return done;
  });
}

std::string gemm_fixture::run_and_verify(const std::function<bc::event()>& enqueue) {
  c_.values.restore(q_);
  c_.values.download(q_, enqueue());
  const precision real_type = detail::is_double(spec_.input_type) ? precision::float64 : precision::float32;
  const long double erfc_error = spec_.activation == gb::gelu ? 20 * get_unit_roundoff(real_type) : 0;
  const long double truncation_error =
      q_.math() == gb::math::tf32 && spec_.input_type == precision::float32 ? 0x1p-9L : 0;
  return c_.values.compare(expected_, {spec_.k, erfc_error + truncation_error});
}

gemm_descriptor gemm_fixture::get_descriptor() const {
  gemm_descriptor descriptor;
  visit_call([&](const detail::gemm_call& call) {
    descriptor = detail::get_gemm_descriptor(q_.get_settings(), call);
  });
  return descriptor;
}

std::vector<gemm_plan> gemm_fixture::list_plans() const {
  return detail::enumerate_gemm_plans(get_properties(q_), get_descriptor());
}

std::vector<gemm_plan> gemm_fixture::list_best_plan_per_kind() const {
  std::vector<gemm_plan> best_plans;
  std::set<std::tuple<std::string_view, detail::producer_kind, bool, bool>> kinds;
  for (const gemm_plan& plan : list_plans())
    if (kinds
            .emplace(plan.config.get_name(), plan.config.producer, plan.config.swaps_operands,
                     plan.config.is_guarded())
            .second)
      best_plans.push_back(plan);
  return best_plans;
}

std::string gemm_fixture::describe_plan(const gemm_plan& plan) const {
  return detail::describe_plan(get_descriptor(), plan);
}

bc::event enqueue_with_plan(const gb::queue& q, const detail::gemm_call& call, const gemm_plan& plan) {
  return detail::execute_call(
      q.get_settings(), call.routine, call.get_type(),
      [&](detail::call_context& context) {
        detail::validate_gemm(context, call);
        const detail::gemm_problem problem = detail::make_gemm_problem(context, call);
        detail::append_gemm_launches(
            context.commands, context.properties, problem,
            detail::compile_gemm_plan(q.get_state().device, problem.descriptor, plan));
      },
      [](auto& executor) { return executor.get_completion_event(nullptr); });
}

std::vector<gemm_plan> get_cached_plans(const gb::queue& q) {
  std::vector<gemm_plan> plans;
  for (const auto& [descriptor, compiled] : q.get_state().get_cache<detail::gemm_plan_cache>())
    plans.push_back(compiled->plan);
  return plans;
}

void clear_plan_cache(const gb::queue& q) { q.get_state().get_cache<detail::gemm_plan_cache>().clear(); }

void check_plan(gemm_fixture& fixture, const gemm_plan& plan) {
  INFO(fixture.describe_plan(plan));
  std::string failure;
  CHECK_NOTHROW(failure = fixture.run(plan));
  CHECK(failure == "");
}

void check_each_plan_kind(const gemm_case& spec, const gb::queue& q) {
  gemm_fixture fixture(q, spec);
  CHECK(fixture.run() == "");
  for (const gemm_plan& plan : fixture.list_best_plan_per_kind()) check_plan(fixture, plan);
}

void check_forced_plans(const gb::queue& q, size_t tile_selector,
                        const std::function<std::string()>& run_call) {
  clear_plan_cache(q);
  CHECK(run_call() == "");
  const auto& cache = q.get_state().get_cache<detail::gemm_plan_cache>();
  if (cache.empty()) return;  // the call needs no GEMM
  const gemm_descriptor descriptor = cache.begin()->first;
  // By kind, then by tile, then by kind of split-K.
  std::map<std::string, std::map<std::string, std::map<int, gemm_plan>>> plans;
  for (const gemm_plan& plan : detail::enumerate_gemm_plans(get_properties(q), descriptor)) {
    const gemm_kernel_config& config = plan.config;
    if (get_properties(q).is_cpu && config.get_name() != "cpu") continue;
    const std::string kind =
        format_text(config.get_name(), static_cast<int>(config.producer), config.swaps_operands,
                    config.is_in_place, config.is_guarded(), packs_both_inputs(plan));
    const std::string tile =
        format_text(config.tile_m, 'x', config.tile_n, '/', config.item_m, 'x', config.tiles_per_group);
    plans[kind][tile].emplace(get_split_k_kind(plan), plan);
  }
  for (const auto& [kind, tiles] : plans)
    for (const auto& [split_k_kind, plan] :
         std::next(tiles.begin(), tile_selector++ % tiles.size())->second) {
      const std::string description = detail::describe_plan(descriptor, plan);
      CAPTURE(description);
      detail::force_gemm_plan(q.get_state(), descriptor, plan);
      CHECK(run_call() == "");
    }
  clear_plan_cache(q);
}

}  // namespace test
