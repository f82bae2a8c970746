"""Written by scripts/write_python_keywords.py from the library's table of options; do not edit."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypedDict

from ._boxes import Flags


class Options(TypedDict, total=False):
    """How to convert. None is the default."""

    to_size: tuple[int | None, int | None] | None
    in_matrix: Literal["bt601", "bt709", "bt2020", "smpte240m", "fcc", "identity"] | None
    in_range: Literal["limited", "full"] | None
    in_siting: Literal["left", "center", "topleft"] | None
    out_matrix: Literal["bt601", "bt709", "bt2020", "smpte240m", "fcc", "identity"] | None
    out_range: Literal["limited", "full"] | None
    out_siting: Literal["left", "center", "topleft"] | None
    flip: bool | None
    interlaced: bool | None
    chroma_up: Literal["linear", "nearest"] | None
    scale: float | Sequence[float] | None
    bias: float | Sequence[float] | None
    field: Literal["both", "top", "bottom"] | None
    crop: Sequence[float] | None
    mirror: bool | Flags | None
    rotate: int | None
    filter: str | None
    chroma_filter: str | None
    antialias: bool | None
    alpha_weighting: bool | None
    fit: Literal["stretch", "contain", "cover"] | None
    border: float | Sequence[float] | str | None
    place: Sequence[float] | None
    in_aspect: tuple[int, int] | Fraction | float | str | None
    out_aspect: tuple[int, int] | Fraction | float | str | None
    dither: Literal["none", "ordered"] | None
    clip: Literal["none", "sdi", "nominal"] | None
    backend: Literal["auto", "reference", "cpu", "cuda", "vulkan"] | None
    threads: int | None
    device: int | None
    cpu_target: str | None
    timings: bool | None
    budget_ms: float | None
