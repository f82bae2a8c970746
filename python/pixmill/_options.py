"""The keyword arguments that say how to convert. All but `crop` come from the library's table of options."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from . import _core
from ._info import integers


class Option(NamedTuple):
    kind: str
    choices: tuple[str, ...]


OPTIONS = {name.replace("-", "_"): Option(kind, choices) for name, kind, choices in _core.describe_options()}

# Checked options, in a form that can be a cache's key.
Settings = tuple[tuple[str, Any], ...]


def per_component(value: Any, name: str) -> tuple[float, ...]:
    """Three or four numbers. A single one serves all three colour components."""
    value = value.tolist() if hasattr(value, "tolist") else value
    expected = f"{name} takes one, three or four numbers, not "
    try:
        numbers = tuple(map(float, value if isinstance(value, (list, tuple)) else [+value] * 3))
    except (TypeError, ValueError):
        raise TypeError(expected + repr(value)) from None
    if len(numbers) not in (3, 4):
        raise ValueError(expected + repr(value))
    return numbers


def _checked(name: str, value: Any) -> Any:
    if name == "crop":
        return integers(value, 4, "crop is (x, y, width, height)")
    kind = OPTIONS[name].kind
    if kind == "channels":
        return per_component(value, name)
    if kind == "integer":
        return integers([value], 1, f"{name} is an integer")[0]
    if kind == "number":
        return float(value)
    if kind == "switch":
        if value not in (True, False):
            raise TypeError(f"{name} is True or False, not {value!r}")
        return bool(value)
    if not isinstance(value, str):
        raise TypeError(f"{name} is a name, not {value!r}")
    return value


def check_options(options: Mapping[str, Any]) -> Settings:
    """Checks names and types, and leaves out what is None. The library checks the values."""
    for name in options:
        if name not in OPTIONS and name != "crop":
            raise TypeError(f"unknown option {name!r}; the options are {', '.join(OPTIONS)}, crop")
    return tuple((name, _checked(name, value)) for name, value in options.items() if value is not None)


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(repr, value))
    return value if isinstance(value, str) else repr(value)


def option_texts(settings: Settings) -> dict[str, str]:
    """The library's options among the settings, as it reads them."""
    return {name: _text(value) for name, value in settings if name != "crop"}


def core_settings(settings: Settings) -> _core.Settings:
    result = _core.Settings()
    for name, text in option_texts(settings).items():
        try:
            result.set(name, text)
        except ValueError as error:
            choices = ", ".join(OPTIONS[name].choices)
            message = f"unknown {name} {text!r}; the choices are {choices}" if choices else f"{name}: {error}"
            raise ValueError(message) from None
    return result
