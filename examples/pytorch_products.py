"""Times PyTorch's matrix products, and a transformer layer's training step.

It knows nothing of gpublas. Run it as it is and under `gpublas run`, and compare.
"""

import argparse
import copy
import functools
import statistics
import time
from collections.abc import Callable

import torch  # type: ignore[import-not-found, unused-ignore]


def measure_seconds(operation: Callable[[], object]) -> float:
    """Return the median time of a call of `operation`, over 5 bursts of 5 calls."""
    operation()
    samples = []
    for _ in range(5):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(5):
            operation()
        torch.cuda.synchronize()
        samples.append((time.perf_counter() - start) / 5)
    return statistics.median(samples)


def time_products(order: int, dtype: torch.dtype) -> None:
    """Print the speed of each way to multiply two matrices of order `order`."""
    draw = functools.partial(torch.randn, dtype=dtype, device="cuda")
    a, b, bias = draw(order, order), draw(order, order), draw(order)
    strided = draw(order + 3, order + 3)[1 : order + 1, 2 : order + 2]
    output = a @ b  # cuBLAS cannot create its handle during a capture
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        torch.mm(a, b, out=output)
    operations: dict[str, Callable[[], object]] = {
        "a @ b": lambda: a @ b,
        "a @ b.T": lambda: a @ b.T,
        "a.T @ b": lambda: a.T @ b,
        "slice @ b": lambda: strided @ b,
        "Linear with a bias": lambda: torch.nn.functional.linear(a, b, bias),
        "graph replay": graph.replay,
    }
    for name, operation in operations.items():
        teraflops = 2e-12 * order**3 / measure_seconds(operation)
        print(f"{order:6} {name:20} {teraflops:6.1f} TFLOP/s")


def time_training_step() -> None:
    """Print the time of a float step on 8 x 1024 tokens, and its gradients' error."""
    layer = torch.nn.TransformerEncoderLayer(
        2048, 16, 8192, 0.0, "gelu", batch_first=True, norm_first=True, device="cuda"
    )
    reference_layer = copy.deepcopy(layer).double()
    tokens = torch.randn(8, 1024, 2048, device="cuda")
    optimizer = torch.optim.SGD(layer.parameters(), lr=1e-3)

    layer(tokens).square().mean().backward()
    reference_layer(tokens.double()).square().mean().backward()
    actual, expected = (
        torch.cat([parameter.grad.flatten() for parameter in model.parameters()])
        for model in (layer, reference_layer)
    )
    error = ((actual - expected).norm() / expected.norm()).item()

    def run_step() -> None:
        optimizer.zero_grad()
        layer(tokens).square().mean().backward()
        optimizer.step()

    milliseconds = 1e3 * measure_seconds(run_step)
    print(f"training step {milliseconds:.1f} ms, relative gradient error {error:.1e}")


def main() -> None:
    """Time the cases that the command line selects."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orders", type=int, nargs="*", default=[5000, 8192])
    parser.add_argument("--double", action="store_true", help="multiply doubles")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    for order in arguments.orders:
        time_products(order, torch.float64 if arguments.double else torch.float32)
    if not arguments.double:
        time_training_step()


if __name__ == "__main__":
    main()
