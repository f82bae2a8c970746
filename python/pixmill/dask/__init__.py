"""Converts a long raw or Y4M file, or numbered PNG files, by ranges of frames on a Dask cluster."""

from ._job import Report, convert

__all__ = ["Report", "convert"]
