"""What each federation needs before it rates an event, and which of that the event lacks."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.formats.single_event import one_line, with_conditions
from rankbook.formats.spellings import is_latin, with_latin_names
from rankbook.model.games import Result
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Figure, Reason, some
from rankbook.model.record import Record
from rankbook.tournament.tournament import Tournament

_RATED_SIZE = 19


class Gap(NamedTuple):
    field: str
    """What to fill in: a field of `Event` or, where there are `players`, of `Player`. Empty where there is none."""
    reason: Reason
    players: tuple[PlayerId, ...] = ()
    pattern: str = ""
    """What a text must match, where not any will do."""


def gaps(record: Record, target: str) -> list[Gap]:
    """What stands between the record's one event and a file that its receiver accepts. None for other formats."""
    if target not in _RECEIVERS:
        return []
    name, needs = _RECEIVERS[target]
    check = _Check(Tournament.of(with_latin_names(record)), name)
    return [*needs(check), *check.results()]


class _Check:
    def __init__(self, tournament: Tournament, receiver: str) -> None:
        self.tournament, self.receiver = tournament, receiver
        self.event = with_conditions(tournament.event, tournament.games)
        self.clock = Clock.parse(self.event.time_control)
        seated = {player for game in tournament.games if game.result is not Result.ABSENT for player in game.players}
        self.players = {key: tournament.players[key] for key in tournament.entrants if key in seated or not seated}

    def has(self, field: str, key: str, pattern: str = "") -> Iterator[Gap]:
        if not re.fullmatch(pattern or ".+", one_line(str(getattr(self.event, field) or ""))):
            yield Gap(field, Reason(key, receiver=self.receiver), (), pattern)

    def lacking(self, field: str, key: str, players: Iterable[PlayerId], pattern: str = "") -> Iterator[Gap]:
        if found := tuple(players):
            names: list[Figure] = [one_line(self.tournament.name(player), most=60) for player in found]
            yield Gap(field, Reason(key, receiver=self.receiver, names=some(names)), found, pattern)

    def countries(self, key: str, pattern: str) -> Iterator[Gap]:
        wrong = (number for number, player in self.players.items() if not re.fullmatch(pattern, player.country))
        return self.lacking("country", key, wrong, pattern)

    def numbers(self, field: str, key: str, pattern: str, exempt: Iterable[PlayerId] = ()) -> Iterator[Gap]:
        """A number that two players share is wrong for at least one of them."""
        given = {number: getattr(player, field) for number, player in self.players.items()}
        uses, excused = Counter(id.lstrip("0") for id in given.values()), set(exempt)
        wrong = (n for n, id in given.items() if not re.fullmatch(pattern, id) or uses[id.lstrip("0")] > 1)
        return self.lacking(field, key, (n for n in wrong if given[n] or n not in excused), pattern)

    def ranks(self) -> Iterator[Gap]:
        entries = self.tournament.entries
        return self.lacking("rank", "needs.rank", (n for n in self.players if not entries[n].rank))

    def latin_names(self) -> Iterator[Gap]:
        other = (number for number, one in self.players.items() if not is_latin(one.family_name or one.name))
        return self.lacking("name", "needs.latin_name", other)

    def go_clock(self, *, adjusted_will_do: bool) -> Iterator[Gap]:
        if not self.event.time_control:
            yield Gap("time_control", Reason("needs.go_clock", receiver=self.receiver))
        elif not self.clock or (self.clock.overtime is Overtime.ADJUSTED and not adjusted_will_do):
            text = one_line(self.event.time_control, most=60)
            yield Gap("time_control", Reason("needs.go_clock_unclear", receiver=self.receiver, text=text))

    def results(self) -> Iterator[Gap]:
        if missing := self.tournament.missing_results():
            yield Gap("", Reason("needs.results", count=len(missing)))


def _fide(check: _Check) -> Iterator[Gap]:
    yield from check.has("start", "needs.date")
    yield from check.has("place", "needs.place")
    yield from check.has("country", "needs.fide_country", "[A-Za-z]{3}")
    yield from check.has("director", "needs.arbiter")
    yield from check.has("time_control", "needs.chess_clock")
    yield from check.numbers("fide_id", "needs.fide_id", "0*[1-9][0-9]{0,10}")
    yield from check.countries("needs.federations", "[A-Za-z]{3}")
    yield from check.latin_names()


def _egd(check: _Check) -> Iterator[Gap]:
    """A newcomer has no PIN yet, and the database gives them one."""
    event, clock = check.event, check.clock
    yield from check.has("start", "needs.date")
    yield from check.has("place", "needs.place")
    yield from check.has("country", "needs.country", "[A-Za-z]{2}")
    yield from check.go_clock(adjusted_will_do=bool(event.rating_class))
    if clock and clock.overtime is not Overtime.ADJUSTED and not (event.rating_class or clock.egf_class()):
        yield Gap("time_control", Reason("needs.too_fast", text=one_line(event.time_control, most=60)))
    if event.komi is None:
        yield Gap("komi", Reason("needs.komi", receiver=check.receiver))
    if event.size not in (None, _RATED_SIZE):
        yield Gap("", Reason("needs.size", size=event.size or 0))
    yield from check.ranks()
    yield from check.numbers("egf_pin", "needs.egf_pin", "[0-9]{1,8}", exempt=check.players)
    yield from check.countries("needs.countries", "[A-Za-z]{2}")
    yield from check.latin_names()


def _opengotha(check: _Check) -> Iterator[Gap]:
    yield from check.has("start", "needs.date")
    yield from check.go_clock(adjusted_will_do=False)
    yield from check.ranks()


def _aga(check: _Check) -> Iterator[Gap]:
    yield from check.has("start", "needs.date")
    yield from check.ranks()
    yield from check.numbers("aga_id", "needs.aga_id", "0*[1-9][0-9]{0,8}")


def _ffg(check: _Check) -> Iterator[Gap]:
    visitors = [number for number, player in check.players.items() if player.country.upper() not in ("", "FR")]
    yield from check.has("start", "needs.date")
    yield from check.has("place", "needs.place")
    yield from check.go_clock(adjusted_will_do=False)
    yield from check.ranks()
    yield from check.numbers("ffg_licence", "needs.ffg_licence", "[0-9A-Za-z]{7}", exempt=visitors)
    yield from check.latin_names()


_RECEIVERS: dict[str, tuple[str, Callable[[_Check], Iterator[Gap]]]] = {
    "trf": ("FIDE", _fide),
    "h9": ("EGD", _egd),
    "opengotha": ("OpenGotha", _opengotha),
    "aga": ("AGA", _aga),
    "tou": ("FFG", _ffg),
}
