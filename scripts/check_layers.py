#!/usr/bin/env python3
"""Fails if an #include goes against the direction of the layers that docs/architecture.md describes."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["common", "format", "frame", "plan", "kernel", "drivers", "backends", "transfer", "engine", "api"]
PUBLIC = ["include", "integrations/ffmpeg/pixmill"]
PROGRAMS = ["apps/cli", "apps/viewer", "apps/shared", "bench", "python"]
CLIENTS = ["examples", "integrations"]
SEARCH_PATH = ["include", "src", "apps/shared", "apps/cli", "apps/viewer", "integrations/ffmpeg"]


def folder_of(path: Path, folders: list[str]) -> str | None:
    return next((folder for folder in folders if path.is_relative_to(folder)), None)


def backend_of(path: Path) -> str | None:
    return path.parts[2] if path.is_relative_to("src/backends") and len(path.parts) > 3 else None


def library_objection(source: Path, header: Path) -> str | None:
    if not header.is_relative_to("src"):
        return "the library includes nothing of a program's"
    layer, included = source.parts[1], header.parts[1]
    if layer not in LAYERS or included not in LAYERS:
        return f"every folder of src is one of the layers {', '.join(LAYERS)}"
    if LAYERS.index(included) > LAYERS.index(layer):
        return f"{included} lies above {layer}"
    knows_backends = layer == "api" or source == Path("src/backends/registry.cpp")
    if backend_of(header) not in (None, backend_of(source)) and not knows_backends:
        return "only the registry and src/api include a particular back end"
    if layer in ("transfer", "engine") and included in ("kernel", "drivers"):
        return f"{layer} reaches a GPU through backends/backend.hpp"
    return None


def objection(source: Path, header: Path) -> str | None:
    """Why `source` may not include `header`. Both are relative to the project."""
    if folder_of(header, PUBLIC):
        return None
    if folder_of(source, PUBLIC):
        return "a public header includes only public headers"
    if source.is_relative_to("src"):
        return library_objection(source, header)
    if client := folder_of(source, CLIENTS):
        return None if header.is_relative_to(client) else f"{client} use only the public headers"
    prints = folder_of(header, ["apps/shared/flags", "apps/shared/messages/print.hpp"])
    if prints and folder_of(source, ["apps/shared/clips", "apps/shared/system"]):
        return "the code for clips prints nothing and knows no flags"
    if folder_of(header, [str(folder_of(source, PROGRAMS)), "apps/shared", "src/drivers", "src/kernel"]):
        return None
    return "a program includes only the public headers, apps/shared, src/drivers and src/kernel"


def included_files(root: Path, source: Path) -> Iterator[tuple[int, Path]]:
    """Those of the project, each with the number of its line."""
    for number, line in enumerate((root / source).read_text(encoding="utf-8").splitlines(), start=1):
        if include := re.match(r'\s*#\s*include\s*["<](.+?)[">]', line):
            places = [(root / folder / include[1]).resolve() for folder in [str(source.parent), *SEARCH_PATH]]
            found = next((place for place in places if place.is_file() and place.is_relative_to(root)), None)
            if found:
                yield number, found.relative_to(root)


def violations(root: Path) -> Iterator[str]:
    for folder in ["include", "src", *PROGRAMS, *CLIENTS]:
        for path in sorted((root / folder).rglob("*")):
            if path.suffix not in (".c", ".h", ".cpp", ".hpp"):
                continue
            source = path.relative_to(root)
            for number, header in included_files(root, source):
                if reason := objection(source, header):
                    yield f"{source}:{number}: includes {header}, but {reason}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).parents[1])
    sys.exit("\n".join(violations(parser.parse_args().root.resolve())) or 0)
