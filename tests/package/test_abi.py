"""The headers and the shared library against the committed list."""

import os

import abi
import pytest

LISTED = abi.LIST.read_text().splitlines()
LEFT_OUT = os.environ.get("PIXMILL_HEADERS_LEFT_OUT", "").split()
EXPECTED = [fact for fact in LISTED if fact.split()[0] not in LEFT_OUT]
UPDATE = "after adding to the interface, run: cmake --build build --target abi_list"


@pytest.fixture(scope="module")
def built():
    return [*abi.measure([header for header in abi.all_headers() if header.name not in LEFT_OUT]), abi.cpp_version()]


def test_nothing_has_changed_or_gone(built):
    assert abi.breaks(EXPECTED, built) == []


def test_every_addition_is_listed(built):
    assert sorted(set(built) - set(LISTED)) == [], UPDATE


def test_the_library_exports_exactly_the_listed_functions():
    functions = {name for kind, name in abi.by_name(EXPECTED) if kind == "function"}
    assert abi.exported(os.environ["PIXMILL_LIBRARY"]) == functions, UPDATE


HEADER = """
enum { PIXMILL_A = 1, PIXMILL_B };
typedef struct pixmill_s { size_t struct_size; int32_t a; int32_t reserved; int32_t b; } pixmill_s;
PIXMILL_API int pixmill_f(const pixmill_s* s, int32_t count);
"""


@pytest.mark.parametrize(
    ("before", "after", "is_break"),
    [
        ("PIXMILL_B", "PIXMILL_B, PIXMILL_C", False),
        ("int32_t b;", "int32_t b; int64_t c;", False),
        ("reserved", "used", False),
        ("count", "renamed", False),
        ("PIXMILL_B", "PIXMILL_C, PIXMILL_B", True),
        ("int32_t a;", "float a;", True),
        ("int32_t a;", "int64_t c; int32_t a;", True),
        ("int32_t b;", "int32_t b; int32_t in_padding;", True),
        ("int32_t count", "int64_t count", True),
        ("pixmill_f", "pixmill_g", True),
    ],
)
def test_additions_are_told_from_breaks(tmp_path, before, after, is_break):
    facts = []
    for text in (HEADER, HEADER.replace(before, after)):
        (tmp_path / "sample.h").write_text('#include "pixmill/pixmill.h"' + text)
        facts.append(abi.measure([tmp_path / "sample.h"]))
    assert bool(abi.breaks(facts[0], [*facts[1], abi.cpp_version()])) == is_break


def test_a_struct_grows_only_with_a_new_cpp_namespace():
    grown = [fact.replace("size pixmill_image ", "size pixmill_image 1") for fact in LISTED]
    assert abi.breaks(LISTED, grown) == ["pixmill_image has grown, so PIXMILL_CPP_VERSION in types.hpp must change"]
    assert abi.breaks(LISTED, [*grown, abi.cpp_version() + "1"]) == []
