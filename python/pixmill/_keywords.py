"""Written by scripts/write_python_keywords.py from the library's table of options; do not edit."""

from collections.abc import Sequence
from typing import Literal, TypedDict


class Options(TypedDict, total=False):
    """How to convert. None is the default."""

    crop: tuple[int, int, int, int] | None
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
    dither: Literal["none", "ordered"] | None
    clip: Literal["none", "sdi", "nominal"] | None
    backend: Literal["auto", "reference", "cpu", "cuda", "vulkan"] | None
    threads: int | None
    device: int | None
    cpu_target: str | None
    timings: bool | None
    budget_ms: float | None
