"""Columns that hold our own values, and checked changes to a row."""

import math
import re
from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import models

from rankbook.club.book.terms import column
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal

LARGEST_NUMBER = 10**9

if TYPE_CHECKING:
    _Field = models.Field[Rank | None, Rank | None]
else:
    _Field = models.Field


class RankField(_Field):
    """A `Rank`, stored as it is written."""

    empty_strings_allowed = False

    def db_type(self, connection: Any) -> str:
        return "varchar(8)"

    def from_db_value(self, value: str | None, *_: Any) -> Rank | None:
        return Rank.parse(value) if value else None

    def to_python(self, value: Rank | str | None) -> Rank | None:
        try:
            return Rank.parse(str(value)) if value else None
        except ValueError as error:
            raise ValidationError(str(error)) from error

    def get_prep_value(self, value: Rank | str | None) -> str | None:
        return str(value) if value else None


def validate_born(born: str) -> None:
    """A year, a month or a day of the calendar, and not one to come."""
    try:
        day = date.fromisoformat(f"{born}-01-01"[:10] if re.fullmatch(r"\d{4}(-\d\d){0,2}", born) else "")
    except ValueError as error:
        raise ValidationError(str(error)) from error
    if day > date.today():
        raise ValidationError(born)


class Revision(NamedTuple):
    """The fields that changed, as JSON values that `revise` takes back."""

    before: dict[str, Any]
    after: dict[str, Any]


def revise(row: models.Model, changes: Mapping[str, Any]) -> Revision:
    """Sets fields without saving. Values may be typed or text, and every wrong one is refused at once."""
    fields = {field.name: field for field in row._meta.concrete_fields if field.editable and not field.primary_key}
    revision, problems = Revision({}, {}), []
    for name, given in changes.items():
        field = fields[name]
        try:
            value = _clean(field, given)
        except (ValidationError, ValueError, TypeError, OverflowError):
            problems.append(_problem(field, given))
            continue
        if value != (old := getattr(row, field.attname)):
            revision.before[name], revision.after[name] = as_json(old), as_json(value)
            setattr(row, field.attname, value)
    if problems:
        raise Refusal(*problems)
    return revision


def as_json(value: Any) -> Any:
    return value if value is None or type(value) in (bool, int, float, list, dict) else str(value)


def _clean(field: "models.Field[Any, Any]", value: Any) -> Any:
    if isinstance(value, str):
        value = " ".join(value.replace("\0", " ").split())
        value.encode()  # half of a surrogate pair cannot be stored
    if value is None or value == "":
        if not field.blank:
            raise ValueError(field.name)
        return None if field.null else field.get_default()
    if field.is_relation:
        return int(value)
    if isinstance(value, tuple | frozenset | set):
        value = list(value) if isinstance(value, tuple) else sorted(value)
    value = field.clean(value, None)
    if isinstance(value, int | float) and not (math.isfinite(value) and abs(value) < LARGEST_NUMBER):
        raise ValueError(field.name)
    return value


def _problem(field: "models.Field[Any, Any]", given: Any) -> Reason:
    text = "" if given is None else str(given).encode(errors="replace").decode().strip()
    if not text:
        return Reason("book.value_missing", field=column(field.name))
    if field.max_length and len(text) > field.max_length and not field.choices:
        return Reason("book.value_too_long", field=column(field.name), value=text[:40], most=field.max_length)
    return Reason("book.value_wrong", field=column(field.name), value=text[:40])
