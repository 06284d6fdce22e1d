"""Threads, forks, memory and missing drivers."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import gpublas
import numpy as np
import pytest
from libraries import open_library
from operands import assert_close, assert_equal, make_integers, make_well_conditioned
from processes import run_python


def test_threads_share_a_device(library):
    a = make_well_conditioned((70, 70))

    def check_results(seed):
        b = make_integers((70, 3), seed=seed)
        assert_equal(
            library.read(gpublas.matmul(library.wrap(b.T), library.wrap(b))), b.T @ b
        )
        x = gpublas.linalg.solve(library.wrap(a), library.wrap(b))
        assert_close(library.read(x), np.linalg.solve(a, b))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check_results, range(40)))


def test_a_waiting_call_releases_the_gil():
    library = open_library("pyopencl")
    x = library.wrap(np.array([3, 4], "f"))
    assert gpublas.blas.dot(x, x) == 25
    start = library.cl.UserEvent(library.context)
    x.add_event(start)
    # The call can end only if this timer gets the GIL.
    threading.Timer(0.2, start.set_status, [0]).start()
    assert gpublas.blas.dot(x, x) == 25


def test_calls_keep_no_reference(library):
    a = library.wrap(make_well_conditioned((4, 4)))
    initial_count = sys.getrefcount(a)
    result = gpublas.matmul(a, a)
    gpublas.blas.scal(2, a)
    gpublas.linalg.solve(a, a)
    with pytest.raises(ValueError, match="shape"):
        gpublas.matmul(a, result[:2])
    assert sys.getrefcount(a) == initial_count


def test_calls_work_after_release_memory(library):
    values = make_integers((4, 4))
    a = library.wrap(values)
    pending = gpublas.matmul(a, a)
    gpublas.release_memory()
    assert_equal(library.read(gpublas.matmul(pending, a)), values @ values @ values)


def test_a_fork_works_only_before_the_first_call():
    output = run_python("""
import os, sys
def run_child():
    if os.fork() == 0:
        try:
            print(gpublas.matmul(a, a), flush=True)
        except gpublas.Error as error:
            print(error, flush=True)
        sys.exit(0)
    assert os.wait()[1] == 0
a = np.array([3, 4], "f")
run_child()
assert gpublas.matmul(a, a) == 25
run_child()
assert gpublas.matmul(a, a) == 25
""")
    assert output.startswith("25.0\n")
    assert 'multiprocessing\'s "spawn"' in output


def test_exit_while_a_daemon_thread_computes():
    run_python("""
import threading
a, has_started = np.ones(2, "f"), threading.Event()
def compute():
    while True:
        gpublas.matmul(a, a)
        has_started.set()
threading.Thread(target=compute, daemon=True).start()
has_started.wait()
""")


def test_a_missing_driver_says_what_to_install(tmp_path):
    source = """
try:
    gpublas.matmul(np.ones(2), np.ones(2))
except gpublas.Error as error:
    print(error)
"""
    assert "apt install pocl-opencl-icd" in run_python(
        source, OCL_ICD_VENDORS=str(tmp_path)
    )


def test_a_missing_loader_says_what_to_install(tmp_path):
    (tmp_path / "libOpenCL.so.1").write_text("not a library")
    with pytest.raises(AssertionError, match="apt install ocl-icd-libopencl1"):
        run_python("", LD_LIBRARY_PATH=str(tmp_path))
