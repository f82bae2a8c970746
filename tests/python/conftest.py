import os
import subprocess
from importlib.util import find_spec

import pytest
from gpu_libraries import Cupy, Torch, warmed_up

import pixmill


@pytest.fixture(scope="session")
def program():
    """Runs the pixmill program, which the package must agree with."""
    path = os.environ.get("PIXMILL")
    if not path:
        pytest.skip("PIXMILL does not name the pixmill program")
    return lambda *words: subprocess.run([path, *map(str, words), "--quiet"], check=True)


@pytest.fixture(scope="session")
def gpu():
    try:
        return pixmill.devices("cuda")[0]
    except pixmill.UnavailableError as error:
        (pytest.fail if os.environ.get("PIXMILL_REQUIRE_GPU") else pytest.skip)(str(error))


@pytest.fixture(scope="module", params=[Torch, Cupy])
def library(request, gpu):
    return warmed_up(request.param())


@pytest.fixture
def framework(request):
    """Imports a library that is large, so that only a machine with a GPU is expected to have it."""

    def load(name):
        if not find_spec(name):
            request.getfixturevalue("gpu")
        return pytest.importorskip(name)

    return load


@pytest.fixture
def torch(framework):
    return framework("torch")


@pytest.fixture
def jax(framework, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    return framework("jax")


@pytest.fixture(scope="session")
def cluster():
    from distributed import LocalCluster

    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as started:
        yield started


@pytest.fixture
def client(cluster):
    with cluster.get_client() as connected:
        yield connected
