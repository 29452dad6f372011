"""A sample's settings as the parameters of the page's address, and back."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, get_type_hints

import msgspec

from cutline.analyses.opening import Opening
from cutline.errors import InputError, quoted
from cutline.policy.settings import Settings
from cutline.reading.roles.layout import Layout
from cutline.views.view import View
from pages import samples

SAMPLE = "sample"
_UNSET = "null"


def parameters(name: str, layout: Layout, settings: Settings, view: View) -> dict[str, str]:
    """Whatever differs from how the sample opens. Text is as it is, and the rest is JSON."""
    sample, found = samples.SAMPLES[name], {SAMPLE: name}
    for now, usual in ((layout, sample.layout), (settings, sample.settings), (view, sample.view)):
        for field in get_type_hints(type(now)):
            if (value := getattr(now, field)) != getattr(usual, field):
                found[field] = (
                    value if isinstance(value, str) else msgspec.json.encode(value).decode()
                )
    return found


def opening(asked: dict[str, str]) -> Opening:
    if asked[SAMPLE] not in samples.SAMPLES:
        raise InputError(f"There is no sample {quoted(asked[SAMPLE])}.")
    usual = samples.open_sample(asked[SAMPLE])
    parts = {part: _with(getattr(usual, part), asked) for part in ("layout", "settings", "view")}
    if all(parts[part] == getattr(usual, part) for part in parts):
        return usual
    found = replace(usual, **parts)
    _ = found.study
    return found


def _with(usual: Any, asked: dict[str, str]) -> Any:
    changes = {}
    for field, kind in get_type_hints(type(usual)).items():
        if (text := asked.get(field)) is not None:
            try:
                changes[field] = _value(text, kind)
            except msgspec.MsgspecError as error:
                raise InputError(f"{quoted(text)} is no value for {field}.") from error
    return replace(usual, **changes)


def _value(text: str, kind: Any) -> Any:
    if text != _UNSET:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(text, kind)
    return msgspec.json.decode(text, type=kind)
