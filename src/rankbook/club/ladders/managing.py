"""Creating, changing and deleting ladders, and the templates that a club can start from."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.utils import timezone

from rankbook.club.book.club import edit_club
from rankbook.club.book.fields import revise
from rankbook.club.book.lists import create_list
from rankbook.club.book.models import RatingList
from rankbook.club.book.names import free_slug
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.ladders.models import RULES, Fact, LadderRow
from rankbook.club.ladders.replay import rebuild
from rankbook.club.ladders.turns import turn
from rankbook.model.events import Sport
from rankbook.model.ladder import Verb
from rankbook.model.reasons import Reason
from rankbook.rulebooks import Rulebook, load_rulebook, parse_rulebook
from rankbook.rules.ladder.settings import LadderSettings

BOARDS = (19, 13, 9)
_NEW_SERVER = {"entering.plain_rank_is_established": False, "entering.provisional_pairs_are_valid": True}
_ROUTES = {"new", "templates"}


def with_values(rulebook: Rulebook, values: Mapping[str, str | float | bool]) -> Rulebook:
    """A rulebook with some keys such as `game.size` changed, and its comments kept."""
    import tomlkit

    document: Any = tomlkit.parse(rulebook.text)
    for key, value in values.items():
        table, name = key.split(".")
        if document[table].get(name) != value:
            document[table][name] = value
    return parse_rulebook(tomlkit.dumps(document), rulebook.name)


def preset_for(name: str, sport: str, size: int | None = None) -> Rulebook:
    """Chess has no board size or scoring rules to give. The first move, which a challenger gets, is Black's in Go."""
    rulebook = load_rulebook(name)
    if sport == Sport.CHESS:
        return with_values(rulebook, {"game.size": 0, "game.rules": ""})
    game = rulebook.settings_as(LadderSettings).game
    colours = "challenger_black" if game.colours == "challenger_white" else game.colours
    return with_values(rulebook, {"game.size": game.size if size is None else size, "game.colours": colours})


def create_ladder(actor: Actor, name: str, rulebook: Rulebook, sport: str, *, at: datetime | None = None) -> LadderRow:
    """If its rules ask for ratings, and the club has no Glicko-2 list of all games, it gets one."""
    settings = rulebook.settings_as(LadderSettings)
    with operation(actor) as op:
        row = LadderRow(rules=rulebook.text)
        revise(row, {"name": name, "sport": sport, "slug": _free_slug(name)})
        row.rating_list = _glicko_list(op, sport) if settings.consults_ratings else None
        row.save()
        row.facts.create(time=(at or timezone.now()).replace(microsecond=0), verb=RULES, details={"text": row.rules})
        rebuild(row)
        op.log(Reason("ladders.audit_created", name=row.name), row.id)
        return row


def edit_ladder(actor: Actor, ladder: int, name: str, rulebook: Rulebook) -> None:
    """New rules apply from now on. If they change how long a player may stay away, everybody's time starts afresh."""
    settings = rulebook.settings_as(LadderSettings)
    with turn(actor, ladder) as (op, stored):
        row, before = stored.row, stored.row.settings
        renamed = revise(row, {"name": name}).after
        if settings != before:
            row.rules, stored.engine.settings = rulebook.text, settings
            row.rating_list = row.rating_list or (_glicko_list(op, row.sport) if settings.consults_ratings else None)
            stored.note(Fact(time=stored.now, verb=RULES, details={"text": rulebook.text}, notable=True))
        if settings.leaving.absent_days != before.leaving.absent_days:
            stored.fetch(stored.engine.order)
            for player in stored.engine.order:
                stored.add(stored.action(Verb.SEEN, player))
        if renamed or settings != before:
            row.save()
            op.log(Reason("ladders.audit_edited", name=row.name), row.id)


def delete_ladder(actor: Actor, ladder: int) -> None:
    """With its history and unfinished challenges. The games that were played stay."""
    with operation(actor) as op:
        row = find(LadderRow, ladder)
        op.log(Reason("ladders.audit_deleted", name=row.name), row.id)
        row.delete()


def add_board_ladders(actor: Actor) -> None:
    """A ladder by OGS's rules for each of the three boards that has none."""
    with operation(actor):
        covered = {row.settings.game.size for row in LadderRow.objects.filter(sport=Sport.GO)}
        for size in (size for size in BOARDS if size not in covered):
            create_ladder(actor, f"{size}×{size}", preset_for("ogs-ladder", Sport.GO, size), Sport.GO)


def set_up_server(actor: Actor, ranks_name: str) -> None:
    """The three ladders, and ranks in which newcomers can establish one another. It adds only what the club lacks."""
    rulebook = with_values(load_rulebook("igs"), _NEW_SERVER)
    with operation(actor) as op:
        if Sport.GO not in op.club.sports:
            edit_club(actor, sports=[*op.club.sports, str(Sport.GO)])
        if not RatingList.objects.filter(editions__text=rulebook.text).exists():
            create_list(actor, ranks_name, rulebook, sport=Sport.GO)
        add_board_ladders(actor)


def _glicko_list(op: Operation, sport: str) -> RatingList:
    for found in RatingList.objects.filter(sport__in=("", sport), size=None, section="", school_class=""):
        if found.editions.all()[0].rulebook.engine == "glicko2":
            return found
    return create_list(op.actor, "Glicko-2", load_rulebook("glicko2"), sport=sport)


def _free_slug(name: str) -> str:
    taken = {*LadderRow.objects.values_list("slug", flat=True), *_ROUTES}
    return free_slug(name.replace("×", "x"), "ladder", taken)
