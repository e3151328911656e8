from collections import Counter

import pytest

from rankbook.club.advice.advising import club_advice
from rankbook.club.awards.judging import verdicts_of
from rankbook.club.book import ratings
from rankbook.club.book.club import the_club
from rankbook.club.book.merging import likely_duplicates
from rankbook.club.book.models import RatingList
from rankbook.club.book.records import counted_games
from rankbook.club.demo import cast, fill
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.state import state_of
from rankbook.club.lessons.classes import TaughtClass
from rankbook.club.seasons.planning import season_standings, seasons
from tests.club.book import id_of, table


@pytest.mark.django_db
def test_the_demo_has_what_its_pages_are_there_to_show():
    fill()
    academy = RatingList.objects.get(slug="sca")
    assert counted_games().last().date == the_club().today()
    assert list(table(academy, active=False)) == [cast.INACTIVE]
    assert {title for line in ratings.list_page(academy).lines for title in line.listing.titles} == {"CC", "CA"}
    assert [(one.name, other.name) for one, other in likely_duplicates()] == [(cast.CAMPER, cast.MISSPELT)]
    assert state_of(ManagedEvent.objects.get(event__name="Heron Cup").pk).released == 2
    cup, match = (state_of(ManagedEvent.objects.get(event__name__startswith=it).pk) for it in ("Dragon K", "Rooks"))
    assert (cup.is_cup, cup.coming, len(match.teams.matches), match.finished) == (True, 4, 2, True)
    assert [lesson.closed for lesson in TaughtClass("Acorns").lessons()] == [False, True]
    assert len(season_standings(seasons().get()).winners) >= 4

    advice = club_advice()
    assert [child.player for child in advice.children if "stuck" in child.flags] == [id_of(cast.STUCK)]
    assert [(group.name.split()[0], group.flag) for group in advice.classes if group.flag] == [
        (cast.CLOSED_CLASS, "inflated")
    ]

    verdicts = verdicts_of(None)
    assert sum(bool(verdict.certificate) for verdict in verdicts) > 50
    assert [verdict.player for verdict in verdicts].count(id_of(cast.STUCK)) == 1
    classes = (
        counted_games()
        .filter(white__class_row__name=cast.CLOSED_CLASS)
        .values_list("black__class_row__name", flat=True)
    )
    assert Counter(classes)[cast.CLOSED_CLASS] > 0.75 * len(classes)
