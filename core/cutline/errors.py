"""The errors whose messages are written for the user."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cutline.counts.cut import Cut


class CutlineError(ValueError):
    """Something that the user can put right."""


class InputError(CutlineError):
    """The data or an argument is wrong."""


class Doubt(InputError):
    """The input can be read in more than one way, and `setting` says which is meant.

    Each interface adds how to give that setting: an option, an argument or a picker.
    """

    def __init__(self, message: str, setting: str, choices: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.setting, self.choices = setting, tuple(choices)


class NotInFile(Doubt):
    """No column looks like the one for `setting`, which may be in a second file."""


class UnmetRequirement(CutlineError):
    """No cut meets the requirements. `nearest` comes closest, where that has a meaning."""

    def __init__(self, message: str, nearest: "Cut | None" = None) -> None:
        super().__init__(message)
        self.nearest = nearest


def quoted(text: object, longest: int = 60) -> str:
    """The user's text as it appears in a message: in quotes, on one line, and not too long."""
    shown = "".join(letter if letter.isprintable() else " " for letter in str(text)[: longest + 1])
    return f'"{shown[:longest]}…"' if len(shown) > longest else f'"{shown}"'


def listed(parts: Iterable[str], most: int = 12) -> str:
    """
    >>> listed("abc"), listed("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    shown = list(parts)
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
