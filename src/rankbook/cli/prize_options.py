"""The flags for a list of prizes. `standings` and `season` share them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from rankbook.cli.options import gathered
from rankbook.model.players import PlayerId
from rankbook.wording import say

if TYPE_CHECKING:
    from rankbook.tournament.prizes import Prize, PrizeWinner

PRIZE_COLUMNS = ("division", "prize", "school", "number", "name", "reason")


@dataclass(frozen=True)
class PrizeOptions:
    prize: list["Prize"]
    one_prize: bool


def prizes_json(winners: Sequence["PrizeWinner"], name: Callable[[PlayerId], str]) -> list[dict[str, Any]]:
    lines = (
        (it.division or None, it.prize, it.school or None, it.number, name(it.player), say(it.reason)) for it in winners
    )
    return [dict(zip(PRIZE_COLUMNS, line, strict=True)) for line in lines]


def _prizes(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list["Prize"]:
    if not values:
        return []
    from rankbook.tournament.prizes import Prize

    found = [re.fullmatch(r"\s*([^=]*[^=\s])\s*(?:=\s*([1-9][0-9]{0,2})\s*)?", value) for value in values]
    if not all(found):
        raise click.BadParameter("Give a name and, after an = sign, how many prizes there are: 'Girls U12=3'.")
    return [Prize.from_name(it[1], int(it[2] or 1)) for it in found if it]


gives_prizes = gathered(
    "prizes",
    PrizeOptions,
    (
        click.option(
            "--prize",
            multiple=True,
            callback=_prizes,
            metavar="NAME[=N]",
            help="Give one for each, the best first: Open=3, 'Girls U12', 'Under 1400', 'Best of each school'.",
        ),
        click.option("--one-prize", is_flag=True, help="Nobody wins more than one of the prizes."),
    ),
)
"""Adds the flags, as the one argument `prizes`."""
