"""Every ladder action. A token acts for any player, who is named by id."""

from django.http import Http404, HttpRequest, HttpResponse
from ninja import Field, Query, Router, Status

from rankbook.club.accounts.rights import Right
from rankbook.club.book.operation import find
from rankbook.club.ladders import challenges, history, managing, members
from rankbook.club.ladders.models import ChallengeRow, LadderRow, Outcome
from rankbook.club.ladders.reading import bouts, challenges_of, ladder_page, up_to_date
from rankbook.club.ladders.turns import Denied
from rankbook.club.payloads import Json, challenge_json
from rankbook.formats.tables import csv_bytes
from rankbook.model.reasons import Reason
from rankbook.web.api import ladder_shapes as shapes
from rankbook.web.api.guards import lock
from rankbook.web.api.scopes import Scope, token_actor
from rankbook.web.api.shapes import Id, Paging, paged
from rankbook.web.ladders.visitors import ladder_at, player_at

router = Router(tags=["ladders"])
_READ, _RECORD, _ORGANISE = Scope(Right.READ), Scope(Right.RECORD), Scope(Right.ORGANISE)
_LADDER = "/ladders/{slug:slug}"
_CHALLENGE = _LADDER + "/challenges/{int:challenge}"
_MEMBER = _LADDER + "/members/{int:player}"


class RungsQuery(Paging):
    challenger: Id | None = Field(None, description="Says for each line why this player cannot challenge it.")


class HistoryQuery(Paging):
    player: Id | None = None


class ChallengesQuery(HistoryQuery):
    ended: bool | None = None


def _game(slug: str, challenge: int) -> ChallengeRow:
    if (game := find(ChallengeRow, challenge)).ladder_id != (ladder := ladder_at(slug)).id:
        raise Http404
    game.ladder = ladder
    return game


def _challenge_json(game: ChallengeRow) -> Json:
    return challenge_json(*bouts([game]))


def _member_json(row: LadderRow, player: int) -> Json:
    own = ladder_page(row, player, limit=0).own
    return shapes.rung_json(own) if own else {}


@router.get("/ladders", response=shapes.LadderHeads, auth=_READ)
def list_ladders(request: HttpRequest, paging: Query[Paging]) -> Json:
    return paged("ladders", LadderRow.objects.all(), paging, shapes.head_json)


@router.post("/ladders", response={201: shapes.LadderHead}, auth=_ORGANISE)
def add_ladder(request: HttpRequest, new: shapes.NewLadder) -> Status[Json]:
    rulebook = managing.preset_for(new.rules, new.sport, new.size)
    return Status(201, shapes.head_json(managing.create_ladder(token_actor(request), new.name, rulebook, new.sport)))


@router.get(_LADDER, response=shapes.LadderLines, auth=_READ)
def read_ladder(request: HttpRequest, slug: str, query: Query[RungsQuery]) -> Json:
    """From the top."""
    row, viewer = up_to_date(ladder_at(slug)), query.challenger and player_at(query.challenger)
    page = ladder_page(row, viewer, offset=query.offset, limit=query.limit)
    return shapes.head_json(row) | {"members": [shapes.rung_json(rung) for rung in page.rungs], "total": page.total}


@router.get(_LADDER + "/history", response=shapes.LadderHistory, auth=_READ)
def read_ladder_history(request: HttpRequest, slug: str, query: Query[HistoryQuery]) -> Json:
    """Newest first."""
    facts = history.notable_facts(up_to_date(ladder_at(slug)), query.player)
    page = history.happenings(facts[query.offset : query.offset + query.limit])
    return {"history": [shapes.happening_json(each) for each in page], "total": facts.count()}


@router.get(
    _LADDER + "/log",
    auth=_ORGANISE,
    openapi_extra={"responses": {200: {"description": "The log", "content": {"text/csv": {"schema": {}}}}}},
)
def read_ladder_log(request: HttpRequest, slug: str) -> HttpResponse:
    """Everything that was admitted, as the sheet that `rankbook ladder` reads."""
    log = history.log_of(up_to_date(ladder_at(slug)))
    return HttpResponse(csv_bytes(log), content_type="text/csv; charset=utf-8")


@router.post(_LADDER + "/members", response={201: shapes.LadderLine}, auth=_RECORD)
def join_ladder(request: HttpRequest, slug: str, joiner: shapes.Joiner) -> Status[Json]:
    """At the bottom."""
    row = ladder_at(slug)
    members.note_online([joiner.player])
    members.join(token_actor(request), row.id, joiner.player)
    return Status(201, _member_json(row, joiner.player))


@router.get(_MEMBER, response=shapes.LadderMember, auth=_READ)
def read_member(request: HttpRequest, slug: str, player: int) -> Json:
    """Where a player stands and has stood, or why they cannot join."""
    row, found = up_to_date(ladder_at(slug)), player_at(player)
    positions = [{"time": time, "position": position} for time, position in history.positions_of(row, found)]
    return _member_json(row, found) | {"positions": positions}


@router.delete(_MEMBER, response={204: None}, auth=_RECORD)
def withdraw_from_ladder(request: HttpRequest, slug: str, player: int) -> Status[None]:
    """Their open challenges become standard games."""
    members.withdraw(token_actor(request), ladder_at(slug).id, player_at(player))
    return Status(204, None)


@router.get(_LADDER + "/challenges", response=shapes.LadderChallenges, auth=_READ)
def list_challenges(request: HttpRequest, slug: str, query: Query[ChallengesQuery]) -> Json:
    """Newest first."""
    found = challenges_of(up_to_date(ladder_at(slug)), query.player)
    found = found if query.ended is None else found.filter(ended__isnull=not query.ended)
    page = bouts(found[query.offset : query.offset + query.limit])
    return {"challenges": [challenge_json(bout) for bout in page], "total": found.count()}


@router.post(_LADDER + "/challenges", response={201: shapes.LadderChallenge}, auth=_RECORD)
def issue_challenge(request: HttpRequest, slug: str, new: shapes.NewChallenge) -> Status[Json]:
    """Answers with the game's settings and colours. A refusal has the rule's `code`, and `until` if time ends it."""
    row = ladder_at(slug)
    members.note_online([new.challenger])
    return Status(
        201, _challenge_json(challenges.challenge(token_actor(request), row.id, new.challenger, new.defender))
    )


@router.get(_CHALLENGE, response=shapes.LadderChallenge, auth=_READ)
def read_challenge(request: HttpRequest, slug: str, challenge: int) -> Json:
    up_to_date(ladder_at(slug))
    return _challenge_json(_game(slug, challenge))


@router.post(_CHALLENGE + "/reports", response=shapes.LadderChallenge, auth=_RECORD)
def report_result(request: HttpRequest, slug: str, challenge: int, said: shapes.LadderReport) -> Json:
    """One player's word. The other's confirms the result if it agrees, and disputes it if it does not."""
    actor, game = token_actor(request), _game(slug, challenge).id
    if said.played:
        return _challenge_json(challenges.report(actor, game, said.player, said.winner, confirming=said.confirming))
    if said.winner:
        raise Denied("wrong-winner", Reason("ladders.wrong_winner"))
    return _challenge_json(challenges.deny_played(actor, game, said.player))


@router.delete(_CHALLENGE + "/reports/{int:player}", response=shapes.LadderChallenge, auth=_RECORD)
def take_report_back(request: HttpRequest, slug: str, challenge: int, player: int) -> Json:
    """With no result left standing, the deadline runs on from where it stopped."""
    return _challenge_json(challenges.take_back(token_actor(request), _game(slug, challenge).id, player_at(player)))


@router.post(_CHALLENGE + "/result", response=shapes.LadderChallenge, auth=_RECORD)
def settle_challenge(request: HttpRequest, slug: str, challenge: int, result: shapes.LadderResult) -> Json:
    """The server's own word, which needs no confirming. It records the game: do not send that to `/games` too."""
    actor, game, outcome = token_actor(request), _game(slug, challenge).id, Outcome(result.outcome)
    return _challenge_json(challenges.settle(actor, game, outcome, result.winner, moves=result.moves, komi=result.komi))


@router.post("/presence", response={204: None}, auth=_RECORD)
def note_presence(request: HttpRequest, online: shapes.Online) -> Status[None]:
    """These players are online now, so no ladder removes them for absence. Once a day each is enough."""
    if members.unnoted(online.players):
        lock(request)
        members.note_online(online.players)
    return Status(204, None)


@router.put("/players/{int:player}/holiday", response=shapes.Holiday, auth=_RECORD)
def set_holiday(request: HttpRequest, player: int, flag: shapes.Holiday) -> shapes.Holiday:
    """On every ladder."""
    members.set_holiday(token_actor(request), player_at(player), flag.on_holiday)
    return flag
