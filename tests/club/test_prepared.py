"""A prepared query gives what Django gives for the same query."""

from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from rankbook.club.book.models import AuditEntry, PlayerRow
from rankbook.club.book.players import add_player
from rankbook.club.prepared import prepared
from tests.club.book import TEACHER

pytestmark = pytest.mark.django_db


def players(ids, name, erased):
    return PlayerRow.objects.filter(Q(id__in=ids) | Q(name=name), erased=erased).order_by("id")


def cells(rows):
    return [{name: cell for name, cell in vars(row).items() if name != "_state"} for row in rows]


def test_models_come_with_their_annotations_whatever_is_asked():
    ann, bo = (add_player(TEACHER, name, school="Oak", aliases=["A"]).id for name in ("Ann", "100%s' Bo"))
    quick, found = prepared(players), []
    for ids in ([ann], [bo], [bo, ann], [ann, ann], [], [2**40], list(range(ann, ann + 300))):
        for asked in ((ids, "100%s' Bo", False), (ids, "", False), (ids, "Ann", True)):
            assert cells(quick(*asked)) == cells(players(*asked))
            found.append(len(quick(*asked)))
    assert set(found) == {0, 1, 2} and quick([ann], "", False)[0].school == "Oak"


def test_times_and_json_are_converted_both_ways():
    add_player(TEACHER, "Ann")
    entry, now = AuditEntry.objects.get(), timezone.now()
    before = prepared(lambda time: AuditEntry.objects.filter(time__lte=time).values_list("time", "figures"))
    assert (before(now), before(now - timedelta(hours=1))) == ([(entry.time, entry.figures)], [])


@pytest.mark.parametrize(
    "build",
    [
        lambda id: PlayerRow.objects.filter(id=id - 5),
        lambda id: PlayerRow.objects.filter(id__lte=id, id__gt=id - 5),
        lambda id: PlayerRow.objects.filter(id=id).values_list("name", flat=True),
        lambda id: PlayerRow.objects.filter(id=id).values("name"),
        lambda id: PlayerRow.objects.filter(id=id).select_related("merged_into"),
        lambda id: PlayerRow.objects.filter(id=id).prefetch_related("accounts"),
        lambda id: PlayerRow.objects.filter(id=id, number=str(PlayerRow.objects.count())),
    ],
    ids=["worked on", "also worked on", "flat", "dictionaries", "joined", "prefetched", "reads the book"],
)
def test_a_query_whose_rows_would_differ_from_djangos_is_refused(build):
    with pytest.raises(TypeError, match="cannot be prepared"):
        prepared(build)(7)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite keeps its plans by itself")
@pytest.mark.parametrize("pooled", [False, True])
def test_postgresql_keeps_one_plan_for_lists_of_any_length_unless_a_pooler_lends_the_session(pooled, monkeypatch):
    if pooled:
        monkeypatch.setattr("psycopg.ConnectionInfo.backend_pid", -1)
    monkeypatch.setattr("rankbook.club.prepared.connection", own := connection.copy())
    with closing(own), own.cursor() as cursor:
        quick = prepared(players)
        for length in range(1, 6):
            quick(list(range(length)), "", False)
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        assert ["= ANY($" in statement for (statement,) in cursor.fetchall()] == ([] if pooled else [True])
