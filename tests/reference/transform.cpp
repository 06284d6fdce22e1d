#include "transform.hpp"

#include <gpublas/extras.hpp>

namespace detail = gpublas::detail;
using gb::storage;
using gb::structure;

namespace test {
namespace {

matrix_spec make_random_structured_spec(std::mt19937& random, index_t rows, index_t cols,
                                        index_t batch_count) {
  const structure kind = rows != cols ? structure::general
                                      : pick_random(random, structure::general, structure::triangular,
                                                    structure::symmetric, structure::hermitian);
  matrix_spec spec = make_random_matrix_spec(random, rows, cols, pick_random(random, false, true), kind);
  spec.storage = pick_random(random, storage::dense, storage::band,
                             kind == structure::general ? storage::dense : storage::packed);
  spec.lower_bandwidth = pick_random(random, 0, 1, 40), spec.upper_bandwidth = pick_random(random, 0, 2, 70);
  spec.batch_count = batch_count;
  return spec;
}

// The (channel, pixel index) of the element (row, col) of the im2col matrix, or nullopt for padding.
std::optional<std::pair<index_t, index_t>> find_source_pixel(const gb::window& window, index_t row,
                                                             index_t col) {
  index_t tap_y = row / window.kernel.width % window.kernel.height, tap_x = row % window.kernel.width;
  if (window.mode == gb::kernel_mode::convolution)
    tap_y = window.kernel.height - 1 - tap_y, tap_x = window.kernel.width - 1 - tap_x;
  const index_t y = col / window.output().width * window.stride.height + tap_y * window.dilation.height -
                    window.padding.height;
  const index_t x = col % window.output().width * window.stride.width + tap_x * window.dilation.width -
                    window.padding.width;
  if (y < 0 || x < 0 || y >= window.image.height || x >= window.image.width) return {};
  return std::pair(row / window.kernel.width / window.kernel.height, y * window.image.width + x);
}

struct convolution_operands {
  convolution_operands(const convolution_spec& conv, std::mt19937& random)
      : tap_count(conv.channel_count * conv.window.kernel.height * conv.window.kernel.width),
        output_pixel_count(conv.window.output().height * conv.window.output().width),
        image(make_random_matrix_spec(random, conv.channel_count,
                                      conv.window.image.height * conv.window.image.width, false)),
        columns(make_random_matrix_spec(random, tap_count, output_pixel_count, false)),
        filters(make_random_matrix_spec(random, conv.filter_count, tap_count, tap_count % 8 == 0)),
        output(make_random_matrix_spec(random, conv.filter_count, output_pixel_count,
                                       output_pixel_count % 8 == 0)) {
    image.batch_count = columns.batch_count = output.batch_count = conv.batch_count;
  }

  index_t tap_count, output_pixel_count;
  matrix_spec image, columns, filters, output;
};

full_matrix compute_im2col(const convolution_spec& conv, const convolution_operands& specs,
                           const full_matrix& image) {
  full_matrix columns{specs.tap_count, specs.output_pixel_count};
  for (auto& padding : columns.elements) padding = {0, !detail::is_complex(conv.type)};
  for (index_t index = 0; index < specs.tap_count * specs.output_pixel_count; ++index)
    if (const auto source = find_source_pixel(conv.window, index / specs.output_pixel_count,
                                              index % specs.output_pixel_count))
      columns.elements[index] = image.at(source->first, source->second);
  return columns;
}

}  // namespace

std::string run_random_copy(const gb::queue& q, precision input_type, precision output_type, unsigned seed,
                            index_t max_size) {
  std::mt19937 random(seed);
  const auto draw_size = [&] {
    return static_cast<index_t>(random()) % pick_random(random, max_size, max_size, 3, 20);
  };
  const index_t rows = draw_size(), cols = pick_random(random, rows, draw_size()),
                batch_count = rows * cols > 5000 ? 0 : pick_random(random, 0, 3);
  const bool is_conversion = input_type != output_type, is_geam = !is_conversion && seed % 2 == 0,
             is_pad = is_conversion && seed % 2 == 0;
  const test_coefficient alpha(q, input_type, is_conversion ? 1 : pick_scalar(random),
                               is_conversion ? scalar_source::host
                                             : pick_random(random, scalar_source::host, scalar_source::device,
                                                           scalar_source::quotient));
  const test_coefficient beta(q, input_type, is_geam ? pick_scalar(random) : 0,
                              pick_random(random, scalar_source::host, scalar_source::negated));
  matrix_spec a_spec = make_random_structured_spec(random, rows, cols, pick_random(random, batch_count, 0)),
              b_spec = make_random_structured_spec(random, rows, cols, batch_count);
  const matrix_spec c_spec = make_random_structured_spec(
      random, rows + (is_pad ? 5 : 0), cols + (is_pad ? pick_random(random, 5, 70) : 0), batch_count);
  if (alpha.get_value() == wide_complex(0)) a_spec.generator = generate_nan;
  if (beta.get_value() == wide_complex(0)) b_spec.generator = generate_nan;
  const stored_matrix a(q, input_type, a_spec, false, random), b(q, input_type, b_spec, false, random);
  stored_matrix c(q, output_type, c_spec, true, random);
  detail::visit_type(input_type, [&](auto input_zero) {
    using T = decltype(input_zero);
    if (is_geam)
      gb::geam(q, alpha.get<T>(), a.make_view<T>(), beta.get<T>(), b.make_view<T>(), c.make_view<T>());
    if (!is_geam && !is_conversion) gb::omatcopy(q, alpha.get<T>(), a.make_view<T>(), c.make_view<T>());
    detail::visit_type(output_type, [&](auto output_zero) {
      using U = decltype(output_zero);
      if constexpr (detail::is_complex(gb::precision_of<T>) == detail::is_complex(gb::precision_of<U>))
        if (is_conversion)
          (is_pad ? gb::pad<T, U> : gb::convert<T, U>)(q, a.make_view<T>(), c.make_view<U>(), {});
    });
  });
  c.values.download(q);
  const auto make_entry_reference = [&](index_t entry) {
    return [&, x = a.get_input(entry), y = b.get_input(entry)](index_t i, index_t j) {
      reference_value element;
      element.add_scaled(alpha.get_value(), x.get_term(i, j));
      element.add_scaled(beta.get_value(), y.get_term(i, j));
      return c_spec.structure == structure::hermitian && i == j
                 ? reference_value{element.value.real(), element.scale.real()}
                 : element;
    };
  };
  return c.values.compare(c.compute_expected(make_entry_reference), {0});
}

convolution_spec make_random_convolution(precision type, unsigned seed) {
  std::mt19937 random(seed);
  const auto draw_extent = [&](index_t min_size, index_t max_size) {
    const auto draw_size = [&] {
      return min_size + static_cast<index_t>(random()) % (max_size - min_size + 1);
    };
    return gb::extent{draw_size(), draw_size()};
  };
  const gb::window window{
      draw_extent(1, clamp_size_for_oclgrind(37, 16)),
      draw_extent(1, 4),
      draw_extent(0, 3),
      draw_extent(1, pick_random(random, 1, 3)),
      draw_extent(1, pick_random(random, 1, 3)),
      pick_random(random, gb::kernel_mode::cross_correlation, gb::kernel_mode::convolution)};
  return {type,
          window,
          pick_random(random, 1, 3, 8, 0),
          clamp_size_for_oclgrind(pick_random(random, 1, 5, 70), 16),
          pick_random(random, 0, 2),
          seed};
}

std::string run_im2col(const gb::queue& q, const convolution_spec& conv) {
  std::mt19937 random(conv.seed);
  const convolution_operands specs(conv, random);
  const stored_matrix image(q, conv.type, specs.image, false, random);
  stored_matrix columns(q, conv.type, specs.columns, true, random);
  detail::visit_type(conv.type, [&](auto zero) {
    gb::im2col(q, conv.window, image.make_view<decltype(zero)>(), columns.make_view<decltype(zero)>());
  });
  columns.values.download(q);
  const auto make_entry_reference = [&](index_t entry) {
    return [expected_columns = compute_im2col(conv, specs, image.get_input(entry))](index_t i, index_t j) {
      return reference_value{expected_columns.get_term(i, j).value};
    };
  };
  return columns.values.compare(columns.compute_expected(make_entry_reference), {0});
}

std::string run_col2im(const gb::queue& q, const convolution_spec& conv) {
  std::mt19937 random(conv.seed);
  convolution_operands specs(conv, random);
  const test_coefficient beta(q, conv.type, pick_scalar(random),
                              pick_random(random, scalar_source::host, scalar_source::device));
  if (beta.get_value() == wide_complex(0)) specs.image.generator = generate_nan;
  const stored_matrix columns(q, conv.type, specs.columns, false, random);
  stored_matrix image(q, conv.type, specs.image, true, random);
  detail::visit_type(conv.type, [&](auto zero) {
    using T = decltype(zero);
    gb::col2im(q, conv.window, columns.make_view<T>(), beta.get<T>(), image.make_view<T>());
  });
  image.values.download(q);
  const auto make_entry_reference = [&](index_t entry) {
    const full_matrix terms = columns.get_input(entry), initial = image.get_input(entry);
    std::vector<reference_value> sums(initial.elements.size());
    for (index_t index = 0; index < initial.rows * initial.cols; ++index)
      sums[index].add_scaled(beta.get_value(), initial.get_term(index / initial.cols, index % initial.cols));
    for (index_t index = 0; index < terms.rows * terms.cols; ++index)
      if (const auto source = find_source_pixel(conv.window, index / terms.cols, index % terms.cols))
        sums[source->first * initial.cols + source->second].add_scaled(
            1, terms.get_term(index / terms.cols, index % terms.cols));
    return [sums, pixel_count = initial.cols](index_t i, index_t j) { return sums[i * pixel_count + j]; };
  };
  return image.values.compare(image.compute_expected(make_entry_reference),
                              {conv.window.kernel.height * conv.window.kernel.width});
}

std::function<std::string()> make_convgemm_runner(const gb::queue& q, const convolution_spec& conv) {
  std::mt19937 random(conv.seed);
  const convolution_operands specs(conv, random);
  const test_coefficient alpha(q, conv.type, {1.5, -0.5}), beta(q, conv.type, pick_scalar(random));
  const stored_matrix filters(q, conv.type, specs.filters, false, random),
      image(q, conv.type, specs.image, false, random);
  stored_matrix output(q, conv.type, specs.output, true, random);
  const auto make_entry_reference = [&](index_t entry) {
    return [&, weights = filters.get_input(), columns = compute_im2col(conv, specs, image.get_input(entry)),
            initial = output.get_input(entry)](index_t i, index_t j) {
      reference_value element;
      element.add_scaled(alpha.get_value(), weights.compute_product_element(columns, i, j));
      element.add_scaled(beta.get_value(), initial.get_term(i, j));
      return element;
    };
  };
  return [=, expected = output.compute_expected(make_entry_reference)]() mutable {
    output.values.restore(q);
    detail::visit_type(conv.type, [&](auto zero) {
      using T = decltype(zero);
      gb::convgemm(q, conv.window, alpha.get<T>(), filters.make_view<T>(), image.make_view<T>(),
                   beta.get<T>(), output.make_view<T>());
    });
    output.values.download(q);
    return output.values.compare(expected, {specs.tap_count});
  };
}

}  // namespace test
