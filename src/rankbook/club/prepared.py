"""Queries whose SQL is written once. Django takes longer to build a small query than the database to answer it."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache, wraps
from itertools import count
from typing import Any, NamedTuple, NoReturn, TypeAlias, TypeVar, TypeVarTuple

from django.db import connection
from django.db.backends.signals import connection_created
from django.db.backends.utils import CursorWrapper
from django.db.models import Model, QuerySet
from django.db.models.query import ModelIterable, ValuesListIterable
from django.dispatch import receiver

from rankbook.club.database import is_sqlite

RowT = TypeVar("RowT")
Arguments = TypeVarTuple("Arguments")
_LONGEST_LIST = 128
_LARGEST = 2**31 - 1


class _Plan(NamedTuple):
    sql: str
    parameters: Sequence[Any]
    slots: list[tuple[int, int]]
    """Which parameter takes which of the values given."""
    converters: dict[int, tuple[list[Any], Any]]
    row: Callable[[list[Any]], Any]


def prepared(build: Callable[[*Arguments], QuerySet[Any, RowT]]) -> Callable[[*Arguments], list[RowT]]:
    """Turns a function that builds a query into one that gives its rows: models, or the tuples of a `values_list`.

    It is called only at first, with stand-ins, so it must hand its whole numbers, texts, times and lists of ids to the
    query as they are, each list to an `__in`. Other arguments, such as flags, choose between queries. It may not read
    the clock or the book, or fetch related rows.
    """

    @lru_cache(maxsize=2 * _LONGEST_LIST)
    def plan_for(shapes: tuple[Hashable, ...]) -> _Plan:
        numbers = count(_LARGEST, -1)
        plan, again = (plan_with([_stand_in(shape, numbers) for shape in shapes]) for _ in range(2))
        if plan[:3] != again[:3]:  # something was worked out from a stand-in, and would stay in every query
            _refuse(plan.sql)
        return plan

    def plan_with(stand_ins: Any) -> _Plan:
        with connection.execute_wrapper(lambda execute, sql, *more: _refuse(sql)):
            rows = build(*stand_ins)
        return _plan(rows, _values(stand_ins))

    @wraps(build)
    def run(*arguments: *Arguments) -> list[RowT]:
        if not all(map(_is_ordinary, arguments)):
            return list(build(*arguments))
        plan, values = plan_for(tuple(map(_shape, arguments))), _values(arguments)
        parameters = list(plan.parameters)
        for place, value in plan.slots:
            parameters[place] = values[value]
        with planning_cursor() as cursor:
            cursor.execute(plan.sql, parameters)
            rows = list(map(list, cursor.fetchall()))
        for cells in rows:
            for index, (converters, column) in plan.converters.items():
                for convert in converters:
                    cells[index] = convert(cells[index], column, connection)
        return list(map(plan.row, rows))

    return run


@receiver(connection_created)
def _keep_plans(connection: Any, **_: Any) -> None:
    """Not behind a pooler, which may lend another session each time. It gives itself away by a made-up process id."""
    if connection.vendor == "postgresql":
        session = connection.connection
        is_own = session.execute("SELECT pg_backend_pid()").fetchone()[0] == session.info.backend_pid
        session.prepare_threshold = 1 if is_own else None


def planning_cursor() -> CursorWrapper:
    """PostgreSQL keeps the plan of a query that this repeats. Planning a small query takes longer than running it."""
    session = connection.connection
    if connection.queries_logged or getattr(session, "prepare_threshold", None) is None:  # Django cannot log those
        return connection.cursor()
    from django.db.backends.postgresql.base import ServerBindingCursor  # type: ignore[attr-defined]

    usual, session.cursor_factory = session.cursor_factory, ServerBindingCursor
    try:
        return connection.cursor()
    finally:
        session.cursor_factory = usual


def _is_ordinary(argument: object) -> bool:
    """Django itself deals with an empty list, a long one, a subquery, and a number that no column could hold."""
    if isinstance(argument, QuerySet):
        return False
    if isinstance(argument, list):
        return 0 < len(argument) <= _LONGEST_LIST and all(type(id) is int and 0 <= id <= _LARGEST for id in argument)
    return type(argument) is not int or 0 <= argument <= _LARGEST


def _shape(argument: Any) -> tuple[Any, Any]:
    """PostgreSQL takes a list as one array, so one query serves every length, and has few placeholders to parse."""
    if isinstance(argument, list):
        return list, len(argument) if is_sqlite() else 1
    return (type(argument), None) if type(argument) in (int, str, datetime) else (None, argument)


def _stand_in(shape: Any, numbers: Iterator[int]) -> Any:
    kind, detail = shape
    if kind is list:
        return [next(numbers) for _ in range(detail)]
    if kind is datetime:
        return datetime(2000, 1, 1, tzinfo=UTC) + timedelta(seconds=next(numbers))
    return kind(next(numbers)) if kind else detail


def _values(arguments: Sequence[Any]) -> list[Any]:
    """As the database takes them."""
    values: list[Any] = []
    for argument in arguments:
        if isinstance(argument, list):
            values += argument if is_sqlite() else [argument]
        elif type(argument) is datetime:
            values.append(connection.ops.adapt_datetimefield_value(argument))
        elif type(argument) in (int, str):
            values.append(argument)
    return values


def _plan(rows: QuerySet[Any, Any], stand_ins: list[Any]) -> _Plan:
    compiler = rows.query.get_compiler(connection=connection)
    written, values = compiler.as_sql()
    sql, parameters = _with_arrays(written, values, stand_ins)
    slots = [(place, stand_ins.index(given)) for place, given in enumerate(parameters) if given in stand_ins]
    kind, related = vars(rows)["_iterable_class"], rows.query.select_related or vars(rows)["_prefetch_related_lookups"]
    if (
        len({value for _, value in slots}) < len(stand_ins)
        or related
        or kind not in (ModelIterable, ValuesListIterable)
    ):
        _refuse(sql)
    constants = [None if given in stand_ins else given for given in parameters]
    converters = compiler.get_converters([column for column, _, _ in compiler.select])
    if kind is ValuesListIterable:
        return _Plan(sql, constants, slots, converters, tuple)
    annotations = compiler.annotation_col_map
    places = [place for place in range(len(compiler.select)) if place not in annotations.values()]
    names = [compiler.select[place][0].target.attname for place in places]

    def row(cells: list[Any]) -> Any:
        made = rows.model.from_db(connection.alias, names, [cells[place] for place in places])
        vars(made).update((name, cells[place]) for name, place in annotations.items())
        return made

    return _Plan(sql, constants, slots, converters, row)


def _with_arrays(sql: str, parameters: Sequence[Any], stand_ins: list[Any]) -> tuple[str, list[Any]]:
    """Writes `= ANY(array)` for each `IN` that holds the one id of a list's stand-in."""
    parts, taken = re.split(r"(?<!%)%s", sql), list(parameters)
    for place, given in enumerate(parameters):
        if [given] in stand_ins:
            if not (parts[place].endswith(" IN (") and parts[place + 1].startswith(")")):
                _refuse(sql)
            parts[place], taken[place] = parts[place].removesuffix("IN (") + "= ANY(", [given]
    return "%s".join(parts), taken


def _refuse(sql: str) -> NoReturn:
    raise TypeError(f"This query cannot be prepared: {sql}")


# Finding rows by one column, for the few queries that every request or result makes.


FoundT = TypeVar("FoundT", bound=Model)
_Question: TypeAlias = tuple[type[Model], str, str | bool]
_answers: ContextVar[dict[_Question, list[Any]] | None] = ContextVar("answers", default=None)


def rows_where(model: type[FoundT], column: str, value: str | bool) -> list[FoundT]:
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


def _select(model: type[FoundT], column: str, values: list[Any]) -> list[FoundT]:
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
