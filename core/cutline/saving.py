"""Writing a file: whole or not at all, and never over an input."""

import os
import secrets
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from cutline.errors import InputError, quoted
from cutline.reading.paths import files_named


def save(content: bytes, path: str, inputs: Iterable[str | None] = ()) -> None:
    """`inputs` are as the user named them: files, folders, patterns, or "-"."""
    if path == "-":
        raise InputError("Files are not written to standard output. Give a file's name.")
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name}.{secrets.token_hex(4)}"
    try:
        if target.exists() and any(_is_among(target, each) for each in inputs if each):
            raise InputError(f"{quoted(path, 200)} is an input. Write to another file.")
        if target.exists() and not target.is_file():
            raise InputError(f"{quoted(path, 200)} is not a file that can be replaced.")
        mode = target.stat().st_mode if target.exists() else 0o666
        try:
            with open(draft, "xb", opener=partial(os.open, mode=mode)) as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{quoted(path, 200)} cannot be written: {error.strerror}.") from error


def _is_among(target: Path, name: str) -> bool:
    if name == "-":
        return os.path.samestat(target.stat(), os.fstat(0))
    return any(map(target.samefile, files_named(name)))
