"""numpy's .npy and .npz. Pickled objects in them are never loaded."""

import io
import math
import tokenize
import zipfile
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import IO, Any

import numpy as np
import polars as pl
from numpy.lib import format as npy

from cutline.errors import InputError, quoted
from cutline.kernels.arrays import Array
from cutline.reading import limits, names
from cutline.reading.formats.lengths import of_one_length, passed_over
from cutline.reading.formats.records import table_from_columns
from cutline.reading.source import Source
from cutline.reading.table import Table

NPY_MARK = npy.MAGIC_PREFIX
_DAMAGE = (ValueError, TypeError, SyntaxError, tokenize.TokenError)


@dataclass(frozen=True)
class _Header:
    """`shape` is without its axes of length 1."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]


def read_npy(source: Source, data: bytes) -> Table:
    with source.refusing(_DAMAGE, "is a damaged numpy file."):
        header = _header(io.BytesIO(data))
        if header.dtype.hasobject:
            raise _pickled(source.name)
        if len(header.shape) > 2:
            raise InputError(
                f"{source.name} has the shape {header.shape}. Save it with one row for each case, "
                "and at most one column for each class."
            )
        _check_size(source, [header])
        return table_from_columns(source, _columns(source.stem, io.BytesIO(data), header, True))


def read_npz(source: Source, zipped: zipfile.ZipFile, members: list[str]) -> Table:
    files = {PurePosixPath(name).stem: name for name in members}
    if len(files) < len(members):
        files = {name.removesuffix(".npy"): name for name in members}
    with source.refusing(_DAMAGE, "is a damaged numpy file."):
        headers = {}
        for key, name in files.items():
            with zipped.open(name) as stream:
                headers[key] = _header(stream)
        lengths = {key: h.shape[0] for key, h in headers.items() if len(h.shape) <= 2}
        if not lengths:
            raise InputError(f"{source.name} has no array of one or two dimensions.")
        chosen, choices = of_one_length(source, lengths)
        pickled = [key for key in chosen if headers[key].dtype.hasobject]
        for key in pickled:
            if pickled == chosen or names.key(key) in names.KNOWN - names.ID_WORDS:
                raise _pickled(f"{source.name}: {quoted(key)}")
        kept = {key: headers[key] for key in chosen if key not in pickled}
        _check_size(source, list(kept.values()))
        columns = []
        for key, header in kept.items():
            with zipped.open(files[key]) as stream:
                columns += _columns(key, stream, header, len(kept) == 1)
    notes = passed_over([key for key in files if key not in kept and key not in pickled])
    notes += passed_over(pickled, "holding pickled Python objects")
    table = table_from_columns(source, columns, notes)
    return replace(table, sheet=chosen[0], sheets=choices) if choices else table


def _pickled(what: str) -> InputError:
    return InputError(
        f"{what} holds Python objects as a pickle, and loading one can run code. "
        "Save the array after .astype(str) or .astype(float)."
    )


def _header(stream: IO[bytes]) -> _Header:
    is_first = npy.read_magic(stream) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0)(stream)
    if min(shape, default=0) < 0:
        raise ValueError("a negative length")
    return _Header(tuple(length for length in shape if length != 1) or (1,), dtype)


def _check_size(source: Source, headers: list[_Header]) -> None:
    """numpy sets aside all the memory that a header claims."""
    rows = headers[0].shape[0]
    limits.check_shape(source.name, rows, sum(len(h.dtype.names or "_") for h in headers))
    limits.check_bytes(source.name, sum(math.prod(h.shape) * _width(h.dtype) for h in headers))


def _width(dtype: np.dtype[Any]) -> int:
    """The bytes of one value in a table, where a text takes at least 16."""
    return dtype.itemsize if dtype.kind in "biuf" else max(dtype.itemsize, 16)


def _columns(name: str, stream: IO[bytes], header: _Header, alone: bool) -> list[pl.Series]:
    return _fields(name, npy.read_array(stream, allow_pickle=False).reshape(header.shape), alone)


def _fields(name: str, array: Array, alone: bool = False) -> list[pl.Series]:
    if array.dtype.names:
        prefix = "" if alone else f"{name}."
        return [c for field in array.dtype.names for c in _fields(prefix + field, array[field])]
    kind, flat = array.dtype.kind, array.reshape(-1)
    if kind in "mM" and flat.dtype != "M8[D]":
        flat = flat.astype(f"{kind}8[us]")
    elif kind == "f" and flat.itemsize > 8:
        flat = flat.astype(np.float64)
    elif kind in "cV":
        flat = np.array(list(map(str, flat)))
    flat = np.require(flat, flat.dtype.newbyteorder("="), ["C", "A"])
    column = pl.Series(name, flat)
    return [column.reshape((len(array), -1)) if array.ndim > 1 and array.size else column]
