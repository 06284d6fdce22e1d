"""The gpublas command, the drop-ins and the type information in the installed package."""

import os
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import gpublas

COMMAND = Path(sysconfig.get_path("scripts"), "gpublas")


def run_command(*arguments, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run(
        [COMMAND, *arguments],
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )


def test_versions_agree():
    assert gpublas.__version__ == metadata.version("gpublas")
    assert gpublas.__version__ in run_command("--version").stdout


def test_type_information_is_installed():
    assert {"py.typed", "_core.pyi"} <= {
        path.name for path in metadata.files("gpublas")
    }


def test_run_offloads_numpy():
    source = "import numpy as np; a = np.ones((40, 40), 'f'); assert (a @ (a + 1) == 80).all()"
    result = run_command(
        "run", sys.executable, "-c", source, GPUBLAS_OFFLOAD="level3", GPUBLAS_LOG="1"
    )
    assert result.returncode == 0, result.stderr
    assert "blas: sgemm" in result.stderr
    assert "ran on the device" in result.stderr


def test_run_keeps_the_exit_status_and_the_ignored_signals():
    arguments = ["sh", "-c", "grep SigIgn /proc/self/status; exit 3"]
    expected = subprocess.run(arguments, capture_output=True, text=True, check=False)
    actual = run_command("run", *arguments)
    assert (actual.returncode, actual.stdout) == (3, expected.stdout)


def test_run_adds_only_the_loaders_variables():
    output = subprocess.check_output(
        [COMMAND, "run", "/usr/bin/env"], env={"A": "b=c"}, text=True
    )
    assert [line for line in output.splitlines() if not line.startswith("LD_")] == [
        "A=b=c"
    ]
