"""Columns that identify people or things are told from those that describe them."""

import uuid

import polars as pl
import pytest

from cutline.reading.formats.records import table_from_frame
from cutline.reading.roles.identifiers import classes_identify, identifies
from cutline.reading.source import Source

IDS = [
    ("customer_id", [1, 2, 3]),
    ("CustomerID", ["a", "b", "c"]),
    ("userid", [7, 8, 9]),
    ("customer", ["acme", "globex", "initech"]),
    ("Kundennummer", [7, 8, 9]),
    ("surname", ["Okafor", "Lindqvist"]),
    ("country_manager", ["Okafor", "Lindqvist"]),
    *[(name, ["okafor", "lindqvist"]) for name in ("handled_by", "CreatedBy", "assigned_to")],
    *[(name, ["Okafor", "Lindqvist"]) for name in ("nurse", "annotator", "Sachbearbeiter")],
    ("host", ["kiwi.corp.test", "plum.corp.test"]),
    ("store_id", [1, 2, 3]),
    ("device", [f"d{n}" for n in range(20)]),
    ("date_of_birth", ["1980-02-03", "1991-04-05"]),
    ("latitude", [52.52, 48.14]),
    ("", [5, 6, 7]),
    ("x", ["guest", "none", "other", "a@example.org"]),
    ("category", ["a@example.org", "b@example.org"]),
    ("x", [str(uuid.UUID(int=n * 7**40)) for n in range(1, 4)]),
    ("x", ["+49 170 5550101", "+49 170 5550102"]),
    ("x", ["555-0101", "555-0102"]),
    ("x", ["(212) 555-0101", "(212) 555-0102"]),
    ("x", [4111111111111111, 5500005555555559]),
    ("x", ["**** 1111", "**** 5559"]),
    ("x", ["10.0.0.1", "10.0.0.2"]),
    ("x", ["C0042", "C0043"]),
    ("x", [f"u{n}" for n in range(30)]),
    ("x", [70_001.0, 70_002.0]),
    ("x", list(range(300))),
    ("x", ["Ngozi Okafor", "Lindqvist, Åsa", "J. van Dijk"]),
    ("x", ["alice", "bob", "zed"]),
    ("x", [a + b + c for a in "abcde" for b in "fghij" for c in "klmno"]),
]
OTHERS = [
    ("country", ["BR", "DE", "US"]),
    ("country_name", ["United States", "South Africa"]),
    ("customer_country", [a + b for a in "ABCDEFGHIJ" for b in "KLMNOPQRST"]),
    ("land", ["Brazil", "Germany", "United States"]),
    ("month", ["2026-01", "2026-02"]),
    ("x", ["2026-Q1", "2026-Q2"]),
    ("x", ["Jan", "Feb", "April", "May"]),
    ("x", [2024, 2025]),
    ("date", ["2026-01-01 10:00:00", "2026-02-01 11:30:00"]),
    ("order_date", ["01/02/2026", "03/04/2026"]),
    ("product_category", ["Home Office", "Garden Tools"]),
    ("category_id", [1, 2, 3]),
    ("device", ["mobile", "desktop", "tablet"]),
    ("provider_type", ["clinic", "hospital"]),
    ("assigned_category", ["billing", "returns"]),
    ("card_type", ["visa", "amex"]),
    ("is_new_customer", [True, False]),
    ("customer_age", list(range(18, 90))),
    ("age_group", ["18-25", "26-35", "36-45"]),
    ("income", list(range(20_000, 90_000, 100))),
    ("num_items", [1, 2, 3, 4]),
    ("site", [0, 1, 2]),
    ("x", [0.12345678912, 1234.5]),
]


def column_of(name, values):
    frame = pl.DataFrame({name: values * 25})
    return table_from_frame(Source("rows", b""), frame).columns[0]


@pytest.mark.parametrize(("name", "values"), IDS)
def test_ids_are_known_by_name_or_by_values_though_they_repeat(name, values):
    assert identifies(column_of(name, values))


@pytest.mark.parametrize(("name", "values"), OTHERS)
def test_kinds_periods_and_measurements_are_no_ids(name, values):
    assert not identifies(column_of(name, values))


def test_classes_are_ids_only_on_a_sure_sign():
    assert classes_identify("speaker_id", ["1", "2", "3"])
    assert classes_identify("label", ["a@example.org", "b@example.org"])
    assert not classes_identify("Reference", ["Golden Retriever", "Border Collie"])
    assert not classes_identify("customer_intent", [f"n{n:08}" for n in range(1000)])
