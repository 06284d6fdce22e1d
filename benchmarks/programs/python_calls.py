"""Times each function of the Python package, in microseconds per call.

A row has the gpublas call, the native calls inside it, and the same operation in the
arrays' own library. The native time comes from repeating those calls within one Python
call. Calls run back to back, and each figure includes the wait for the last one.
"""

import argparse
import fnmatch
import importlib
import inspect
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import gpublas
import numpy as np
from gpublas import _core, blas, linalg
from numpy.typing import NDArray

Function = Callable[..., Any]
BAND_WIDTH = 8
ROW_FORMAT = "{:9} {:24} {:>6} {:>11} {:>11} {:>11}"


@dataclass(frozen=True)
class Library:
    upload: Function
    synchronize: Function
    peers: dict[str, Function]


@dataclass(frozen=True)
class Case:
    name: str
    function: Function
    arguments: list[Any]
    options: dict[str, Any]


def list_peers(module: Any) -> dict[str, Function]:
    names = ("solve", "inv", "cholesky", "qr", "lstsq")
    peers = {f"linalg.{name}": getattr(module.linalg, name) for name in names}
    return peers | {
        "matmul": module.matmul,
        "blas.dot": lambda x, y: float(module.dot(x, y)),
        "blas.nrm2": lambda x: float(module.linalg.norm(x)),
        "blas.gemv": lambda alpha, a, x, beta, y: module.matmul(a, x, out=y),
        "blas.gemm": lambda alpha, a, b, beta, c: module.matmul(a, b, out=c),
    }


def open_numpy() -> Library:
    scipy_linalg = importlib.import_module("scipy.linalg")
    peers = list_peers(np) | {
        "linalg.lu_factor": scipy_linalg.lu_factor,
        "linalg.lu_solve": lambda lu, piv, b: scipy_linalg.lu_solve((lu, piv), b),
        "linalg.solve_triangular": scipy_linalg.solve_triangular,
    }
    return Library(np.copy, lambda: None, peers)


def open_torch() -> Library:
    torch = importlib.import_module("torch")
    peers = list_peers(torch) | {
        "linalg.lu_factor": torch.linalg.lu_factor,
        "linalg.lu_solve": lambda lu, piv, b: torch.linalg.lu_solve(
            lu, piv.int() + 1, b
        ),
        "linalg.solve_triangular": lambda a, b: torch.linalg.solve_triangular(
            a, b, upper=True
        ),
    }
    return Library(lambda x: torch.from_numpy(x).cuda(), torch.cuda.synchronize, peers)


def open_cupy() -> Library:
    cupy = importlib.import_module("cupy")
    return Library(cupy.asarray, cupy.cuda.Device().synchronize, list_peers(cupy))


def open_pyopencl() -> Library:
    cl, arrays, tools = (
        importlib.import_module(f"pyopencl{name}") for name in ("", ".array", ".tools")
    )
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    return Library(lambda x: arrays.to_device(queue, x, pool), queue.finish, {})


LIBRARIES = {
    "numpy": open_numpy,
    "torch": open_torch,
    "cupy": open_cupy,
    "pyopencl": open_pyopencl,
}


@cache
def make_values(*shape: int) -> NDArray[Any]:
    return np.random.default_rng(0).standard_normal(shape, np.float32)


@cache
def make_dominant_matrix(n: int) -> NDArray[Any]:
    """Return a matrix near the identity, whose repeated products and solves stay finite."""
    return np.asarray(make_values(n, n) / (100 * n) + np.eye(n, dtype=np.float32))


def make_blas_matrix(routine: str, n: int) -> NDArray[Any]:
    if routine[:2] in ("gb", "sb", "hb", "tb"):
        band = np.asfortranarray(make_values(BAND_WIDTH + 1, n) / (100 * n))
        band[BAND_WIDTH] = 1
        return band
    if routine[:2] in ("sp", "hp", "tp"):
        return np.extract(np.tri(n, dtype=bool), make_dominant_matrix(n))
    return make_dominant_matrix(n) if routine[:2] in ("tr", "po") else make_values(n, n)


def make_blas_argument(routine: str, names: list[str], name: str, n: int) -> Any:
    side = int(np.sqrt(n))
    if routine in ("rotg", "rotmg") and name != "param":
        return np.ones(1, np.float32)
    if "a" not in names and name in ("x", "y", "z"):
        return make_values(n * n)
    constants = {
        "alpha": 1,
        "beta": 0,
        "value": 1,
        "start": 0,
        "side": "left",
        "trans": "N",
        "window": blas.Window(side, 3, padding=1),
        "param": np.array([-1, 0.6, -0.8, 0.8, 0.6], np.float32),
        "pivots": np.arange(n),
        "tau": np.full(n, 1 / n, np.float32),
    }
    if routine == "rot":
        constants |= {"c": 0.6, "s": 0.8}
    if name in constants:
        return constants[name]
    if name == "a":
        return make_blas_matrix(routine, n)
    if name in ("x", "y") and routine != "getri":
        return make_values(n)
    channel_count = max(n // 8, 1)
    shapes = {
        "image": (channel_count, side * side),
        "columns": (9 * channel_count, side * side),
        "filters": (n, 9 * channel_count),
        "output": (n, side * side),
    }
    return make_values(*shapes.get(name, (n, n)))


def make_blas_case(routine: str, n: int) -> Case:
    function = getattr(blas, routine)
    names = [
        name
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.default is parameter.empty
        and parameter.kind != parameter.KEYWORD_ONLY
    ]
    arguments = [make_blas_argument(routine, names, name, n) for name in names]
    options = {"subdiagonal_count": 0} if routine == "gbmv" else {}
    return Case(f"blas.{routine}", function, arguments, options)


def list_cases(n: int, is_selected: Callable[[str], bool]) -> Iterator[Case]:
    a, b, dominant = make_values(n, n), make_values(n, 8), make_dominant_matrix(n)
    functions: list[tuple[str, Function, list[Any]]] = [
        ("matmul", gpublas.matmul, [a, a]),
        ("linalg.solve", linalg.solve, [a, b]),
        ("linalg.inv", linalg.inv, [a]),
        ("linalg.cholesky", linalg.cholesky, [dominant]),
        ("linalg.qr", linalg.qr, [a]),
        (
            "linalg.lstsq",
            linalg.lstsq,
            [make_values(2 * n, n // 2), make_values(2 * n, 8)],
        ),
        ("linalg.lu_factor", linalg.lu_factor, [a]),
        (
            "linalg.lu_solve",
            lambda lu, piv, b: linalg.lu_solve((lu, piv), b),
            [dominant, np.arange(n), b],
        ),
        ("linalg.solve_triangular", linalg.solve_triangular, [dominant, b]),
    ]
    for name, function, arguments in functions:
        if is_selected(name):
            yield Case(name, function, arguments, {})
    for name, function in vars(blas).items():
        is_routine = (
            inspect.isfunction(function) and function.__module__ == blas.__name__
        )
        if is_routine and not name.startswith("_") and is_selected(f"blas.{name}"):
            yield make_blas_case(name, n)


def time_calls(library: Library, call: Function, count: int) -> float:
    library.synchronize()
    start = time.perf_counter()
    for _ in range(count):
        call()
    library.synchronize()
    return (time.perf_counter() - start) / count


def measure_call(library: Library, call: Function, seconds: float) -> float:
    """Return the median of five timings, after a call that compiles."""
    call()
    count = max(int(seconds / 5 / time_calls(library, call, 2)), 1)
    return float(np.median([time_calls(library, call, count) for _ in range(5)]))


def measure_native_call(
    library: Library, call: Function, call_seconds: float, seconds: float
) -> float:
    repeat_count = int(np.clip(seconds / 5 / call_seconds, 2, 200))
    _core.set_step_repeat_count(repeat_count)
    try:
        total_seconds = measure_call(library, call, 0)
    finally:
        _core.set_step_repeat_count(1)
    return (total_seconds - time_calls(library, call, 1)) / (repeat_count - 1)


def print_row(
    library_name: str, library: Library, case: Case, n: int, options: argparse.Namespace
) -> None:
    arguments = [
        library.upload(
            x.astype(options.dtype)
            if x.dtype.kind == "f" and "dsdot" not in case.name
            else x
        )
        if isinstance(x, np.ndarray)
        else x
        for x in case.arguments
    ]
    call = partial(case.function, *arguments, **case.options)
    seconds = measure_call(library, call, options.seconds)
    native_seconds = peer_seconds = None
    # The other calls have several steps, or transfers.
    if library_name != "numpy" and not case.name.startswith("linalg."):
        native_seconds = measure_native_call(library, call, seconds, options.seconds)
    if peer := library.peers.get(case.name):
        peer_seconds = measure_call(library, partial(peer, *arguments), options.seconds)
    figures = (
        "-" if x is None else f"{x * 1e6:.1f}"
        for x in (seconds, native_seconds, peer_seconds)
    )
    print(ROW_FORMAT.format(library_name, case.name, n, *figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "patterns", nargs="*", default=["*"], help="such as matmul or 'linalg.*'"
    )
    parser.add_argument(
        "--libraries", default="torch,numpy", help=f"of {', '.join(LIBRARIES)}"
    )
    parser.add_argument(
        "--orders", default="32,4096", help="a level 1 vector has the square of each"
    )
    parser.add_argument("--dtype", default="float32", choices=["float32", "float64"])
    parser.add_argument(
        "--seconds", type=float, default=0.1, help="the time for each figure"
    )
    options = parser.parse_args()

    def is_selected(name: str) -> bool:
        return any(fnmatch.fnmatch(name, pattern) for pattern in options.patterns)

    print(ROW_FORMAT.format("arrays", "function", "order", "gpublas", "native", "peer"))
    for library_name in options.libraries.split(","):
        library = LIBRARIES[library_name]()
        for n in map(int, options.orders.split(",")):
            for case in list_cases(n, is_selected):
                print_row(library_name, library, case, n, options)


if __name__ == "__main__":
    main()
