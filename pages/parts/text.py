"""Showing text that may hold the user's own names, without it turning into Markdown or HTML."""

import html
import re
from collections.abc import Iterable, Sequence

import polars as pl
import streamlit as st

from cutline.views.markup import html_table
from pages.parts import row_table

_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """For Streamlit's labels and alerts, which are Markdown.

    Links, emoji codes and arrows are found after escapes are resolved, so those are broken up.
    """
    unbroken = re.sub(
        r"(?i)(:(?=\S)|www(?=\.)|@|[<-](?=[->])|[<>~](?==\s))", rf"\1{_WORD_JOINER}", str(text)
    )
    return re.sub(r"([!#$&(-+\-.:<->@\[-`{-~])", r"\\\1", " ".join(unbroken.split()))


def say(*sentences: str, kind: str = "") -> None:
    """One paragraph. `kind` is a class of `page.css`."""
    if shown := " ".join(filter(None, sentences)):
        st.html(f'<p class="say {kind}">{html.escape(shown)}</p>')


def bullets(sentences: Iterable[str]) -> None:
    items = "".join(f"<li>{html.escape(each)}</li>" for each in sentences if each)
    st.html(f'<ul class="say">{items}</ul>')


def figures(*cards: tuple[str, str, str]) -> None:
    """Headline figures, each a title, a value and a line below."""
    template = "<div><span>{}</span><b>{}</b><span>{}</span></div>"
    shown = "".join(template.format(*map(html.escape, card)) for card in cards)
    st.html(f'<div class="figures">{shown}</div>')


def table(rows: Sequence[Sequence[str]]) -> None:
    """The first row and the first column are headings."""
    st.html(f'<div class="table">{html_table(rows)}</div>')


def file_rows(frame: pl.DataFrame, height: int = 400) -> None:
    row_table.fixed(frame, height)
