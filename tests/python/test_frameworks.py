"""PyTorch and JAX in host memory."""

import subprocess
import sys
from importlib.util import find_spec

import pytest
from frames import noise
from numpy.testing import assert_array_equal

import pixmill
from pixmill import convert

PICTURE = noise(4, 6, 3)


def framework(request, name):
    """They are large, so only a machine with a GPU is expected to have them."""
    if not find_spec(name):
        request.getfixturevalue("gpu")
    return pytest.importorskip(name)


@pytest.fixture
def torch(request):
    return framework(request, "torch")


@pytest.fixture
def jax(request, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    return framework(request, "jax")


@pytest.mark.parametrize("modules", ["pixmill, torch", "torch, pixmill"])
def test_any_order_of_imports_works(torch, modules):
    subprocess.run([sys.executable, "-c", f"import {modules}"], check=True, timeout=300)


@pytest.mark.parametrize(
    "write",
    [
        lambda out: convert(PICTURE, "rgb24", "rgbpf32", out=out),
        lambda out: convert(PICTURE, "rgb24", "rgbpf32", out=out.unbind()),
        lambda out: convert(PICTURE, "rgb24", "rgbpf32", out=[out.detach()]),
        lambda out: pixmill.fill(out, "rgbpf32", 0.5),
    ],
)
def test_autograd_learns_that_a_saved_tensor_was_written(torch, write):
    weight, out = torch.ones(1, requires_grad=True), torch.ones(3, 4, 6)
    loss = (weight * out).sum()
    convert(out, "rgbpf32", "rgb24")
    loss.backward(retain_graph=True)
    write(out)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_an_inference_tensor_has_no_version_and_can_be_written(torch):
    with torch.inference_mode():
        out = convert(PICTURE, "rgb24", "bgr24", out=torch.zeros(4, 6, 3, dtype=torch.uint8))
    assert_array_equal(out.numpy(), PICTURE[..., ::-1])


def test_a_jax_array_is_read_but_never_written(jax):
    source = jax.device_put(PICTURE.copy(), jax.devices("cpu")[0])
    assert_array_equal(convert(source, "rgb24", "bgr24"), PICTURE[..., ::-1])
    with pytest.raises(ValueError, match="as all JAX arrays are"):
        convert(PICTURE, "rgb24", "bgr24", out=source)
    with pytest.raises(ValueError, match="as all JAX arrays are"):
        pixmill.fill(source, "rgb24", 1)
    assert_array_equal(source + 0, PICTURE)
