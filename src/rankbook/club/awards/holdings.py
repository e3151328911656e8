"""What a child holds on a day, enters at next, and could earn. Every page, report and export asks here."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from rankbook.club.awards.judging import FIRST, LAST, ChildsEvents, EventOrder, Judgement, judge
from rankbook.club.book.club import the_club
from rankbook.club.book.figures import strongest
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EventRow, PlayerRow, RatingList
from rankbook.club.book.ratings import listings
from rankbook.club.database import snapshot
from rankbook.model.events import Sport
from rankbook.model.games import UNDATED
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.cga.ranks import by_rating, next_step
from rankbook.rules.cga.settings import CgaSettings


class Gained(NamedTuple):
    rank: Rank
    where: str
    """The event or, for one from elsewhere, its issuer. Blank where that is not known."""
    date: date | None
    elsewhere: bool = False


@dataclass(frozen=True)
class Holding:
    held: Rank | None
    """The strongest certificate on paper: issued here and not revoked, or brought from elsewhere."""
    coming: Rank | None
    """A stronger one that is earned, and only waits to be issued."""
    raised: Rank | None
    """A teacher's raise, while it is above both."""
    listed: Rank | None
    """On the club's first Go list, if that gives ranks. Only today's holding has it."""
    entry: Rank | None
    """At the next event."""
    gained: list[Gained]
    """Every certificate that counts, newest first."""
    rules: CgaSettings | None
    """None where the club gives no certificates."""
    dan: Reason | None
    """What the next certificate takes for a champion, who earns none by wins."""

    @property
    def counted(self) -> Rank | None:
        """The certificate that the next event starts from, so that issuing late changes nothing."""
        return self.coming or self.held

    @property
    def rank(self) -> Rank | None:
        """The one that the child would say that they are."""
        on_paper = self.raised or self.counted or self.entry
        return (on_paper or self.listed) if self.rules else (self.listed or on_paper)

    @property
    def steps(self) -> list[tuple[int, Rank]]:
        """The wins at the next event that would each earn a stronger certificate."""
        steps: list[tuple[int, Rank]] = []
        while self.rules and self.entry:
            if not (step := next_step(self.rules, self.entry, steps[-1][0] if steps else 0, self.counted)):
                break
            steps.append(step)
        return steps


class Career(NamedTuple):
    holding: Holding
    outcomes: list[Judgement]
    """At each of their events, newest first."""


def holdings(
    players: Iterable[PlayerRow], day: date | None = None, *, before: EventRow | None = None
) -> dict[PlayerId, Holding]:
    """By default now. With `before`, as they come to that event. More children take no more queries."""
    with snapshot():
        ids = [row.id for row in players]
        listed = {} if day or before else _listed(ids)
        if before:
            day, until = before.first_day, (before.first_day or date.max, float(before.id))
        else:
            until = (day, LAST[1]) if day else LAST
        day = day or the_club().today()
        rules = _rules_on(day)
        histories = judge(ids, since=until, before=until).histories
        return {
            player: _holding(history, rules, day, until, listed.get(player)) for player, history in histories.items()
        }


def holding(player: PlayerRow, day: date | None = None, *, before: EventRow | None = None) -> Holding:
    (found,) = holdings([player], day, before=before).values()
    return found


def career_of(player: PlayerRow) -> Career:
    """Today's holding, with the events that led to it."""
    (career,) = careers_of([player.id]).values()
    return career


def careers_of(players: list[PlayerId]) -> dict[PlayerId, Career]:
    """More children take no more queries."""
    with snapshot():
        today, listed = the_club().today(), _listed(players)
        rules = _rules_on(today)
        return {
            player: Career(_holding(history, rules, today, LAST, listed.get(player)), history.outcomes[::-1])
            for player, history in judge(players, since=FIRST).histories.items()
        }


def main_list(sport: Sport) -> RatingList | None:
    """The first that the club chose for this game, or else for every game."""
    return RatingList.objects.filter(sport__in=(sport, "")).order_by("-chosen", "-sport", "id").first()


def _listed(players: list[PlayerId]) -> dict[PlayerId, Rank | None]:
    rating_list = main_list(Sport.GO)
    return {player: line.rank for player, line in listings(rating_list, players).items()} if rating_list else {}


def _rules_on(day: date) -> CgaSettings | None:
    rulebook = rulebook_on(None, day)
    return rulebook.settings if rulebook else None


def _holding(
    history: ChildsEvents, rules: CgaSettings | None, day: date, until: EventOrder, listed: Rank | None
) -> Holding:
    start = history.start(day, until)
    gained = [Gained(each.rank, each.event_name, each.date) for each in history.standing(until)]
    if brought := history.figures.certificate_on(date.min):
        gained.append(Gained(brought, "", None, elsewhere=True))
    for row in history.figures.certificates:
        if row.certificate and row.date and row.date <= day:
            gained.append(Gained(row.certificate, row.issuer, row.date, elsewhere=True))
    held = strongest(each.rank for each in gained)
    due = [
        Gained(each.due, each.event.name, None if each.verdict.date == UNDATED else each.verdict.date)
        for each in history.unissued(until)
        if each.due and _is_above(each.due, held)
    ]
    coming = strongest(each.rank for each in due)
    counted = coming or held
    last_entered = history.outcomes[-1].verdict.entry_rank if history.outcomes else None
    entry, dan = start.entry(rules, counted) or last_entered, None
    if rules and entry and rules.group(entry) is rules.champions:
        _, needs = by_rating(rules, start.player.cga_rating, start.player.cga_games, counted)
        dan = sentences(Reason("cga.champion"), needs)
    gained = sorted([*gained, *due], key=lambda each: (each.date or UNDATED, each.rank.level), reverse=True)
    raised = start.raised if _is_above(start.raised, counted) else None
    return Holding(held, coming, raised, listed, entry, gained, rules, dan)


def _is_above(rank: Rank | None, other: Rank | None) -> bool:
    return bool(rank and (other is None or rank.level > other.level))
