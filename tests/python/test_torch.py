"""PyTorch's autograd, lazy views and dtypes."""

import gpublas
import pytest
from libraries import open_library
from operands import make_integers
from processes import run_python

torch = pytest.importorskip("torch")


@pytest.fixture(params=["torch-cpu", "torch-cuda"])
def a(request):
    return open_library(request.param).wrap(make_integers((4, 4), "F"))


def test_a_tensor_that_autograd_tracks_is_rejected(a):
    weights = torch.nn.Parameter(a)
    for function in (gpublas.matmul, gpublas.linalg.solve):
        with pytest.raises(ValueError, match="cannot use b: autograd tracks it"):
            function(a, weights)
    for mode in (torch.no_grad, torch.inference_mode):
        with mode():
            assert torch.equal(gpublas.matmul(a, weights, out=a.clone()), a @ a)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_dual_tensor_is_rejected(a):
    forward_ad = torch.autograd.forward_ad
    with forward_ad.dual_level(), pytest.raises(ValueError, match="autograd tracks it"):
        gpublas.matmul(forward_ad.make_dual(a, a), a)


@pytest.mark.parametrize(
    "write", [lambda a: gpublas.blas.scal(2, a), lambda a: gpublas.matmul(a, a, a)]
)
def test_a_backward_pass_detects_a_write(a, write):
    loss = (torch.nn.Parameter(a.clone()) * a).abs().sum()
    write(a)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_reading_an_operand_is_no_write(a):
    a.zero_()
    loss = (torch.nn.Parameter(a.clone()) * a).abs().sum()
    assert gpublas.linalg.lstsq(a, a)[2] == 0
    loss.backward()


def test_conjugated_and_negated_views(a):
    assert torch.equal(gpublas.matmul(a.conj(), a.mH), a.conj() @ a.mH)
    assert torch.equal(
        gpublas.matmul(a.conj()[::2, ::2], a[:2]), a.conj()[::2, ::2] @ a[:2]
    )
    assert torch.equal(gpublas.matmul(a, a, out=a.clone().conj()), a @ a)
    assert torch.equal(gpublas.matmul(a.conj().imag, a.real), -a.imag @ a.real)
    y = a.clone().conj()
    gpublas.blas.axpy(a[0, 0].conj(), a, y)
    assert torch.equal(y, a[0, 0].conj() * a + a.conj())
    with pytest.raises(ValueError, match="cannot use x: it is a negated view"):
        gpublas.blas.scal(2, a.conj().imag)


def test_a_conjugated_view_streams():
    a = torch.from_numpy(make_integers((130, 130), "F"))
    assert torch.equal(gpublas.matmul(a.mH, a), a.mH @ a)


def test_bfloat16(a):
    narrow, wide = a.real.bfloat16(), a.real
    assert torch.equal(gpublas.matmul(narrow, narrow), (wide @ wide).bfloat16())
    assert torch.equal(gpublas.matmul(narrow, wide.half()), wide @ wide)


def test_tensors_without_strided_memory_are_rejected(a):
    for invalid in (a.to_sparse(), a.to("meta")):
        with pytest.raises(TypeError, match="cannot use b"):
            gpublas.matmul(a, invalid)
    with pytest.raises(TypeError, match="cannot use a"):
        torch.vmap(lambda row: gpublas.matmul(row, a))(a)


def test_a_release_without_the_exchange_api(a):
    run_python(f"""
import torch
torch.Tensor.__dlpack_c_exchange_api__ = None
a = torch.tensor({a.tolist()}, device="{a.device}")
assert torch.equal(gpublas.matmul(a.mH, a[:, 1:]), a.mH @ a[:, 1:])
""")
