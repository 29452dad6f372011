"""The part of the Share page that gives the rule as code."""

import streamlit as st

from cutline.decisions.code.forms import TITLES, every_form
from cutline.decisions.code.sql import DIALECTS
from cutline.decisions.decision import Decision
from pages.parts import text

_ENGINES = {
    None: "Any (standard SQL)",
    "postgres": "PostgreSQL",
    "mysql": "MySQL or MariaDB",
    "sqlite": "SQLite",
    "duckdb": "DuckDB",
    "spark": "Spark",
    "databricks": "Databricks",
    "bigquery": "BigQuery",
    "snowflake": "Snowflake",
    "tsql": "SQL Server",
}
_ENGINES |= {name: name.capitalize() for name in DIALECTS if name not in _ENGINES}
_DIALECT_OF = {title: name for name, title in _ENGINES.items()}


def show(decision: Decision) -> None:
    st.subheader("The rule, ready to paste", anchor=False)
    tabs = dict(zip(TITLES, st.tabs(list(TITLES.values())), strict=True))
    engine = tabs["sql"].selectbox(
        "SQL dialect", list(_DIALECT_OF), key="sql dialect", width=240, persist_state="session"
    )
    code, reasons = every_form(decision, _DIALECT_OF[engine])
    for name, tab in tabs.items():
        with tab:
            if name in code:
                st.code(code[name], "sql" if name == "sql" else "python", wrap_lines=True)
            else:
                text.say(reasons[name])
