"""What an Arrow file would unpack to, by its headers. pyarrow tells that only by unpacking it.

The headers are FlatBuffers, whose fields go by the numbers in Arrow's Message.fbs and File.fbs.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

FILE_MARK = b"ARROW1"


@dataclass(frozen=True)
class _Flat:
    data: memoryview
    start: int

    def number(self, form: str, at: int) -> int:
        return int(struct.unpack_from(form, self.data, at)[0])

    def place(self, field: int) -> int | None:
        roles, entry = self.start - self.number("<i", self.start), 4 + 2 * field
        offset = self.number("<H", roles + entry) if entry < self.number("<H", roles) else 0
        return self.start + offset if offset else None

    def child(self, field: int) -> "_Flat":
        if (at := self.place(field)) is None:
            raise struct.error("a field is missing")
        return _Flat(self.data, at + self.number("<I", at))

    def numbers(self, field: int, stride: int, skip: int = 0) -> list[int]:
        """One number of each struct in a vector, which is `skip` bytes into it."""
        if self.place(field) is None:
            return []
        at = self.child(field).start
        return [self.number("<q", at + 4 + skip + stride * n) for n in range(self.number("<I", at))]


def _root(data: memoryview) -> _Flat:
    return _Flat(data, struct.unpack_from("<I", data)[0])


def unpacked_size(data: bytes) -> tuple[int, int, int]:
    """Its rows, its values at all depths, and its bytes."""
    rows = values = size = 0
    for message in _messages(data):
        if message.type == "schema":
            continue
        batch = _root(memoryview(message.metadata)).child(2)
        if message.type == "dictionary":
            batch = batch.child(1)
        elif (length := batch.place(0)) is not None:
            rows += abs(batch.number("<q", length))
        values += sum(map(abs, batch.numbers(1, 16)))
        body = _Flat(memoryview(message.body or b""), 0)
        size += len(body.data)
        if batch.place(3) is not None:  # compressed: each buffer starts with its full length
            buffers = zip(batch.numbers(2, 16), batch.numbers(2, 16, 8), strict=True)
            size += sum(max(body.number("<q", at), 0) for at, length in buffers if length)
    return rows, values, size


def _messages(data: bytes) -> Iterator[pa.Message]:
    if not data.startswith(FILE_MARK):
        yield from pa.ipc.MessageReader.open_stream(data)
        return
    (length,) = struct.unpack("<I", data[-10:-6])
    footer = _root(memoryview(data)[-10 - length : -10])
    for at in footer.numbers(2, 24) + footer.numbers(3, 24):
        yield pa.ipc.read_message(pa.py_buffer(memoryview(data)[at:]))
