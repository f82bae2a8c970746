"""Transfers, primaries and .cube files give what colour-science gives."""

import itertools
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import pytest
from numpy.testing import assert_allclose
from numpy.typing import NDArray

import pixmill

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # It names the optional packages that it lacks.
    import colour

Pixels = NDArray[Any]

WHITE = 203
SIGNALS = numpy.random.default_rng(1).uniform(0.01, 1, (1, 2000, 3)).astype(numpy.float32)

# From a signal to nits.
DISPLAYS: dict[str, Callable[[Pixels], Pixels]] = {
    "bt709": lambda signal: colour.models.eotf_BT1886(signal, L_B=0, L_W=WHITE),
    "srgb": lambda signal: WHITE * colour.models.eotf_sRGB(signal),
    "gamma22": lambda signal: WHITE * colour.gamma_function(signal, 2.2),
    "gamma26": lambda signal: WHITE * colour.gamma_function(signal, 2.6),
    "st428": lambda signal: WHITE / 48 * colour.models.eotf_DCDM(signal),
    "pq": colour.models.eotf_BT2100_PQ,
    "hlg": colour.models.eotf_BT2100_HLG,
}

SPACES = {
    "bt709": "ITU-R BT.709",
    "bt601-525": "SMPTE C",
    "bt601-625": "ITU-R BT.470 - 625",
    "bt2020": "ITU-R BT.2020",
    "p3d65": "P3-D65",
    "dci-p3": "DCI-P3",
    "ap0": "ACES2065-1",
    "ap1": "ACEScg",
}


def convert(pixels: Pixels, **options: Any) -> Pixels:
    result: Pixels = pixmill.convert(pixels.astype(numpy.float32), "rgbf32le", "rgbf32le", **options)
    return result


def space(primaries: str) -> Any:
    """With matrices from the chromaticities, and not the rounded ones that some standards print."""
    found = colour.RGB_COLOURSPACES[SPACES[primaries]].copy()
    found.use_derived_transformation_matrices(True)
    return found


def expect_both_ways(transfer: str, signals: Pixels, nits: Pixels, peak: float | None = None) -> None:
    shared = {"in_primaries": "bt2020", "out_primaries": "bt2020", "tone_map": "none"}
    light = convert(signals, in_transfer=transfer, in_peak=peak, out_transfer="linear", **shared)
    assert_allclose(light, nits / WHITE, rtol=2**-15, atol=2**-18)
    back = convert(nits / WHITE, in_transfer="linear", out_transfer=transfer, out_peak=peak, **shared)
    assert_allclose(back, signals, rtol=0, atol=2**-17)


@pytest.mark.parametrize("transfer", DISPLAYS)
def test_transfers(transfer: str) -> None:
    expect_both_ways(transfer, SIGNALS, DISPLAYS[transfer](SIGNALS))


@pytest.mark.parametrize("peak", [400, 2000, 4000])
def test_hlg_follows_its_peak(peak: int) -> None:
    expect_both_ways("hlg", SIGNALS, colour.models.eotf_BT2100_HLG(SIGNALS, L_W=peak), peak)


def test_primaries_are_adapted_by_bradford() -> None:
    for source, destination in itertools.permutations(SPACES, 2):
        wanted = colour.RGB_to_RGB(SIGNALS, space(source), space(destination), "Bradford")
        got = convert(SIGNALS, in_transfer="linear", in_primaries=source, out_primaries=destination)
        assert_allclose(got, wanted, rtol=0, atol=2**-18, err_msg=f"{source} to {destination}")


@pytest.mark.parametrize("primaries", SPACES)
def test_xyz_is_not_adapted(primaries: str) -> None:
    got = convert(SIGNALS, in_transfer="linear", in_primaries=primaries, out_primaries="xyz")
    assert_allclose(got, colour.RGB_to_XYZ(SIGNALS, space(primaries)), rtol=0, atol=2**-18)


def test_hlg_to_hdr10_in_video_codes() -> None:
    coding = {"K": colour.WEIGHTS_YCBCR["ITU-R BT.2020"]}
    codes = colour.RGB_to_YCbCr(0.05 + 0.9 * SIGNALS, out_bits=10, out_int=True, **coding)
    nits = colour.models.eotf_BT2100_HLG(colour.YCbCr_to_RGB(codes, in_bits=10, in_int=True, **coding))
    wanted = 1023 * colour.RGB_to_YCbCr(colour.models.eotf_inverse_BT2100_PQ(nits), out_bits=10, **coding)
    planes = numpy.ascontiguousarray(numpy.moveaxis(codes, 2, 0), numpy.uint16)
    got = pixmill.convert(planes, "yuv444p10le", "yuv444p10le", in_transfer="hlg", out_transfer="pq")
    assert_allclose(got, numpy.moveaxis(wanted, 2, 0), rtol=0, atol=0.5 + 1 / 8)


def test_a_cube_that_it_wrote(tmp_path: Path) -> None:
    domain = numpy.array([[-0.125, 0, 0.25], [1.5, 2, 0.75]])
    table = numpy.random.default_rng(2).uniform(-0.2, 1.2, (5, 5, 5, 3))
    look = colour.LUT3D(table, "Look", domain, comments=["A test"])
    path = str(tmp_path / "look.cube")
    colour.io.write_LUT_IridasCube(look, path)
    wanted = look.apply(SIGNALS, interpolator=colour.algebra.table_interpolation_tetrahedral)
    assert_allclose(convert(SIGNALS, lut=path), wanted, rtol=0, atol=2**-18)
