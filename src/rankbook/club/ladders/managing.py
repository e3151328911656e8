"""Creating, changing and deleting ladders, and the templates that a club can start from."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.utils import timezone

from rankbook.club.book.club import edit_club
from rankbook.club.book.fields import revise
from rankbook.club.book.games import correct_game
from rankbook.club.book.lists import create_list, edit_list
from rankbook.club.book.models import RatingList
from rankbook.club.book.names import free_slug
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.ladders import signals
from rankbook.club.ladders.models import RULES, Fact, Holiday, LadderCache, LadderRow, Outcome
from rankbook.club.ladders.replay import rebuild
from rankbook.club.ladders.stored import CLOCK_SLACK, StoredLadder
from rankbook.club.ladders.turns import turn
from rankbook.model.events import Sport
from rankbook.model.ladder import Verb
from rankbook.model.reasons import Reason, Refusal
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
    settings = _playable(rulebook)
    with operation(actor) as op:
        row = LadderRow(rules=rulebook.text)
        revise(row, {"name": name, "sport": sport, "slug": _free_slug(name)})
        row.rating_list = _glicko_list(op, sport) if settings.consults_ratings else None
        row.save()
        now = (at or timezone.now()).replace(microsecond=0)
        row.facts.create(time=now, verb=RULES, details={"text": row.rules})
        away = Holiday.objects.order_by("id").values_list("player", flat=True)
        Fact.objects.bulk_create(Fact(ladder=row, time=now, verb=Verb.HOLIDAY, player_id=player) for player in away)
        rebuild(row)
        op.log(Reason("ladders.audit_created", name=row.name), row.id)
        return row


def edit_ladder(actor: Actor, ladder: int, name: str, rulebook: Rulebook) -> None:
    """New rules apply from now on. If they change how long a player may stay away, everybody's time starts afresh."""
    settings = _playable(rulebook)
    with turn(actor, ladder) as (op, stored):
        row, before = stored.row, stored.row.settings
        renamed = revise(row, {"name": name}).after
        if settings != before:
            row.rules, stored.engine.settings = rulebook.text, settings
            row.rating_list = row.rating_list or (_glicko_list(op, row.sport) if settings.consults_ratings else None)
            stored.note(Fact(time=stored.now, verb=RULES, details={"text": rulebook.text}, notable=True))
        if settings.leaving.absent_days != before.leaving.absent_days:
            _see_everybody(stored)
        if renamed or settings != before:
            row.save()
            op.log(Reason("ladders.audit_edited", name=row.name), row.id)


def delete_ladder(actor: Actor, ladder: int) -> None:
    """With its history and unfinished challenges. The games that were played stay."""
    with operation(actor) as op:
        row = find(LadderRow, ladder)
        op.log(Reason("ladders.audit_deleted", name=row.name), row.id)
        for game in row.challenges.filter(ended=None):
            game.ended, game.outcome = timezone.now(), Outcome.CANCELLED
            signals.challenge_ended.send(None, operation=op, challenge=game, agreed=False, erased=())
        row.delete()


def dated_ahead(row: LadderRow) -> datetime | None:
    """The time of its latest fact, if that is still to come: the clock was wrong then, or is wrong now."""
    ahead = LadderCache.objects.filter(ladder=row, time__gt=timezone.now() + CLOCK_SLACK)
    return ahead.values_list("time", flat=True).first()


def mend_dates(actor: Actor, ladder: int) -> None:
    """Somebody has seen that the clock is right. Each fact from the future takes the time of the next one, or now.

    The deadlines that began then start afresh, and so does everybody's time away.
    """
    with operation(actor) as op:
        if not dated_ahead(row := find(LadderRow, ladder)):
            return
        now = following = timezone.now().replace(microsecond=0)
        facts = list(row.facts.filter(id__gte=row.facts.filter(time__gt=now).earliest("id").id).order_by("-id"))
        for fact in facts:
            fact.time = following = min(fact.time, following)
        Fact.objects.bulk_update(facts, ["time"], batch_size=500)
        _mend_games(op, row, now)
        rebuild(row)
        _see_everybody(stored := StoredLadder(row))
        stored.save()
        op.log(Reason("ladders.audit_dates", name=row.name), row.id)


def _mend_games(op: Operation, row: LadderRow, now: datetime) -> None:
    for game in row.challenges.filter(Q(clock_started__gt=now) | Q(reported__gt=now) | Q(ended__gt=now)):
        times = list(game.facts.order_by("id").values_list("time", flat=True))
        game.issued, game.clock_started = times[0], min(game.clock_started, now)
        game.reported = game.reported and min(game.reported, now)
        game.clock_stopped = game.clock_stopped and min(game.clock_stopped, now)
        if game.ended and game.ended > now:
            game.ended = times[-1]
        game.save()
        if game.ended and game.game and game.game.date > op.club.today():
            correct_game(op.actor, game.game.id, date=game.ended.astimezone(ZoneInfo(op.club.time_zone)).date())


def _see_everybody(stored: StoredLadder) -> None:
    stored.fetch(stored.engine.order)
    for player in stored.engine.order:
        stored.add(stored.action(Verb.SEEN, player))


def _playable(rulebook: Rulebook) -> LadderSettings:
    """A share of the places above rounds to none near the top, so only a range lets anybody reach it."""
    settings = rulebook.settings_as(LadderSettings)
    if not settings.reach.places:
        raise Refusal(Reason("ladders.no_range"))
    return settings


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
            for consulted in RatingList.objects.filter(ladders__sport=Sport.GO, chosen=True).distinct():
                edit_list(actor, consulted.id, chosen=False)
        add_board_ladders(actor)


def _glicko_list(op: Operation, sport: str) -> RatingList:
    """One that is made beside the club's own lists comes after them, and shows no rank to rival theirs."""
    for found in RatingList.objects.filter(sport__in=("", sport), size=None, section="", school_class=""):
        if found.editions.all()[0].rulebook.engine == "glicko2":
            return found
    alone = not RatingList.objects.filter(sport__in=("", sport), chosen=True).exists()
    rulebook = with_values(load_rulebook("glicko2"), {"ranks.show": alone})
    return create_list(op.actor, "Glicko-2", rulebook, sport=sport, chosen=alone)


def _free_slug(name: str) -> str:
    taken = {*LadderRow.objects.values_list("slug", flat=True), *_ROUTES}
    return free_slug(name.replace("×", "x"), "ladder", taken)
