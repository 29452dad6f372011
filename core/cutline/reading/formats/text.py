"""From bytes to text."""

from cutline.errors import Doubt, InputError, quoted
from cutline.reading.formats.fields import with_line_feeds
from cutline.reading.formats.unread import refuse_known
from cutline.reading.source import ENCODINGS, Source

_WESTERN = (
    "The text is not UTF-8, and was read as Windows-1252. "
    "If letters look wrong, name another code page as its encoding."
)


def decoded(source: Source, data: bytes) -> tuple[bytes, tuple[str, ...]]:
    """The text in UTF-8 with a line feed at each line's end, and notes on how it was read."""
    refuse_known(source.name, data)
    notes: tuple[str, ...] = ()
    if source.encoding is not None:
        data = _as_named(source, source.encoding, data)
    elif not data.isascii():
        import charset_normalizer  # slow to import, and most files are ASCII

        fits = charset_normalizer.from_bytes(
            data,
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            threshold=100,
            preemptive_behaviour=False,
        )
        # The library may like the look of UTF-8 better when it is read as Windows-1252.
        found = next((fit for fit in fits if fit.encoding == "utf_8"), fits.best())
        if found is None and not _is_binary(data):
            raise Doubt(
                f"{source.name} is not text in UTF-8, UTF-16 or Windows-1252. "
                "It may be in another code page, such as cp1250 or cp1251.",
                "encoding",
                ENCODINGS,
            )
        if found is not None and (found.bom or found.encoding != "utf_8"):
            data = str(found).encode()
            notes = (_WESTERN,) if found.encoding == "cp1252" else ()
    if _is_binary(data):
        raise InputError(
            f"{source.name} is in no format that Cutline reads. "
            "Save it as CSV in UTF-8, or as .xlsx, Parquet or JSON Lines."
        )
    return _unfenced(with_line_feeds(data)), notes


def _is_binary(data: bytes) -> bool:
    return data.count(b"\0", 0, 1000) > 3


def _as_named(source: Source, encoding: str, data: bytes) -> bytes:
    try:
        if encoding.strip().lower() in ("punycode", "idna"):  # for host names, and quadratic
            raise LookupError(encoding)
        return data.decode(encoding).removeprefix("\ufeff").encode()
    except LookupError as error:
        problem = f"{quoted(encoding)} is no known encoding. Usual ones are cp1250 and cp1251."
        raise Doubt(problem, "encoding", ENCODINGS) from error
    except ValueError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        problem = f"{source.name}, line {line}: this is not text in {quoted(encoding)}."
        raise Doubt(problem, "encoding", ENCODINGS) from error


def _unfenced(text: bytes) -> bytes:
    """Without the fence of a table copied from a chat."""
    if not text.startswith(b"```"):
        return text
    return text[max(text.find(b"\n"), 0) :].rstrip().removesuffix(b"```")
