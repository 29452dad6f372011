"""What the words around a table say: which axis they name, and which class."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from cutline.counts.labels import conventional_pair
from cutline.reading.slides.cells import Line
from cutline.reading.values.classes import tidy_label

Role = Literal["truth", "predicted"]

_ROLES: dict[Role, str] = {
    "truth": r"actual(?:s|ly)?|(?:ground[ _-]?)?truth|true|real(?:ly|ity)?|ref(?:erence)?|gt"
    r"|obs(?:erved|ervations?)?|gold(?:[ _-]standard)?|targets?|expected|y_?(?:test|val)",
    "predicted": r"pred(?:s|ict(?:ed|ions?)?)?|said|called|classified|forecast(?:ed)?|estimated?"
    r"|fitted|outputs?|y_?hat",
}
_START, _END = r"(?<![^\W_])", r"(?![^\W_])"
_FILLER = (
    r"(?:class(?:es)?(?![ _](?:\d|[a-z]\b))"  # "Class 1" is a name
    r"|labels?|values?|condition|outcomes?|category|as|y)"
)
_PHRASE = (
    rf"{_START}(?:(?:y|model|the)[ _.]?)?(?:(?P<truth>{_ROLES['truth']})|{_ROLES['predicted']})"
    rf"{_END}(?:[ _.]{_FILLER}{_END})?"
)
_MARKS = r"[\s_:=.()'/\\→↓]"
_ANYWHERE = re.compile(_PHRASE, re.I)
_PREFIX = re.compile(rf"{_PHRASE}(?:{_MARKS}|-(?!\d|$))*(?P<name>.+)", re.I)
_SUFFIX = re.compile(rf"(?P<name>.+?)[ _(]{{1,3}}{_PHRASE}\)?", re.I)
_MAY_BE_A_CLASS = re.compile(r"(?i)true|real|ref|gold|target|expected|obs")
_TOTAL = re.compile(
    rf"(?i){_START}(totals?|totale|totaal|sums?|summe|somme|suma|(ins)?gesamt|margins?|overall|"
    rf"support){_END}|^[Σ∑]$|^all$"
)
_RATE = re.compile(
    rf"(?i){_START}(recall|precision|accuracy|error|rate|sensitivity|specificity|f1|percent\w*)"
    rf"{_END}|^%"
)
_CAPTION = re.compile(
    rf"(?i){_START}(confusion|matrix|table|figure|results?|model|fold|epoch|threshold|counts|"
    rf"prices|costs?|set|data|auc|kappa|rows?|col(umn)?s?|normali[sz]ed){_END}"
    r"|[:%]$| [:=] |^\w+ ?[:=] ?\d"
)
_LONGEST_LABEL = 8  # words


class AxisWord(NamedTuple):
    role: Role
    text: str


class Labels(NamedTuple):
    """The names along one axis, and the words among them that say which axis it is."""

    names: list[str]
    words: list[AxisWord]


def axis_words(text: str) -> list[AxisWord]:
    return [_word(found, found[0]) for found in _ANYWHERE.finditer(text)]


def _word(found: re.Match[str], text: str) -> AxisWord:
    return AxisWord("truth" if found["truth"] else "predicted", text)


def only_names_axes(text: str) -> bool:
    """
    >>> only_names_axes("True label / y_pred"), only_names_axes("Predictions for May")
    (True, False)
    """
    rest, found = _ANYWHERE.subn("", text)
    return bool(found) and not re.search(r"[^\W_]", re.sub(r"(?i)\b(vs|versus|by|x)\b", "", rest))


def is_total(name: str) -> bool:
    return _TOTAL.search(name) is not None


def is_rate(name: str) -> bool:
    return _RATE.search(name) is not None


def is_caption(line: Line) -> bool:
    """A title or a remark, where a header would have several cells or an axis word on each."""
    text = str(line)
    has_cells = not line.is_spaced and "," not in line.text and sum(map(bool, line.cells)) > 2
    is_header = has_cells or len(axis_words(text)) > len({w.role for w in axis_words(text)})
    is_header |= sum(map(is_rate, line.cells)) > 2  # of a table of metrics
    return not is_header and (_CAPTION.search(text) is not None or is_rate(text))


def read_labels(labels: Sequence[str], eagerly: bool = False) -> Labels:
    """A word that may be part of a name, as in "true crime", must stand on all labels or apart.

    >>> read_labels(["Actual: Yes", "Actual: No"]).names, read_labels(["True", "False"]).names
    (['Yes', 'No'], ['True', 'False'])
    """
    parts = [_split(label) for label in labels]
    on_all = all(word or not name or is_total(name) or is_rate(name) for word, name in parts)
    found = Labels([], [])
    for label, (word, name) in zip(labels, parts, strict=True):
        if word and (eagerly or on_all or "\t" in label or not _MAY_BE_A_CLASS.match(word.text)):
            found.words.append(word)
        else:
            name = label
        found.names.append(tidy_label(re.sub(r"\(n ?= ?[\d,.]+\)", "", name).strip(" :'\t")))
    return found


def _split(label: str) -> tuple[AxisWord | None, str]:
    label = re.sub(
        r"^((?i:actual|true|predicted|pred))(?=(?-i:[A-Z][a-z])|\d)", r"\1 ", label[:200]
    )
    first, last = _PREFIX.fullmatch(label), _SUFFIX.fullmatch(label)
    if (found := last or first if label.lower().startswith("true") else first or last) is None:
        return None, label
    name = found["name"]
    name = name.removesuffix(")") if "(" not in name else name
    return _word(found, axis_words(label)[0 if found.re is _PREFIX else -1].text), name


def _words_of(name: str) -> tuple[str, ...]:
    text = re.sub(r"[−–]", "-", name.casefold())
    words = tuple(re.findall(rf"{_START}-?\d+\.?\d*|[^\W\d_]+|\d+|[<>≤≥]=?|[+-]{_END}", text))
    return words or (text,)


def places_of(rows: Sequence[str], columns: Sequence[str]) -> list[int | None]:
    """The row that each column is named after, in the first way that pairs two or more.

    >>> places_of(["Disease +", "Disease -"], ["Test -", "Test +", "Total"])
    [1, 0, None]
    """
    for own, other in zip(_spellings(rows), _spellings(columns), strict=True):
        place = {key: at for at, key in enumerate(own) if key}
        places = [place.get(key) for key in other]
        paired = [at for at in places if at is not None]
        if len(set(paired)) == len(paired) >= 2 and len(place) == sum(map(bool, own)):
            return places
    return [None] * len(columns)


def first_word_of_all(names: Sequence[str]) -> str:
    """Such as Test, in "Test +" and "Test -", which may name the axis in words of its own."""
    firsts = {name.split()[0] if " " in name else "" for name in names}
    return firsts.pop() if len(firsts) == 1 else ""


def _spellings(names: Sequence[str]) -> Iterator[list[tuple[str, ...]]]:
    """As written; without the words that all share; and as the sides that convention gives them."""
    yield [(name,) if name else () for name in names]
    words = [_words_of(name) if name else () for name in names]
    yield words
    words = [() if is_total(n) or is_rate(n) else own for n, own in zip(names, words, strict=True)]
    for _ in ("start", "end"):
        places = map(set, zip(*(own[:-1] for own in words if own), strict=False))
        shared = len(list(takewhile(lambda all_: len(all_) == 1 and min(all_).isalpha(), places)))
        words = [own[shared:][::-1] for own in words]
    yield words
    sides = [{"+": "positive", "-": "negative"}.get(s, s) for s in map(" ".join, words)]
    pair = conventional_pair(list(filter(None, sides)))
    yield [(str(pair.index(side)),) if pair and side else () for side in sides]


def headings(line: Line, rows: Sequence[str]) -> Iterator[list[str]]:
    """The ways to cut a line into labels. Spaces may stand between labels, or within them."""
    words = list(line.cells)
    yield words
    if line.is_spaced:
        yield re.split(r"\s{2,}", line.text.strip())
        known = {_words_of(name) for name in rows}
        yield _around_names(words, known, with_axis=False)
        yield _around_names(words, known, with_axis=True)
        for size in (2, 3):
            for end in (len(words), len(words) - 1):  # before a total
                starts = range(end % size, end, size)
                labels = [" ".join(words[at : at + size]) for at in starts]
                yield [*words[: end % size], *labels, *words[end:]]


def _around_names(words: list[str], known: set[tuple[str, ...]], with_axis: bool) -> list[str]:
    labels, end = [], len(words)
    while end:
        for start in range(max(end - _LONGEST_LABEL, 0), end):
            label = " ".join(words[start:end])
            name = read_labels([label]).names[0] if with_axis else label
            if _words_of(name) in known or re.fullmatch(r"(?i)(grand|row) totals?", name):
                break
        labels.append(label)
        end = start
    return labels[::-1]
