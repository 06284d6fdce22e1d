// Runs a layer of a perceptron on CUDA memory: first directly on a stream, and then from a CUDA graph.
#include <cuda_runtime_api.h>

#include <gpublas/cuda.hpp>
#include <iostream>
#include <memory>

namespace gb = gpublas;

namespace {

void check_cuda(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

auto allocate_floats(gb::index_t count) {
  void* memory = nullptr;
  check_cuda(cudaMalloc(&memory, count * sizeof(float)));
  return std::unique_ptr<float, decltype(&cudaFree)>(static_cast<float*>(memory), cudaFree);
}

}  // namespace

int main() try {
  constexpr gb::index_t token_count = 8192, width = 2048;
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreate(&stream));
  const gb::queue q{stream};

  const auto input = allocate_floats(token_count * width), weights = allocate_floats(width * width),
             bias = allocate_floats(width), output = allocate_floats(token_count * width);
  gb::fill(q, 1, gb::vector(input.get(), token_count * width));
  gb::fill(q, 0.5, gb::vector(weights.get(), width * width));
  const auto bias_vector = gb::vector(bias.get(), width), first_row = gb::vector(output.get(), width);
  const auto enqueue_layer = [&] {
    gb::gemm(q, 1, gb::row_major(input.get(), token_count, width), gb::row_major(weights.get(), width, width),
             0, gb::row_major(output.get(), token_count, width), gb::col_bias(bias_vector), gb::relu);
  };
  gb::fill(q, 1, bias_vector);
  enqueue_layer();
  const float direct_mean = gb::sum(q, first_row) / width;

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue_layer();
  check_cuda(cudaStreamEndCapture(stream, &graph));
  check_cuda(cudaGraphInstantiate(&instance, graph, 0));
  gb::fill(q, 2, bias_vector);
  check_cuda(cudaGraphLaunch(instance, stream));
  const float replayed_mean = gb::sum(q, first_row) / width;

  std::cout << "The mean output is " << direct_mean << " with a bias of 1, and " << replayed_mean
            << " with 2\n";
  check_cuda(cudaGraphExecDestroy(instance));
  check_cuda(cudaGraphDestroy(graph));
  check_cuda(cudaStreamDestroy(stream));
  return direct_mean == 0.5F * width + 1 && replayed_mean == 0.5F * width + 2 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
