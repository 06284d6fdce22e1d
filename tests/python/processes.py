"""Runs Python source in a new process."""

import os
import subprocess
import sys


def run_python(source, **variables):
    """Return the output of `source`, which must succeed, under more environment variables."""
    result = subprocess.run(
        [sys.executable, "-c", "import numpy as np, gpublas\n" + source],
        env={**os.environ, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
        check=False,
    )
    assert result.returncode == 0, result.stdout
    return result.stdout
