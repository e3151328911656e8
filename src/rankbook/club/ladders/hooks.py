"""What the rest of the record book's doings mean for ladders."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from rankbook.club.book import signals
from rankbook.club.book.aliases import aliases, all_ids, kept_id, played_by
from rankbook.club.book.games import change_games
from rankbook.club.book.models import GameRow, PlayerRow, RatingList
from rankbook.club.book.operation import Operation
from rankbook.club.ladders import replay, upkeep
from rankbook.club.ladders.endings import end_game, logged_as
from rankbook.club.ladders.models import ChallengeRow, Fact, Holiday, LadderRow, MemberRow, Outcome
from rankbook.club.ladders.turns import turn
from rankbook.club.prepared import prepared
from rankbook.model.games import Result
from rankbook.model.ladder import ENDINGS, Verb
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal


@receiver(signals.chores_due)
def _tend(**_: Any) -> None:
    upkeep.tend_ladders()


@receiver(signals.verifying)
def _verify(problems: list[Reason], **_: Any) -> None:
    problems += replay.verify()


@receiver(signals.repairing)
def _repair(**_: Any) -> None:
    replay.repair()


@receiver(pre_delete, sender=RatingList)
def _keep_list(instance: RatingList, **_: Any) -> None:
    for ladder in LadderRow.objects.filter(rating_list=instance):
        if ladder.settings.consults_ratings:
            raise Refusal(Reason("ladders.list_in_use", name=instance.name, ladder=ladder.name))


@receiver(signals.games_corrected)
def _follow_corrections(games: Mapping[int, GameRow], **_: Any) -> None:
    for challenge in _challenges_of(list(games)):
        _follow_correction(challenge, games[challenge.game_id or 0])


@prepared
def _challenges_of(games: list[int]) -> QuerySet[ChallengeRow]:
    return ChallengeRow.objects.filter(game__in=games).order_by("id")


def _follow_correction(challenge: ChallengeRow, game: GameRow) -> None:
    """The log gets the right result, and is applied again. Whatever was admitted since stays admitted."""
    if (ending := _ending(challenge, game)) != (challenge.outcome, challenge.winner_id):
        challenge.outcome, challenge.winner_id = ending
        challenge.save()
        verb, player, opponent = logged_as(challenge)
        challenge.facts.filter(verb__in=ENDINGS).update(verb=verb, player=player, opponent=opponent)
        replay.rebuild(challenge.ladder)


def _ending(challenge: ChallengeRow, game: GameRow) -> tuple[Outcome, PlayerId | None]:
    known = aliases()
    sides = {known.get(side, side): side for side in challenge.players}
    white, black = (sides.get(known.get(id or 0, id or 0)) for id in (game.white_id, game.black_id))
    endings: dict[str, tuple[Outcome, PlayerId | None]] = {
        Result.WHITE_WINS: (Outcome.WIN, white),
        Result.BLACK_WINS: (Outcome.WIN, black),
        Result.DRAW: (Outcome.DRAW, None),
        Result.WHITE_BY_FORFEIT: (Outcome.FORFEIT, white),
        Result.BLACK_BY_FORFEIT: (Outcome.FORFEIT, black),
    }
    stands = white and black and not game.void and game.result in endings
    return endings[game.result] if stands else (Outcome.CANCELLED, None)


@receiver(signals.player_merged)
def _merge(operation: Operation, duplicate: PlayerRow, kept: PlayerRow, undone: bool, **_: Any) -> None:
    """A place stays under the id that joined, and is read as the kept player's. Two places cannot become one."""
    if undone:
        _part_games(operation, duplicate.id, kept_id(kept.id))
        return
    replay.ensure_caches()
    ids = all_ids(kept.id)
    for ladder in LadderRow.objects.all():
        places = MemberRow.objects.filter(cache=ladder.id, player__in=ids, on_ladder=True)
        if places.count() > 1 or ladder.challenges.filter(challenger__in=ids, defender__in=ids, ended=None).exists():
            raise Refusal(Reason("ladders.merge_both", ladder=ladder.name))


def _part_games(op: Operation, duplicate: PlayerId, kept: PlayerId) -> None:
    """A game that was played from the duplicate's place while they were one goes back with that place."""
    ids = all_ids(duplicate)
    theirs = ChallengeRow.objects.filter(Q(challenger__in=ids) | Q(defender__in=ids)).values("game")
    games = GameRow.objects.filter(played_by([kept]), id__in=theirs).exclude(played_by([duplicate]))
    changes = [(game, {"white" if game.white_id == kept else "black": duplicate}) for game in games]
    change_games(op, changes, corrects=False)


@receiver(signals.player_erased)
def _erase(operation: Operation, ids: list[PlayerId], **_: Any) -> None:
    """They leave every ladder, and their unfinished games are called off. The logs hold only their id."""
    Holiday.objects.filter(player__in=ids).delete()
    for ladder in LadderRow.objects.values_list("id", flat=True):
        with turn(operation.actor, ladder) as (_op, stored):
            member_id = stored.member_id(ids[0])
            for game in sorted(stored.unfinished.values(), key=lambda game: (game.standard, game.id)):
                if not game.ended and not set(game.players).isdisjoint(ids):
                    end_game(operation, stored, game, Outcome.CANCELLED, erased=ids)
            if stored.engine.members[member_id].on_ladder:
                stored.add(stored.action(Verb.WITHDRAW, member_id))


@receiver(signals.player_exported)
def _export(ids: list[PlayerId], data: dict[str, Any], **_: Any) -> None:
    facts = Fact.objects.filter(Q(player__in=ids) | Q(opponent__in=ids)).select_related("ladder", "player", "opponent")

    def name(row: PlayerRow | None) -> str:
        return "" if row is None else row.name if row.id in ids else row.public_name

    data["ladders"] = [
        {
            "ladder": fact.ladder.name,
            "time": fact.time.isoformat(),
            "action": fact.verb,
            "player": name(fact.player),
            "opponent": name(fact.opponent),
            "value": fact.value,
        }
        for fact in facts.order_by("id")
    ]
