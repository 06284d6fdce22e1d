#!/bin/sh
# Installs the Python package from a wheel and from a git URL, each in a fresh virtual environment outside the checkout,
# and runs the tests of this directory on the first. Some also run on the mock CUDA driver, if its directory is given.
# Usage: package.sh CACHE_DIRECTORY [MOCK_DIRECTORY]
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
cache_directory=$(realpath -m "$1")
mock_directory=${2:+$(realpath "$2")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The repository has the working tree's files. Both builds compile the same relative paths, so they share ccache's results.
mkdir source
git -C "$root" ls-files -z --cached --others --exclude-standard | tar -C "$root" --null --ignore-failed-read -T - -c | tar -C source -x
git -C source init -q
git -C source add .
git -C source -c user.name=test -c user.email=test@example.invalid commit -qm 'Add the working tree'
export CCACHE_DIR="$cache_directory" CCACHE_NOHASHDIR=1 CCACHE_MAXSIZE=1G PIP_DISABLE_PIP_VERSION_CHECK=1
settings='--config-settings=setup-args=-Doptimization=0 --config-settings=compile-args=-j2'

cat >smoke.py <<'END'
import sys
import gpublas
import numpy as np
assert gpublas.__file__.startswith(sys.prefix)
a = np.array([[1, 2], [4, 4]], "f")
assert (gpublas.matmul(a, a) == [[9, 10], [20, 24]]).all()
assert (gpublas.linalg.solve(a, np.array([5, 12], "f")) == [1, 2]).all()
END

python3 -m venv from_wheel
# shellcheck disable=SC2086
from_wheel/bin/pip wheel -q --no-deps $settings --wheel-dir wheels ./source
from_wheel/bin/pip install -q --no-compile "$(echo wheels/gpublas-*.whl)[test]"
from_wheel/bin/python smoke.py

python3 -m venv from_git
# shellcheck disable=SC2086
from_git/bin/pip install -q --no-compile $settings "git+file://$work/source"
from_git/bin/python smoke.py

run_pytest() { PYTHONDONTWRITEBYTECODE=1 from_wheel/bin/python -m pytest -q -p no:cacheprovider "$root/tests/python" "$@"; }
run_pytest
[ -z "$mock_directory" ] || PYTHONPATH=$root/tests/python/mock LD_LIBRARY_PATH=$mock_directory run_pytest \
  -k '(cupy and (test_matmul or singular or lstsq_of_deficient or thread_without)) or device_of_its_arrays'
