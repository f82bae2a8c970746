"""The keyword arguments that say how to convert."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from . import _core
from ._info import Size, format_info, integers

Matrix = Literal["bt601", "bt709", "bt2020", "smpte240m", "fcc", "identity"]
Range = Literal["limited", "full"]
Siting = Literal["left", "center", "topleft"]


class Options(TypedDict, total=False):
    """How to convert. None is the default."""

    in_matrix: Matrix | None
    in_range: Range | None
    in_siting: Siting | None
    out_matrix: Matrix | None
    out_range: Range | None
    out_siting: Siting | None
    crop: tuple[int, int, int, int] | None
    flip: bool | None
    interlaced: bool | None
    chroma_up: Literal["linear", "nearest"] | None
    dither: Literal["none", "ordered"] | None
    clip: Literal["none", "sdi", "nominal"] | None
    scale: float | Sequence[float] | None
    bias: float | Sequence[float] | None
    backend: Literal["auto", "reference", "cpu", "cuda", "vulkan"] | None
    device: int | None
    threads: int | None
    cpu_target: str | None
    timings: bool | None
    budget_ms: float | None


# Checked options, in a form that can be a cache's key.
Settings = tuple[tuple[str, Any], ...]


def per_component(value: Any, name: str, alpha: float) -> tuple[float, ...]:
    """Four numbers, from one for all three colour components, or from three or four."""
    value = value.tolist() if hasattr(value, "tolist") else value
    expected = f"{name} takes one, three or four numbers, not "
    try:
        numbers = tuple(map(float, value if isinstance(value, (list, tuple)) else [+value] * 3))
    except (TypeError, ValueError):
        raise TypeError(expected + repr(value)) from None
    if len(numbers) not in (3, 4):
        raise ValueError(expected + repr(value))
    return (*numbers, alpha)[:4]


def _checked(name: str, value: Any) -> Any:
    if name in ("scale", "bias"):
        return per_component(value, name, float(name == "scale"))
    if name == "crop":
        return integers(value, 4, "crop is (x, y, width, height)")
    if name in ("device", "threads"):
        return integers([value], 1, f"{name} is an integer")[0]
    if name == "budget_ms":
        return float(value)
    if name in ("flip", "interlaced", "timings"):
        if value not in (True, False):
            raise TypeError(f"{name} is True or False, not {value!r}")
        return bool(value)
    if not isinstance(value, str):
        raise TypeError(f"{name} is a name, not {value!r}")
    return value


def settle(options: Mapping[str, Any]) -> Settings:
    for name in options:
        if name not in Options.__annotations__:
            raise TypeError(f"unknown option {name!r}; the options are {', '.join(Options.__annotations__)}")
    return tuple((name, _checked(name, value)) for name, value in options.items() if value is not None)


def core_image(format: str, size: Size, side: str, settings: Mapping[str, Any]) -> _core.Image:
    format_info(format)
    tags = (settings.get(f"{side}_{tag}", "default") for tag in ("matrix", "range", "siting"))
    return _core.Image.make(format, *size, *tags)


def core_options(settings: Mapping[str, Any]) -> _core.Options:
    return _core.Options.make(
        settings.get("backend", "auto"),
        settings.get("device", 0),
        settings.get("threads", 0),
        settings.get("flip", False),
        settings.get("interlaced", False),
        settings.get("chroma_up", "linear"),
        settings.get("dither", "none"),
        settings.get("clip", "none"),
        settings.get("scale", (1, 1, 1, 1)),
        settings.get("bias", (0, 0, 0, 0)),
        settings.get("cpu_target", ""),
        settings.get("timings", False),
        settings.get("budget_ms", 0),
    )
