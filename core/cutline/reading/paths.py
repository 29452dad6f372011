"""The files that a name stands for."""

import glob
import os
import re
from pathlib import Path

_DATA = re.compile(r"(?i)\.(parquet|parq|pq|[ct]sv(\.gz)?)$|^(part-)?\d[\w-]*$")
_NO_DATA = re.compile(r"(?i)^\.|^_[^=]*$|(\.(bak|crc|tmp|old|orig)|~)$")


def folder_of(name: str) -> Path:
    """The folder itself, or the one in which a file lies or a pattern starts."""
    path = Path(name).absolute()
    return next(each for each in (path, *path.parents) if os.path.isdir(each))  # noqa: PTH112


def short_name(name: str) -> str:
    """Without the folders above the data, which can name a user or a client."""
    path, folder = Path(name).absolute(), folder_of(name)
    return path.resolve().name if path == folder else path.relative_to(folder).as_posix()


def everything_named(name: str) -> list[Path]:
    """A file itself, all files in a folder, or what a pattern matches."""
    if os.path.isdir(name):  # noqa: PTH112 (Path would raise on a name that is too long)
        found = list(Path(name).rglob("*"))
    else:
        pattern = glob.escape(name) if os.path.exists(name) else name  # noqa: PTH110
        found = list(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207
    return sorted(path.absolute() for path in found if path.is_file())


def files_named(name: str) -> list[Path]:
    """Without backups and what tools hide, unless a pattern asks for nothing else."""
    found, depth = everything_named(name), len(folder_of(name).parts)
    data = [path for path in found if not any(map(_NO_DATA.search, path.parts[depth:]))]
    if os.path.isdir(name):  # noqa: PTH112
        return [path for path in data if _DATA.search(path.name)]
    return data or found
