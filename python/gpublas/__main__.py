"""The gpublas command, which is a native program inside this package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def run_command() -> NoReturn:
    """Replace this process with the native program."""
    # Python ignores these signals, which the program under `gpublas run` would inherit.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    # Python may also have set LC_CTYPE, but this file has the initial environment.
    entries = Path("/proc/self/environ").read_bytes().split(b"\0")
    environment = dict(
        entry.split(b"=", 1) for entry in entries if entry.find(b"=") > 0
    )
    program = Path(__file__).parent / "bin" / "gpublas"
    os.execve(program, ["gpublas", *sys.argv[1:]], environment)


if __name__ == "__main__":
    run_command()
