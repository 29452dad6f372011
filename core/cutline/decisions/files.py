"""Read a decision file of any format, and write the newest."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from cutline.decisions import format_1, format_2
from cutline.errors import CutlineError, InputError, listed, quoted
from cutline.reading.formats.dispatch import read_text
from cutline.reading.source import Source

FORMAT, VERSION = "cutline-decision", 2


def read(source: Source) -> format_2.File:
    try:
        content = msgspec.json.decode(read_text(source))
        if not isinstance(content, dict) or content.get("format") != FORMAT:
            raise InputError(f'it does not say "format": "{FORMAT}"')
        if content.get("version") == 1:
            old = msgspec.convert(content, format_1.File)
            # Format 1 lets a file carry keys of its own, but for in these two parts.
            _refuse_unknown_keys({part: content[part] for part in ("columns", "settings")}, old)
            return migrated(old)
        if content.get("version") == VERSION:
            file = msgspec.convert(content, format_2.File)
            _refuse_unknown_keys(content, file)
            return file
    except (msgspec.MsgspecError, CutlineError, RecursionError) as error:
        raise damaged(source, error) from error
    raise InputError(
        f"{source.name} is a decision file of version {content.get('version')!r}, and this "
        f"Cutline reads versions 1 to {VERSION}. Upgrade Cutline to open it."
    )


def write(parts: dict[str, Any]) -> bytes:
    """Each part is any object with the attributes that the format names."""
    heading = {"format": FORMAT, "version": VERSION}
    file = msgspec.convert(heading | parts, format_2.File, from_attributes=True)
    text = json.dumps(msgspec.to_builtins(file), indent=2, ensure_ascii=False, allow_nan=False)
    return f"{text}\n".encode()


def migrated(old: format_1.File) -> format_2.File:
    """What format 2 adds takes its default, which says that it is not known."""
    return msgspec.convert(msgspec.to_builtins(old) | {"version": 2}, format_2.File)


def damaged(source: Source, cause: Exception) -> InputError:
    return InputError(
        f"{source.name} is damaged, or is no decision file: {str(cause).rstrip('.')}."
    )


def _refuse_unknown_keys(content: dict[str, Any], file: msgspec.Struct) -> None:
    """A misspelt key must not pass for its default. It runs after missing keys are named."""
    if unknown := list(_unknown_keys(content, msgspec.to_builtins(file))):
        raise InputError(
            f"this Cutline knows no key {listed(map(quoted, unknown))}. "
            "Correct its spelling, or upgrade Cutline"
        )


def _unknown_keys(content: Any, known: Any, path: str = "") -> Iterator[str]:
    if isinstance(content, list):
        for each, counterpart in zip(content, known, strict=True):
            yield from _unknown_keys(each, counterpart, path)
    elif isinstance(content, dict):
        for key, value in content.items():
            if key in known:
                yield from _unknown_keys(value, known[key], f"{path}{key}.")
            else:
                yield path + key
