"""What the club's doings put in the outbox. Imports and replays send none of these signals."""

from datetime import datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.dispatch import receiver

from rankbook.club.book import signals
from rankbook.club.book.cache.live import Move
from rankbook.club.book.fields import as_json
from rankbook.club.book.models import GameRow, RatingList
from rankbook.club.book.operation import Operation
from rankbook.club.book.players import find_player
from rankbook.club.ladders import signals as ladder_signals
from rankbook.club.ladders.models import ChallengeRow, LadderRow
from rankbook.club.ladders.reading import bouts
from rankbook.club.outbox.delivery import forget_old
from rankbook.club.outbox.mail import tell_player
from rankbook.club.outbox.models import Message, Topic
from rankbook.club.outbox.webhooks import announce
from rankbook.club.payloads import Json, challenge_json, game_json, player_json
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, sentences


@receiver(signals.game_recorded)
def _recorded(game: GameRow, **_: Any) -> None:
    announce(Topic.GAME_RECORDED, (game.white_id, game.black_id), partial(game_json, game))


@receiver(signals.game_corrected)
def _corrected(game: GameRow, **_: Any) -> None:
    announce(Topic.GAME_CORRECTED, (game.white_id, game.black_id), partial(game_json, game))


@receiver(signals.ratings_moved)
def _moved(sender: RatingList, moves: list[Move], **_: Any) -> None:
    def data(move: Move, **more: Any) -> Json:
        player = player_json(find_player(move.player))
        return {"list": sender.slug, "player": player, "rating": move.after.rating, **more}

    for move in moves:
        if move.before is None:
            continue
        if move.after.rank != move.before.rank:
            ranks = {"before": as_json(move.before.rank), "after": as_json(move.after.rank)}
            announce(Topic.RANK_CHANGED, [move.player], partial(data, move, **ranks), sender)
        for title in move.after.titles or ():
            if title not in (move.before.titles or ()):
                announce(Topic.TITLE_EARNED, [move.player], partial(data, move, title=title), sender)


@receiver(ladder_signals.challenge_issued)
def _challenged(operation: Operation, challenge: ChallengeRow, **_: Any) -> None:
    announce(Topic.CHALLENGE_ISSUED, challenge.players, partial(_challenge, challenge))
    names = {"name": find_player(challenge.challenger_id).public_name, "ladder": challenge.ladder.name}
    deadline = Reason("mail.deadline", time=_local(operation, challenge.deadline)) if challenge.deadline else None
    subject, text = Reason("mail.challenge_subject", **names), sentences(Reason("mail.challenge", **names), deadline)
    tell_player(challenge.defender_id, subject, text, _page(challenge.ladder), challenge.challenger_id)


@receiver(ladder_signals.result_reported)
def _reported(challenge: ChallengeRow, **_: Any) -> None:
    if reporter := challenge.reporter_id:
        names = {"name": find_player(reporter).public_name, "ladder": challenge.ladder.name}
        subject, text = Reason("mail.reported_subject", **names), Reason("mail.reported", **names)
        tell_player(challenge.other(reporter), subject, text, _page(challenge.ladder), reporter)


@receiver(ladder_signals.challenge_ended)
def _ended(challenge: ChallengeRow, **_: Any) -> None:
    announce(Topic.CHALLENGE_ENDED, challenge.players, partial(_challenge, challenge))


@receiver(ladder_signals.absence_warned)
def _warned(operation: Operation, ladder: LadderRow, player: PlayerId, removal: datetime, **_: Any) -> None:
    text = Reason("mail.warning", ladder=ladder.name, time=_local(operation, removal))
    tell_player(player, Reason("mail.warning_subject", ladder=ladder.name), text, _page(ladder))


@receiver(ladder_signals.player_removed)
def _removed(ladder: LadderRow, player: PlayerId, absent: bool, **_: Any) -> None:
    text = Reason("mail.removed_absent", ladder=ladder.name) if absent else Reason("mail.removed", ladder=ladder.name)
    tell_player(player, Reason("mail.removed_subject", ladder=ladder.name), text, _page(ladder))


@receiver(signals.chores_due)
def _tidy(**_: Any) -> None:
    forget_old()


@receiver(signals.player_erased)
def _erase(ids: list[PlayerId], **_: Any) -> None:
    Message.objects.filter(Q(player__in=ids) | Q(opponent__in=ids)).delete()


@receiver(signals.player_exported)
def _export(ids: list[PlayerId], data: dict[str, Any], **_: Any) -> None:
    mails = Message.objects.filter(player__in=ids, webhook=None).order_by("id")
    data["mail"] = [{"time": mail.created.isoformat(), "to": mail.address, "subject": mail.subject} for mail in mails]


def _challenge(challenge: ChallengeRow) -> Json:
    return challenge_json(*bouts([challenge]))


def _local(operation: Operation, time: datetime) -> datetime:
    return time.astimezone(ZoneInfo(operation.club.time_zone)).replace(second=0, microsecond=0, tzinfo=None)


def _page(ladder: LadderRow) -> str:
    return f"/ladders/{ladder.slug}/"
