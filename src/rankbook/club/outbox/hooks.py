"""What the club's doings put in the outbox. Imports and replays send none of these signals."""

from collections.abc import Collection
from datetime import datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.dispatch import receiver

from rankbook.club.accounts import telling
from rankbook.club.accounts.models import Alert, Registration, User
from rankbook.club.accounts.rights import Right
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
from rankbook.club.outbox.mail import ask_to_confirm, refuse_bad_address, tell_holders, tell_player, tell_user
from rankbook.club.outbox.models import Message, Topic
from rankbook.club.outbox.smtp import mail_server
from rankbook.club.outbox.webhooks import announce, stop_webhooks_of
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
    if not mail_server():
        return
    names = {"name": find_player(challenge.challenger_id).public_name, "ladder": challenge.ladder.name}
    deadline = Reason("mail.deadline", time=_local(operation, challenge.deadline)) if challenge.deadline else None
    subject, text = Reason("mail.challenge_subject", **names), sentences(Reason("mail.challenge", **names), deadline)
    tell_player(challenge.defender_id, subject, text, _page(challenge.ladder), challenge.challenger_id)


@receiver(ladder_signals.result_reported)
def _reported(operation: Operation, challenge: ChallengeRow, **_: Any) -> None:
    _changed(challenge)
    if reporter := challenge.reporter_id:
        names = {"name": find_player(reporter).public_name, "ladder": challenge.ladder.name}
        counts = Reason("mail.counts_from", time=_local(operation, due)) if (due := challenge.counts_from) else None
        subject, text = Reason("mail.reported_subject", **names), sentences(Reason("mail.reported", **names), counts)
        tell_player(challenge.other(reporter), subject, text, _game_page(challenge), reporter)


@receiver(ladder_signals.result_disputed)
def _disputed(challenge: ChallengeRow, **_: Any) -> None:
    _changed(challenge)
    ladder, page = challenge.ladder.name, _game_page(challenge)
    tell_holders(Right.ORGANISE, Reason("mail.dispute_subject", ladder=ladder), Reason("mail.dispute"), page)
    if reporter := challenge.reporter_id:
        names = {"name": find_player(replier := challenge.other(reporter)).public_name, "ladder": ladder}
        tell_player(reporter, Reason("mail.disputed_subject", **names), Reason("mail.disputed", **names), page, replier)


@receiver(ladder_signals.answer_changed)
def _answer_changed(operation: Operation, challenge: ChallengeRow, **_: Any) -> None:
    """Where that starts a clock, whoever stands to lose by it is told."""
    if challenge.reporter_id and not challenge.disputed:
        _reported(operation, challenge)
        return
    _changed(challenge)
    if challenge.deadline:
        ladder, deadline = challenge.ladder.name, Reason("mail.deadline", time=_local(operation, challenge.deadline))
        subject, text = Reason("mail.open_again_subject"), sentences(Reason("mail.open_again", ladder=ladder), deadline)
        tell_player(challenge.defender_id, subject, text, _game_page(challenge))


@receiver(ladder_signals.challenge_released)
def _released(challenge: ChallengeRow, leaver: PlayerId, **_: Any) -> None:
    _changed(challenge)
    names = {"name": find_player(leaver).public_name, "ladder": challenge.ladder.name}
    subject, text = Reason("mail.released_subject", **names), Reason("mail.released", **names)
    tell_player(challenge.other(leaver), subject, text, _game_page(challenge), leaver)


@receiver(ladder_signals.challenge_ended)
def _ended(challenge: ChallengeRow, agreed: bool, erased: Collection[PlayerId], **_: Any) -> None:
    """No mail tells of a result that the two agreed, or that their game server sent. None names an erased player."""
    players = [player for player in challenge.players if player not in erased]
    announce(Topic.CHALLENGE_ENDED, players, lambda: _without_names(_challenge(challenge), erased))
    if agreed or (challenge.game_id and not challenge.reporter_id):
        return
    for player in players:
        opponent = None if erased else challenge.other(player)
        name = find_player(opponent).public_name if opponent else Reason("mail.somebody_gone")
        text = Reason(_ending(challenge, player), name=name, ladder=challenge.ladder.name)
        tell_player(player, Reason("mail.ended_subject"), text, _page(challenge.ladder), opponent)


def _ending(challenge: ChallengeRow, player: PlayerId) -> str:
    if not challenge.winner_id:
        return "mail.drawn" if challenge.game_id else "mail.called_off"
    if challenge.winner_id == player:
        return "mail.won" if challenge.game_id else "mail.won_by_forfeit"
    return "mail.lost" if challenge.game_id else "mail.lost_by_forfeit"


def _changed(challenge: ChallengeRow) -> None:
    announce(Topic.CHALLENGE_CHANGED, challenge.players, partial(_challenge, challenge))


def _without_names(payload: Json, erased: Collection[PlayerId]) -> Json:
    for part in (payload, *payload["answers"]):
        for named in part.values():
            if isinstance(named, dict) and named.get("id") in erased:
                named.update(name="", number=None)
    return payload


@receiver(ladder_signals.absence_warned)
def _warned(operation: Operation, ladder: LadderRow, player: PlayerId, removal: datetime, **_: Any) -> None:
    text = Reason("mail.warning", ladder=ladder.name, time=_local(operation, removal))
    tell_player(player, Reason("mail.warning_subject", ladder=ladder.name), text, _page(ladder))


@receiver(ladder_signals.player_removed)
def _removed(ladder: LadderRow, player: PlayerId, absent: bool, **_: Any) -> None:
    text = Reason("mail.removed_absent", ladder=ladder.name) if absent else Reason("mail.removed", ladder=ladder.name)
    tell_player(player, Reason("mail.removed_subject", ladder=ladder.name), text, _page(ladder))


@receiver(telling.registered)
def _registered(registration: Registration, **_: Any) -> None:
    if registration.email or not registration.for_owner:
        refuse_bad_address(registration.email)
    if not registration.for_owner:
        ask_to_confirm(registration)


@receiver(telling.first_waiting)
def _waiting(**_: Any) -> None:
    tell_holders(Right.OWN, Reason("mail.waiting_subject"), Reason("mail.waiting"), "/people/registration/")


@receiver(telling.approved)
def _approved(user: User, **_: Any) -> None:
    if user.player_id:
        text = Reason("mail.approved", username=user.username)
        tell_player(user.player_id, Reason("mail.approved_subject"), text, "/")


@receiver(telling.alerted)
def _alerted(alert: Alert, **_: Any) -> None:
    tell_user(alert.reader, alert.subject, alert.reason, "/account/" if alert.is_own else f"/people/{alert.about_id}/")


@receiver(telling.owner_left)
def _owner_left(operation: Operation, user: User, **_: Any) -> None:
    stop_webhooks_of(operation, user)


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


def _game_page(challenge: ChallengeRow) -> str:
    return f"{_page(challenge.ladder)}games/{challenge.id}/"
