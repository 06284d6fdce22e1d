"""Where the build backend takes CUDA's headers from."""

import importlib.util
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest


@pytest.fixture
def backend(monkeypatch, tmp_path):
    """Return the backend on a machine with no toolkit, and with a mock of meson-python."""
    monkeypatch.setitem(
        sys.modules, "mesonpy", Mock(get_requires_for_build_wheel=lambda _: ["ninja"])
    )
    path = Path(__file__).parents[2] / "python/packaging/build_backend.py"
    module = importlib.util.module_from_spec(
        importlib.util.spec_from_file_location("backend", path)
    )
    module.__spec__.loader.exec_module(module)
    module._DEFAULT_TOOLKIT = tmp_path / "cuda"
    return module


def create_toolkit(directory):
    (directory / "include").mkdir(parents=True)
    (directory / "include/cublasLt.h").touch()


def test_without_a_toolkit_the_headers_come_from_wheels(backend, monkeypatch, tmp_path):
    assert "nvidia-cublas==13.*" in backend.get_requires_for_build_wheel()
    create_toolkit(tmp_path / "nvidia/cu13")
    monkeypatch.syspath_prepend(tmp_path)
    backend.build_wheel("wheels", {"setup-args": "-Doptimization=1"})
    expected = {
        "setup-args": ["-Doptimization=1", f"-Dnvidia_toolkit={tmp_path}/nvidia/cu13"]
    }
    backend.mesonpy.build_wheel.assert_called_once_with("wheels", expected, None)


def test_a_named_or_installed_toolkit_needs_no_wheels(backend, tmp_path):
    assert backend.get_requires_for_build_wheel(
        {"setup-args": ["-Dnvidia_toolkit=/opt"]}
    ) == ["ninja"]
    create_toolkit(tmp_path / "cuda")
    assert backend.get_requires_for_build_wheel() == ["ninja"]
