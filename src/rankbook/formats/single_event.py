"""A record as the federations' formats need it: one event, played in rounds, in plain one-line text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import fields, replace
from typing import Any

from rankbook.formats.entrants import MOST_CELLS
from rankbook.formats.spellings import in_ascii
from rankbook.formats.written import Written
from rankbook.model.events import Event, Sport
from rankbook.model.games import UNDATED, UNPAIRED, Game, Games, Result
from rankbook.model.players import Player, PlayerId
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.tournament.standings import standings
from rankbook.tournament.standings.table import Standings
from rankbook.tournament.tournament import Tournament
from rankbook.wording.messages import N_

LONGEST_TEXT = 200
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_NAMES = frozenset({"name", "family_name", "given_name"})
_PAIRING = frozenset({"white", "black", "result", "event", "round", "colours_known", "requested", "id", "kind"})
_OF_THE_EVENT = {"date": "start", "size": "size", "time_control": "time_control"}
_WORDS = {
    N_("the school's own numbers"): "id",
    N_("other names"): "print_name native_name aliases",
    N_("clubs"): "club",
    N_("classes"): "school_class",
    N_("families"): "household",
    N_("sections"): "section",
    N_("countries"): "country",
    N_("sexes"): "sex",
    N_("dates of birth"): "born",
    N_("e-mail addresses"): "email",
    N_("other federations' numbers"): "egf_pin aga_id ffg_licence fide_id",
    N_("titles"): "fide_title titles",
    N_("ranks"): "rank white_rank black_rank level",
    N_("ratings"): "rating cga_rating peak deviation volatility",
    N_("certificates"): "certificate",
    N_("each game's own date and time"): "date time",
    N_("table numbers"): "table",
    N_("handicaps"): "handicap",
    N_("each game's own komi"): "komi",
    N_("board sizes"): "size",
    N_("numbers of moves"): "moves",
    N_("time controls"): "time_control",
}
"""What a teacher calls the fields of `Player` and `Game`."""


def one_line(text: str, without: str = "", most: int = LONGEST_TEXT) -> str:
    """Text that cannot break a file: control characters and those in `without` become spaces."""
    plain = _UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).translate(dict.fromkeys(map(ord, without), " "))
    return " ".join(plain.split())[:most].strip()


def ascii_line(text: str, without: str = "", most: int = LONGEST_TEXT) -> str:
    return one_line(in_ascii(one_line(text)), without, most)


def only_event(record: Record, name: str) -> Record:
    """The event of this name, with its games and its entrants."""
    chosen = Tournament.of(record, name)
    games = Games(game for game in record.games if game.event == chosen.event_id)
    events = {id: event for id, event in record.events.items() if id == chosen.event_id}
    return replace(record, players=dict(chosen.players), events=events, games=games)


class SingleEvent:
    """The event to be written, and the notes on what had to give way."""

    def __init__(self, record: Record, format: str, sport: Sport, *, most_players: int, most_rounds: int) -> None:
        self.format = format
        self.notes: list[Reason] = []
        played = Tournament.of(record)
        if not played.entries:
            raise Refusal(Reason("export.nobody"))
        if len(played.entries) > most_players:
            raise Refusal(
                Reason("export.too_many_players", format=format, count=len(played.entries), most=most_players)
            )
        if played.event.sport not in (None, sport):
            self.notes.append(Reason("export.other_sport", format=format))
            played = played.with_setup(tiebreaks=())
        games = _once_a_round(played.games)
        if games != played.games or None in record.games.column("round"):
            self.notes.append(Reason("export.rounds_numbered"))
        event = replace(with_conditions(played.event, games), sport=sport)
        self.tournament = replace(played, games=games, event=event, sport=sport)
        self.rounds = max(self.tournament.rounds, default=0)
        """The last with a game, a bye or an absence."""
        if self.rounds > (most_rounds := min(most_rounds, MOST_CELLS // len(played.entries))):
            raise Refusal(Reason("export.too_many_rounds", format=format, count=self.rounds, most=most_rounds))

    def standings(self) -> Standings:
        """By the event's own tie-breaks, or by the score alone where Rankbook does not know one of them."""
        try:
            return standings(self.tournament)
        except Refusal:
            self.notes.append(Reason("export.score_alone"))
            return standings(self.tournament, ())

    def note_players(self, key: str, players: Iterable[PlayerId]) -> None:
        if names := [one_line(self.tournament.name(player), most=60) for player in players]:
            self.notes.append(Reason(key, format=self.format, names=some(names)))

    def note_games(self, key: str, games: Iterable[Game]) -> None:
        if count := sum(1 for _ in games):
            self.notes.append(Reason(key, format=self.format, count=count))

    def written(self, text: str, *, holds: Collection[str]) -> Written:
        """`holds` names the columns of the two sheets that the format keeps. `event.size` keeps one for the event."""
        players = self.tournament.players.values()
        lost = [
            field.name
            for field in fields(Player)
            if field.name not in {*holds, *_NAMES} and any(getattr(p, field.name) != field.default for p in players)
        ]
        games = [game for game in self.tournament.games if game.result not in UNPAIRED]
        for name in Game._fields:
            if name not in {*holds, *_PAIRING} and any(not self._is_kept(game, name, holds) for game in games):
                lost.append(name)
        if lost:
            self.notes.append(Reason("export.columns", format=self.format, columns=_in_words(lost)))
        return Written(text.encode(), tuple(self.notes))

    def _is_kept(self, game: Game, name: str, holds: Collection[str]) -> bool:
        value = getattr(game, name)
        if value == Game._field_defaults[name] or (name == "handicap" and not value):
            return True
        if name.endswith("_rank"):
            return "rank" in holds and value == self.tournament.rank(getattr(game, name.removesuffix("_rank")))
        if name == "komi" and game.handicap and value in (0, 0.5):
            return True
        return f"event.{name}" in holds and value == getattr(self.tournament.event, _OF_THE_EVENT.get(name, name))


def _in_words(lost: Iterable[str]) -> tuple[Reason, ...]:
    words = {field: text for text, named in _WORDS.items() for field in named.split()}
    texts = dict.fromkeys(words.get(field, N_("other details of the players")) for field in lost)
    return tuple(Reason("common.term", text=text) for text in texts)


def _once_a_round(games: tuple[Game, ...]) -> tuple[Game, ...]:
    """Where anybody has two games in a round, each game moves to the first round after its players' earlier ones."""
    seats = Counter((game.round, player) for game in games for player in game.players)
    if all(count == 1 for count in seats.values()):
        return games
    latest: Counter[PlayerId] = Counter()
    moved = []
    for game in games:
        round = max(game.round or 1, *(latest[player] + 1 for player in game.players))
        for player in game.players:
            latest[player] = round
        moved.append(game._replace(round=round))
    return tuple(moved)


def with_conditions(event: Event, games: tuple[Game, ...]) -> Event:
    """A sheet keeps on each game what these formats keep once."""

    def usual(values: Iterable[Any]) -> Any:
        return next((value for value, _ in Counter(values).most_common() if value not in (None, "")), None)

    komis = [game.komi for game in games if not game.handicap]
    komi = usual(komi for komi in komis if komi not in (0, 0.5)) or usual(komis)  # "no komi" is a handicap
    days = [game.date for game in games if game.date != UNDATED and game.result is not Result.ABSENT]
    return replace(
        event,
        start=event.start or min(days, default=None),
        end=event.end or max(days, default=event.start),
        size=event.size or usual(game.size for game in games),
        komi=komi if event.komi is None else event.komi,
        time_control=event.time_control or usual(game.time_control for game in games) or "",
    )
