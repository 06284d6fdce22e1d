// A multilayer perceptron in half precision. Each layer is one call: product, bias and activation.
#include <algorithm>
#include <boost/compute/container/vector.hpp>
#include <cmath>
#include <cstdio>
#include <gpublas/gpublas.hpp>
#include <random>
#include <vector>

namespace gb = gpublas;
namespace bc = boost::compute;

namespace {

constexpr gb::index_t sample_count = 32;

struct dense_layer {
  gb::index_t input_count, output_count;
  gb::activation activation;
  std::vector<gb::half> weights, bias;  // weights are output_count x input_count, row-major
};

std::vector<gb::half> make_random_values(gb::index_t count, float standard_deviation, std::mt19937& engine) {
  std::normal_distribution<float> distribution(0, standard_deviation);
  std::vector<gb::half> values(count);
  for (gb::half& x : values) x = distribution(engine);
  return values;
}

std::vector<gb::half> evaluate_on_device(const gb::queue& q, const std::vector<dense_layer>& layers,
                                         const std::vector<gb::half>& input) {
  bc::vector<gb::half> x(input.begin(), input.end(), q);
  for (const dense_layer& layer : layers) {
    const bc::vector<gb::half> weights(layer.weights.begin(), layer.weights.end(), q),
        bias(layer.bias.begin(), layer.bias.end(), q);
    bc::vector<gb::half> y(sample_count * layer.output_count, q.context());
    gb::gemm(q, 1, gb::row_major(x, sample_count, layer.input_count),
             gb::transposed(gb::row_major(weights, layer.output_count, layer.input_count)), 0,
             gb::row_major(y, sample_count, layer.output_count), gb::col_bias(gb::vector(bias)),
             layer.activation);
    x.swap(y);
  }
  std::vector<gb::half> output(x.size());
  bc::copy(x.begin(), x.end(), output.begin(), q);
  return output;
}

std::vector<gb::half> evaluate_on_host(const std::vector<dense_layer>& layers, std::vector<gb::half> x) {
  for (const dense_layer& layer : layers) {
    std::vector<gb::half> y;
    for (gb::index_t index = 0; index < sample_count * layer.output_count; ++index) {
      const gb::index_t sample = index / layer.output_count, neuron = index % layer.output_count;
      float sum = layer.bias[neuron];
      for (gb::index_t i = 0; i < layer.input_count; ++i)
        sum += x[sample * layer.input_count + i] * layer.weights[neuron * layer.input_count + i];
      if (layer.activation == gb::relu) sum = std::max(sum, 0.0F);
      if (layer.activation == gb::gelu) sum *= (1 + std::erf(sum / std::sqrt(2.0F))) / 2;
      y.emplace_back(sum);
    }
    x = y;
  }
  return x;
}

}  // namespace

int main() try {
  std::mt19937 engine(1);
  std::vector<dense_layer> layers = {
      {784, 512, gb::gelu, {}, {}}, {512, 256, gb::relu, {}, {}}, {256, 10, gb::activation::none, {}, {}}};
  for (dense_layer& layer : layers) {
    layer.weights = make_random_values(layer.output_count * layer.input_count,
                                       1 / std::sqrt(static_cast<float>(layer.input_count)), engine);
    layer.bias = make_random_values(layer.output_count, 0.1F, engine);
  }
  const std::vector<gb::half> input =
      make_random_values(sample_count * layers.front().input_count, 1, engine);

  const gb::queue q;
  const std::vector<gb::half> actual = evaluate_on_device(q, layers, input),
                              expected = evaluate_on_host(layers, input);
  const bool is_correct = std::equal(actual.begin(), actual.end(), expected.begin(),
                                     [](float x, float y) { return std::fabs(x - y) < 4e-3F; });
  std::printf("%s: %zu scores, which %s with the host's\n", q.device().name().c_str(), actual.size(),
              is_correct ? "agree" : "disagree");
  return is_correct ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
