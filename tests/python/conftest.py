"""Runs each test that takes `library` on every array library that is installed."""

import pytest
from hypothesis import HealthCheck, settings
from libraries import LIBRARY_NAMES, open_library

# A first call compiles kernels, so no example has a deadline.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", params=LIBRARY_NAMES)
def library(request):
    return open_library(request.param)
