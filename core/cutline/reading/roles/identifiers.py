"""Whether a column identifies people or things. In doubt, it does."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from cutline.reading import names
from cutline.reading.roles.kinds import Kind
from cutline.reading.table import Column
from cutline.reading.values.dates import holds_dates


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ID_WORDS = _words(
    "id ids uuid guid uid key index idx row unnamed no nr num number numbers nummer numero ref "
    "reference code hash token name names nom nome nombre"
)
_PERSONAL = _words(
    "customer cust client user member patient person employee staff student subject participant "
    "respondent applicant borrower buyer seller sender recipient payer payee owner holder author "
    "agent rep manager doctor physician teacher driver speaker reviewer analyst assignee contact "
    "subscriber visitor guest player household merchant vendor supplier company employer account "
    "clinician nurse surgeon radiologist pathologist therapist provider operator technician "
    "inspector officer advisor adviser underwriter adjuster broker cashier clerk courier worker "
    "supervisor annotator labeler labeller rater grader approver creator requester reporter "
    "caller candidate claimant policyholder cardholder beneficiary donor tenant passenger pupil "
    "assigned who bearbeiter sachbearbeiter mitarbeiter berater host hostname "
    "acct kunde kunden cliente usuario utilisateur first last full given family nick sur vor nach "
    "login email mail phone telephone telefon tel mobile msisdn fax address street postcode zip "
    "postal plz latitude longitude lat lon lng birth birthday dob ssn nino passport iban pan mrn "
    "ip mac imei serial vin plate licence license cookie session fingerprint url"
)
# Alone these may be kinds, such as a device that is a tablet.
_THINGS = _words("device card order transaction invoice case item product machine sensor file")
_CATEGORIES = _words(
    "country countries nation nationality region state province county city continent market "
    "language currency category subcategory class label type kind tier plan segment channel status "
    "brand model version platform os browser domain department industry sector species gender sex "
    "truth true actual method level grade band bracket month weekday quarter year season week "
    "day hour"
)
_MEASURES = _words(
    "age amount price cost total count size length height weight income salary revenue "
    "balance tenure duration distance days months years minutes seconds quantity visits limit"
)
_GIVEN_NAMES = _words(
    "adam ahmed alex ali alice amy ana andrew anna anne ben bob carlos carol charles chris daniel "
    "dave david elena elizabeth emily emma eva eve fatima frank george hans ivan jack james "
    "jane jean jennifer joe john jose joseph juan julia karen laura li linda lisa luca luis maria "
    "marie mark mary michael mike mohammed muhammad olga olivia omar paul peter pierre priya raj "
    "richard robert sam sara sarah sofia susan thomas tom wei william yuki"
)
_YES_OR_NO = _words("0 1 true false yes no y n t f")

_SURE_ID = (
    r"\S@\S|://|^@\w"  # an e-mail, a link, a handle
    r"|(?i)\b[0-9a-f]{8}-[0-9a-f]{4}-|\b[0-9a-f]{16,}\b|\b([0-9a-f]{2}[:-]){5}"
    r"|\b\d{1,3}(\.\d{1,3}){3}\b|(\d[ ().-]{0,2}){9,}|[*x•]{4}[ -]?\d{4}"
)
_PERIOD_OR_RANGE = r"(?i)^\D{0,10}(19|20)\d\d(\D{1,2}\d\d?)?$|^\d\d?-\d\d$|^\d+ ?(–|to) ?\d+$"
_FULL_NAME = r"^\p{Lu}[\p{L}'.-]*,?( \p{L}[\p{L}'.-]*)* \p{Lu}[\p{L}'.-]*$"
_FEW, _MANY = 12, 60


def identifies(column: Column) -> bool:
    """By its name or by its values, whether or not they repeat."""
    if not column.is_plain:
        return True
    different = column.values.drop_nulls().unique().sort()
    texts = replace(column, values=different).sample.str.strip_chars()
    if set(texts.str.to_lowercase()) <= _YES_OR_NO | {""}:
        return False
    words = _split(column.header)
    if holds_dates(column):
        return bool({"birth", "birthday", "dob", "born"}.intersection(words))
    if words[-1:] == ["by"]:  # created_by
        return True
    is_count = bool(re.fullmatch(r"(?i)(n|num|number.of)[ _][a-z]+s", column.header))
    is_described = _subject(words) in _CATEGORIES | _MEASURES or is_count
    if not is_described and (not words or (_ID_WORDS | _PERSONAL).intersection(words)):
        return True
    kind = Kind(column)
    if kind.has_fractions:
        return False
    if _has_sure_id(texts):
        return True
    if is_described:
        return False
    if _THINGS.intersection(words) and len(different) > _FEW:
        return True
    if kind.is_numeric:
        return _are_id_numbers(texts.cast(pl.Float64, strict=False).drop_nulls(), len(different))
    return len(different) > _MANY or _are_codes(texts) or _are_names(texts)


def classes_identify(header: str, classes: Sequence[str]) -> bool:
    """Classes are often many, or codes, or in capitals, so here only a sure sign counts."""
    return _subject(_split(header)) in _PERSONAL or _has_sure_id(pl.Series(classes))


def _subject(words: list[str]) -> str:
    """The last word says what a column is of: customer_country, but country_manager."""
    return next((w for w in words[::-1] if w not in _ID_WORDS and not w.isdigit()), "")


def _has_sure_id(texts: pl.Series) -> bool:
    return texts.filter(~texts.str.contains(_PERIOD_OR_RANGE)).str.contains(_SURE_ID).any()


def _split(header: str) -> list[str]:
    """Its words, with those that were run together taken apart.

    >>> _split("customerid"), _split("Users"), _split("paid")
    (['customer', 'id'], ['user'], ['paid'])
    """
    known = _ID_WORDS | _PERSONAL | _THINGS
    stems = "|".join(sorted(known))
    found: list[str] = []
    for word in names.words(header):
        parts = word not in known and re.fullmatch(f"({stems})s?({stems})?", word)
        found += filter(None, parts.groups()) if parts else [word]
    return found


def _are_id_numbers(numbers: pl.Series, different: int) -> bool:
    """Many whole numbers, or long ones that are not years."""
    are_long = ((numbers >= 1000) & ~numbers.is_between(1900, 2100)).any()
    return different > 2 * _MANY or are_long


def _are_codes(texts: pl.Series) -> bool:
    """Like C0042, or user_7 among many of its kind."""
    texts = texts.filter(~texts.str.contains(_PERIOD_OR_RANGE))
    return bool(texts.str.contains(r"(\d.*){3}").any() or texts.str.contains(r"\d").sum() > _FEW)


def _are_names(texts: pl.Series) -> bool:
    given = sum(not _GIVEN_NAMES.isdisjoint(names.words(text)) for text in texts)
    return bool(5 * given > len(texts) or 2 * texts.str.contains(_FULL_NAME).sum() > len(texts))
