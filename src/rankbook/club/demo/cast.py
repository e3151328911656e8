"""Who is in the demo, and how their events are played. Nobody here is a real person."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import TypeAlias

from rankbook.model.events import Event
from rankbook.model.games import EventId, Game, Result
from rankbook.model.players import Player, PlayerId
from rankbook.model.record import Record
from rankbook.tournament.pairing import pair
from rankbook.tournament.tournament import Tournament

# Who is in the demo. Nobody here is a real person.


STUCK = "Juniper Quill"
"""Grew much stronger on club nights, and missed every rating event but the first."""
CAMPER = "Théo Brindille"
MISSPELT = "Theo Brindile"
CLOSED_CLASS = "Willow"
"""Earns its certificates by playing itself."""
LINKED = "Hazel Puddlefoot"
"""Her family has its link."""
INACTIVE = "Barnaby Rookwood"

GO_CLASSES = {
    ("Maple Hill Primary", "Acorns"): (
        "Pip Thistledown, Wren Thistledown, Milo Puddlefoot, Ada Fernwhistle, Zoë Marigold, Kofi Sunmeadow, "
        "林小竹, Noor Lanternby, Otto Pebblewick, Lulu Appleby, さくら 星野, Inés Girasol, Finn Mossgrove"
    ),
    ("Maple Hill Primary", "Cedars"): (
        f"{STUCK}, {CAMPER}, Hazel Puddlefoot, Arjun Starling, Maya Cloudberry, 云天河, Sol Girasol, Elif Kestrel, "
        "Søren Birkelund, Nia Sunmeadow, Łucja Jagódka, Remy Foxglove, Tariq Lanternby"
    ),
    ("Riverbend Academy", "Herons"): (
        "Iris Winterbourne, Jasper Winterbourne, 한바다, Mei Plumtree, Leo Plumtree, Мила Снежкова, Anouk Papillon, "
        "Dev Riverstone, Nguyễn Hoa Mai, Clara Bellwether, Hugo Nettlefield, Suki Larkspur"
    ),
    ("Riverbend Academy", "Dragons"): (
        "Felix Emberly, 石明月, Aiko Moonbridge, Ren Moonbridge, Ximena Colibrí, Omar Falconer, Tess Ironwood, "
        "별하늘, Νίκη Αστέρη, Maximilian Featherstonehaugh-Oakenshaw, Yara Silverbrook, Kai Stormwell"
    ),
    ("Old Mill School", CLOSED_CLASS): (
        "Poppy Millrace, Ned Millrace, Bea Hollyhock, Gus Tumbleweed, Ivy Dewdrop, Sami Barleycorn, Olive Wheelwright, "
        "Rafi Buttercup, Edie Haywain, Cosmo Dandelion"
    ),
}
GO_LEVELS = {
    "Acorns": (-30, -22),
    "Cedars": (-21, -15),
    "Herons": (-18, -11),
    "Dragons": (-12, -4),
    "Willow": (-24, -21),
}
"""The weakest and the strongest that a class's children start at."""

CHESS_CLASSES = {
    "Advanced": (
        "Amara Knightley, Viktor Castlemere, Priya Bishopsgate, 王小马, Лев Пешкин, Freya Gambitt, Idris Fianchetto, "
        f"Chloé Tourelle, {INACTIVE}"
    ),
    "Intermediate": (
        "Mateo Caballito, Lena Castlemere, Zain Forkner, Ruby Skewerton, Anaya Hathi, Oskar Springer, Talia Pinwell, "
        "Emeka Longfile, Björn Tornqvist"
    ),
    "Beginner": (
        "Sunny Pawnsworth, Theo Pawnsworth, Layla Checkley, Nico Tempo, Hana Squareby, Eli Backrank, Mina Queensway, "
        "Rohan Bishopsgate"
    ),
}
CHESS_LEVELS = {"Advanced": (1350, 1700), "Intermediate": (1150, 1400), "Beginner": (950, 1200)}


def household(name: str, everybody: list[str]) -> str:
    """Those who share a family name are brothers and sisters."""
    family = name.split()[-1]
    return family if sum(other.endswith(f" {family}") for other in everybody) > 1 else ""


# Playing made-up events through the real pairing.


ROUNDS = 5
Decide: TypeAlias = Callable[[Game], Result]


@dataclass
class Season:
    record: Record = field(default_factory=lambda: Record(has_players_sheet=True))
    classes: dict[PlayerId, str] = field(default_factory=dict)

    def enrol(self, player: Player, school_class: str) -> PlayerId:
        number = len(self.record.players)
        self.record.players[number], self.classes[number] = player, school_class
        return number

    def class_list(self, name: str) -> Record:
        members = {number: player for number, player in self.record.players.items() if self.classes[number] == name}
        return Record(members, has_players_sheet=True)

    def announce(self, event: Event) -> EventId:
        self.record.events[number := len(self.record.events)] = event
        return number

    def hold(self, event: Event, decide: Decide) -> tuple[EventId, list[Game]]:
        """Pairs and plays every round."""
        number = self.announce(event)
        tournament = Tournament.of(self.record, number)
        for _ in range(ROUNDS):
            games = pair(tournament).games(tournament)
            tournament = tournament.with_games(
                game._replace(result=decide(game)) if game.result is Result.UNFINISHED else game for game in games
            )
        self.record.games.extend(tournament.games)
        return number, list(tournament.games)


def saturday(today: date, weeks_ago: int) -> date:
    """Counted back from the last one before today."""
    return today - timedelta(days=(today.weekday() + 1) % 7 + 1, weeks=weeks_ago)
