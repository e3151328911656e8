"""Creating, changing and deleting ladders, and the templates that a club can start from."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet
from django.utils import timezone

from rankbook.club.book.aliases import all_ids, ids_of
from rankbook.club.book.club import edit_club
from rankbook.club.book.fields import revise
from rankbook.club.book.games import correct_game
from rankbook.club.book.lists import create_list, edit_list
from rankbook.club.book.models import RatingList
from rankbook.club.book.names import free_slug
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import find_player
from rankbook.club.ladders import signals
from rankbook.club.ladders.models import RULES, Fact, Holiday, LadderCache, LadderRow, MemberRow, Outcome
from rankbook.club.ladders.replay import rebuild
from rankbook.club.ladders.stored import CLOCK_SLACK, StoredLadder
from rankbook.club.ladders.turns import admit, as_joiner, named, turn
from rankbook.club.ladders.upkeep import CLOCK, follow_ratings
from rankbook.club.prepared import prepared
from rankbook.model.events import Sport
from rankbook.model.ladder import Verb
from rankbook.model.players import PlayerId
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


# Joining and leaving, being online, holidays and subscriptions.


_SEEN_EVERY = timedelta(hours=1)


def join(actor: Actor, ladder: int, player: PlayerId, *, at: datetime | None = None) -> int:
    """At the bottom. Returns the position. Here and elsewhere, `at` is by default now."""
    with turn(actor, ladder, at) as (op, stored):
        if (row := find_player(player)).erased:
            raise Refusal(Reason("book.player_erased"))
        member_id, joiner = stored.member_id(row.id), as_joiner(stored.row, row)
        admit(op, stored, joining := stored.action(Verb.JOIN, member_id), {member_id: joiner})
        follow_ratings(stored, [member_id])
        stored.add(joining, details={"games": joiner.games, "confidence": joiner.confidence})
        return len(stored.engine.order)


def withdraw(actor: Actor, ladder: int, player: PlayerId, *, at: datetime | None = None) -> None:
    """Their open challenges become standard games."""
    with turn(actor, ladder, at) as (op, stored):
        member_id = stored.member_id(player)
        admit(op, stored, leaving := stored.action(Verb.WITHDRAW, member_id), named(stored, member_id))
        stored.add(leaving)


def remove(actor: Actor, ladder: int, player: PlayerId) -> None:
    """An organiser's doing. The rules may call their open challenges off, but never one that has been reported."""
    with turn(actor, ladder) as (op, stored):
        member_id = stored.member_id(player)
        admit(op, stored, leaving := stored.action(Verb.REMOVE, member_id), named(stored, member_id))
        stored.add(leaving)
        stored.save()
        op.log(Reason("ladders.audit_removed", player=member_id, name=stored.row.name), ladder)
        signals.player_removed.send(None, operation=op, ladder=stored.row, player=member_id, absent=False)


def set_holiday(actor: Actor, player: PlayerId, away: bool, *, at: datetime | None = None) -> None:
    """On every ladder of the club, whether or not the player is on it, and on those that open later."""
    with operation(actor):
        kept = find_player(player).id
        Holiday.objects.filter(player__in=all_ids(kept)).delete()
        if away:
            Holiday.objects.create(player_id=kept)
        for ladder in LadderRow.objects.values_list("id", flat=True):
            with turn(actor, ladder, at) as (_, stored):
                stored.add(stored.action(Verb.HOLIDAY if away else Verb.BACK, stored.member_id(kept)))


def note_online(players: Collection[PlayerId], *, at: datetime | None = None) -> None:
    """On each of their ladders that removes absent players. It is noted at most hourly, to keep the logs short."""
    if not (due := unnoted(players, at=at)):
        return
    with operation(CLOCK):
        for ladder, member_ids in due.items():
            with turn(CLOCK, ladder, at) as (_, stored):
                stored.fetch(member_ids)
                for member_id in sorted(member_ids):
                    stored.add(stored.action(Verb.SEEN, member_id))


def unnoted(players: Collection[PlayerId], *, at: datetime | None = None) -> dict[int, list[PlayerId]]:
    """The members that `note_online` would note, by ladder. It takes no lock."""
    now, due = at or timezone.now(), {}
    for row in _ladders():
        if (days := row.settings.leaving.absent_days) and Verb.SEEN in row.settings.leaving.online:
            since = now - min(_SEEN_EVERY, timedelta(days) / 100)
            if member_ids := [member_id for (member_id,) in _unseen(row.id, list(ids_of(players)), since)]:
                due[row.id] = member_ids
    return due


@prepared
def _ladders() -> QuerySet[LadderRow]:
    return LadderRow.objects.all()


@prepared
def _unseen(ladder: int, players: list[PlayerId], since: datetime) -> QuerySet[MemberRow, tuple[PlayerId]]:
    members = MemberRow.objects.filter(cache=ladder, player__in=players, on_ladder=True, last_online__lte=since)
    return members.values_list("player")


def mark_subscriber(actor: Actor, player: PlayerId, subscriber: bool) -> None:
    """The same as editing the player, but no rating rests on it, so no list is replayed."""
    with operation(actor) as op:
        row = find_player(player)
        if (revision := revise(row, {"subscriber": subscriber})).after:
            row.save()
            op.log(Reason("audit.player_edited", player=row.id), row.id, revision)
