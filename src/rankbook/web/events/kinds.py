"""The kinds of event that a teacher chooses from, each with the settings that it starts with."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from rankbook.model.events import (
    Event,
    Setup,
    Sport,
    System,
)


class Template(NamedTuple):
    title: object
    about: object
    icon: str
    event: Event


TEMPLATES = {
    "children": Template(
        _("Children's rating tournament"),
        _("Go. Five rounds in rank groups, with handicaps. Wins earn certificates."),
        "award",
        Event("", Sport.GO, size=19, setup=Setup(System.GROUPS, 5)),
    ),
    "academy": Template(
        _("Academy Swiss"),
        _("Chess. FIDE's Dutch pairing, with ratings, norms and titles."),
        "trophy",
        Event("", Sport.CHESS, time_control="10+5", setup=Setup(System.DUTCH, 5)),
    ),
    "mcmahon": Template(
        _("McMahon"),
        _("Go. Players start by rank, and meet others on the same score."),
        "ladder",
        Event("", Sport.GO, size=19, komi=6.5, setup=Setup(System.MCMAHON, 5)),
    ),
    "swiss": Template(
        _("Go Swiss"),
        _("Go. Everybody starts level, and winners meet winners."),
        "stones",
        Event("", Sport.GO, size=19, komi=6.5, setup=Setup(System.SWISS, 5)),
    ),
    "round-robin": Template(
        _("Round robin"),
        _("A small field in which everybody meets everybody, once or twice."),
        "players",
        Event("", size=19, komi=6.5, setup=Setup(System.ROUND_ROBIN)),
    ),
    "keizer": Template(
        _("Club evenings (Keizer)"),
        _("One table for the season. Each evening pairs whoever turns up, and a missed one costs little."),
        "calendar",
        Event("", size=19, komi=6.5, setup=Setup(System.KEIZER, 30)),
    ),
}
