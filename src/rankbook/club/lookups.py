"""Finding rows by one column, for the few queries that every request or result makes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeAlias, TypeVar

from django.db import connection
from django.db.models import Model

from rankbook.club.prepared import planning_cursor

RowT = TypeVar("RowT", bound=Model)
_Question: TypeAlias = tuple[type[Model], str, str | bool]
_answers: ContextVar[dict[_Question, list[Any]] | None] = ContextVar("answers", default=None)


def rows_where(model: type[RowT], column: str, value: str | bool) -> list[RowT]:
    """The rows with this value, by id. The SQL is written once, which halves the cost of a hot query."""
    if (answers := _answers.get()) is None:
        return _select(model, column, [value])
    if (model, column, value) not in answers:
        answers[model, column, value] = _select(model, column, [value])
    return answers[model, column, value]


@contextmanager
def remembering() -> Iterator[None]:
    """Inside, `rows_where` asks nothing twice between one write and the next. Use it under the write lock."""
    answers: dict[_Question, list[Any]] = {}

    def watch(execute: Callable[..., Any], sql: str, *more: Any) -> Any:
        if not sql.startswith("SELECT"):
            answers.clear()
        return execute(sql, *more)

    token = _answers.set(answers)
    try:
        with connection.execute_wrapper(watch):
            yield
    finally:
        _answers.reset(token)


def look_ahead(model: type[Model], column: str, values: Iterable[str]) -> None:
    """While `remembering`, answers in one query what `rows_where` will be asked about these values."""
    found: dict[str, list[Model]] = {value: [] for value in values if value and "\0" not in value}
    if (answers := _answers.get()) is not None and len(found) > 1:
        for row in _select(model, column, list(found)):
            found[getattr(row, column)].append(row)
        answers.update(((model, column, value), rows) for value, rows in found.items())


def _select(model: type[RowT], column: str, values: list[Any]) -> list[RowT]:
    start, converters = _selection(model, column)
    with planning_cursor() as cursor:
        cursor.execute(f"{start} IN ({', '.join(['%s'] * len(values))}) ORDER BY id", values)
        rows = [list(cells) for cells in cursor.fetchall()]
    for cells in rows:
        for index, convert, selected in converters:
            cells[index] = convert(cells[index], selected, connection)
    names = [field.attname for field in model._meta.concrete_fields]
    return [model.from_db(connection.alias, names, cells) for cells in rows]


@cache
def _selection(model: type[Model], column: str) -> tuple[str, list[tuple[int, Any, Any]]]:
    quote, table, fields = connection.ops.quote_name, model._meta.db_table, model._meta.concrete_fields
    names = ", ".join(quote(str(field.column)) for field in fields)
    converters = [
        (index, convert, selected)
        for index, selected in enumerate(field.get_col(table) for field in fields)
        for convert in (*connection.ops.get_db_converters(selected), *selected.get_db_converters(connection))
    ]
    return f"SELECT {names} FROM {quote(table)} WHERE {quote(column)}", converters
