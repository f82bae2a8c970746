"""Converts a long raw or Y4M file, or numbered raw or image files, by ranges of frames on a Dask cluster."""

from importlib.util import find_spec

if not find_spec("distributed"):
    raise ImportError("pixmill.dask needs Dask's scheduler: pip install distributed")
if not find_spec("pixmill._clips"):
    raise ImportError(
        "pixmill was built without its code for files; install the development files of libpng and {fmt} "
        "(libpng-dev and libfmt-dev), then reinstall pixmill"
    )

from ._job import Report, convert

__all__ = ["Report", "convert"]
