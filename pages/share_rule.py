"""The part of the Share page that gives the rule as code."""

import streamlit as st

from cutline.decisions import snippets
from cutline.decisions.decision import Decision

_LANGUAGES = {"sql": "SQL", "python": "Python", "scikit-learn": "scikit-learn"}


def show(decision: Decision) -> None:
    st.subheader("The rule, ready to paste", anchor=False)
    forms = snippets.every_form(decision.rule, decision.data.scores_are_chances)
    for tab, name in zip(st.tabs([_LANGUAGES[name] for name in forms]), forms, strict=True):
        tab.code(forms[name], language="sql" if name == "sql" else "python")
