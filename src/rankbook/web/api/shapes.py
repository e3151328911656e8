"""What the schemas of every subject share: bounded values, strict bodies, and paging."""

from collections.abc import Callable
from typing import Annotated, TypeAlias, TypeVar

from django.db.models import Model, QuerySet
from ninja import Field, Schema
from pydantic import AfterValidator, BaseModel, ConfigDict

from rankbook.club.database import snapshot
from rankbook.club.payloads import Json

RowT = TypeVar("RowT", bound=Model)
Id: TypeAlias = Annotated[int, Field(ge=1, lt=10**9)]
Count: TypeAlias = Annotated[int, Field(ge=0, lt=10**9)]
Figure: TypeAlias = Annotated[float, Field(gt=-(10**9), lt=10**9)]
Text: TypeAlias = Annotated[str, Field(max_length=300), AfterValidator(lambda text: text.replace("\0", " "))]


class Body(Schema):
    """A misspelt key is refused, never ignored."""

    model_config = ConfigDict(extra="forbid")

    def given(self) -> Json:
        return self.model_dump(exclude_unset=True)


# Ninja's `Schema` looks each field up in Python, so what a page repeats by the hundred is a plain model.
class PlayerName(BaseModel):
    """How an answer names a player. A request gives only the `id`."""

    id: int
    name: str
    number: str | None = Field(description="The school's or server's own.")


class EventName(Schema):
    id: int
    name: str


class Paging(Schema):
    limit: Annotated[int, Field(ge=1, le=1000)] = 100
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0


class Page(Schema):
    total: int = Field(description="On all pages.")


def paged(name: str, rows: QuerySet[RowT], paging: Paging, shown: Callable[[RowT], Json]) -> Json:
    """One page of ordered rows under this key, for a schema that extends `Page`."""
    with snapshot():
        return {name: list(map(shown, rows[paging.offset : paging.offset + paging.limit])), "total": rows.count()}
