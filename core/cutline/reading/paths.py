"""The files that a name stands for."""

import glob
import os
from pathlib import Path


def files_named(name: str) -> list[Path]:
    """A file itself, the Parquet and CSV files in a folder, or what a pattern matches."""
    if os.path.isdir(name):  # noqa: PTH112 (Path would raise on a name that is too long)
        found = [*Path(name).rglob("*.parquet"), *Path(name).rglob("*.csv*")]
    else:
        pattern = glob.escape(name) if os.path.exists(name) else name  # noqa: PTH110
        found = list(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207
    return sorted(path for path in found if path.is_file())
