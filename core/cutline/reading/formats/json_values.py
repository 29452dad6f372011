"""JSON values as cells. Numbers stay text, as in a CSV file, so that one rule reads them all."""

import json
from typing import Any

import msgspec
import polars as pl

DECODER = json.JSONDecoder(
    parse_float=msgspec.Raw, parse_int=msgspec.Raw, parse_constant=msgspec.Raw
)
_BATCH_ROWS = 20_000


def cell(value: Any) -> str | None:
    """
    >>> [cell(value) for value in DECODER.decode('["a", 1.50, null, {"b": [NaN]}]')]
    ['a', '1.50', None, '{"b":[NaN]}']
    """
    return value if value is None or type(value) is str else msgspec.json.encode(value).decode()


class Records:
    """Gathers objects into a column for each key, holding few as Python objects at a time."""

    def __init__(self) -> None:
        self.height = 0
        self.names: dict[str, None] = {}
        self._batch: list[dict[str, Any]] = []
        self._frames: list[pl.DataFrame] = []

    def add(self, record: dict[str, Any]) -> None:
        if len(self._batch) == _BATCH_ROWS:
            self._pack()
        if not record.keys() <= self.names.keys():
            self.names |= dict.fromkeys(record)
        self._batch.append(record)
        self.height += 1

    def columns(self) -> dict[str, pl.Series]:
        if not self.names:
            return {}
        "".join(self.names).encode()  # raises for half a surrogate pair, as a value would
        self._pack()
        return dict(zip(self.names, pl.concat(self._frames, how="diagonal"), strict=True))

    def _pack(self) -> None:
        columns = [
            pl.Series(str(at), [cell(record.get(name)) for record in self._batch], pl.String)
            for at, name in enumerate(self.names or [""])
        ]
        self._frames.append(pl.DataFrame(columns))
        self._batch = []
