"""Outputs are written in a hidden folder beside their name, and take that name when they are whole.

A frame always gets the same bytes at the same place, so a range that is converted twice does no harm.
"""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from . import _png


def _flush(file: BinaryIO) -> None:
    # Until then, the bytes may be only in the memory of a machine that is about to fail.
    file.flush()
    os.fsync(file.fileno())


@dataclass(frozen=True)
class FileOutput:
    """A raw or Y4M file."""

    staged: Path
    header: bytes
    frame_line: bytes
    frame_bytes: int

    def _offset(self, frame: int) -> int:
        return len(self.header) + frame * (len(self.frame_line) + self.frame_bytes)

    def create(self, frames: int) -> None:
        with open(self.staged, "xb") as file:
            file.write(self.header)
            file.truncate(self._offset(frames))
            _flush(file)

    def write(self, first: int, frames: Iterable[Any]) -> None:
        with open(os.open(self.staged, os.O_WRONLY | getattr(os, "O_BINARY", 0)), "wb") as file:
            file.seek(self._offset(first))
            for frame in frames:
                file.write(self.frame_line)
                file.write(frame.reshape(-1).view("uint8").data)
            _flush(file)


@dataclass(frozen=True)
class PngOutput:
    folder: Path

    def staged(self, frame: int) -> Path:
        return self.folder / f"{frame}.png"

    def write(self, first: int, frames: Iterable[Any]) -> None:
        for index, frame in enumerate(frames, first):
            # A worker that was given up for dead may still be writing the same picture.
            own = self.folder / f"{secrets.token_hex(8)}.part"
            with open(own, "xb") as file:
                file.write(_png.encode(frame))
                _flush(file)
            own.replace(self.staged(index))


Output = FileOutput | PngOutput


def check_targets(targets: Iterable[Path], inputs: Iterable[str], force: bool) -> None:
    read = {(status.st_dev, status.st_ino) for status in map(os.stat, inputs)}
    for target in filter(os.path.lexists, targets):
        if not target.is_file():
            raise FileExistsError(f"{target} exists, and is not a regular file")
        status = target.stat()
        if (status.st_dev, status.st_ino) in read:
            raise ValueError(f"the input and {target} are the same file; write to another name")
        if not force:
            raise FileExistsError(f"{target} exists; force=True replaces it")


def _claim(staged: Path, target: Path) -> None:
    try:
        os.link(staged, target)
    except FileExistsError:
        raise
    except OSError:  # Some file systems have no hard links, and so no way to rename without replacing.
        if os.path.lexists(target):
            raise FileExistsError(target) from None
        staged.rename(target)
    else:
        staged.unlink()


def publish(moves: Sequence[tuple[Path, Path]], force: bool) -> None:
    """Gives staged files their names. Without `force`, either all get them or none."""
    for done, (staged, target) in enumerate(moves):
        try:
            if force:
                staged.replace(target)
            else:
                _claim(staged, target)
        except FileExistsError:
            for earlier_staged, earlier_target in moves[:done]:
                earlier_target.rename(earlier_staged)
            raise FileExistsError(
                f"{target} appeared while it was being written, so the output is in {staged.parent}"
            ) from None
