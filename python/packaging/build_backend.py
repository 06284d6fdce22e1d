"""The build backend: meson-python, with the CUDA headers from PyPI if none are installed."""

import sys
from pathlib import Path
from typing import Any

import mesonpy  # type: ignore[import-not-found, import-untyped, unused-ignore]

ConfigSettings = dict[str, Any] | None

_DEFAULT_TOOLKIT = Path("/usr/local/cuda")
_TOOLKIT_OPTION = "-Dnvidia_toolkit="
_HEADER = "include/cublasLt.h"
_HEADER_WHEELS = ("cublas", "cuda-cccl", "cuda-crt", "cuda-runtime")

build_sdist = mesonpy.build_sdist
get_requires_for_build_sdist = mesonpy.get_requires_for_build_sdist


def _get_setup_arguments(settings: ConfigSettings) -> list[str]:
    arguments = (settings or {}).get("setup-args", [])
    return [arguments] if isinstance(arguments, str) else list(arguments)


def _needs_header_wheels(settings: ConfigSettings) -> bool:
    return not (_DEFAULT_TOOLKIT / _HEADER).exists() and not any(
        argument.startswith(_TOOLKIT_OPTION)
        for argument in _get_setup_arguments(settings)
    )


def get_requires_for_build_wheel(config_settings: ConfigSettings = None) -> list[str]:
    requirements: list[str] = mesonpy.get_requires_for_build_wheel(config_settings)
    if _needs_header_wheels(config_settings):
        requirements += [f"nvidia-{name}==13.*" for name in _HEADER_WHEELS]
    return requirements


def build_wheel(
    wheel_directory: str,
    config_settings: ConfigSettings = None,
    metadata_directory: str | None = None,
) -> str:
    arguments = _get_setup_arguments(config_settings)
    if _needs_header_wheels(config_settings):
        toolkits = (Path(entry, "nvidia/cu13") for entry in sys.path)
        installed = [path for path in toolkits if (path / _HEADER).exists()]
        arguments += [f"{_TOOLKIT_OPTION}{path}" for path in installed[:1]]
    settings = {**(config_settings or {}), "setup-args": arguments}
    return str(mesonpy.build_wheel(wheel_directory, settings, metadata_directory))
