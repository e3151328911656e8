"""What follows a match: a teacher's answers are remembered, and a doubt that nobody has settled is refused."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.dispatch import receiver

from rankbook.club.book import signals
from rankbook.club.book.matching.directory import FEDERATION_NUMBERS, digest, written_key
from rankbook.club.book.matching.matcher import Candidate, Conflict, Ground, MatchVerdict, PlayerMatch, strength_of
from rankbook.club.book.models import Import, LookupKey, RememberedAnswer
from rankbook.club.book.operation import Operation
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal


def remember(
    op: Operation, matches: Mapping[int, PlayerMatch], players: Mapping[int, PlayerId], context: str = ""
) -> None:
    """`players` has the book's id for each line, new ones included. A later answer replaces an earlier one.

    Nothing is kept of a line that was left out or stays erased.
    """
    answered = {n: match.written for n, match in matches.items() if match.ground is Ground.CHOSEN and n in players}
    rows = [
        RememberedAnswer(
            written=written_key(line),
            strength=strength_of(line),
            context=digest(context) if context else None,
            player_id=players[number],
            source=op.source,
        )
        for number, line in answered.items()
        if context or _is_telling(matches[number])
    ]
    if not rows:
        return
    replaced = {(row.written, row.strength, row.context) for row in rows}
    earlier = RememberedAnswer.objects.filter(written__in={row.written for row in rows})
    outdated = [row.id for row in earlier if (row.written, row.strength, row.context) in replaced]
    RememberedAnswer.objects.filter(id__in=outdated).delete()
    RememberedAnswer.objects.bulk_create(rows)


def _is_telling(match: PlayerMatch) -> bool:
    """A choice among namesakes who fit alike says nothing about whom the next list means."""
    return sum(not candidate.conflicts for candidate in match.candidates) < 2


def refuse_doubts(matches: Iterable[PlayerMatch], *, asked: bool = False) -> None:
    """With `asked`, a teacher has had the questions, and the book must have changed since."""
    if doubts := [_doubt(match, asked) for match in matches if match.verdict is MatchVerdict.ASK]:
        raise Refusal(*doubts)


def _doubt(match: PlayerMatch, asked: bool) -> Reason:
    if asked:
        return Reason("matching.unanswered", name=match.written.name)
    if match.ground is Ground.CONFLICT and len(match.candidates) == 1:
        found = differences(match, match.candidates[0])
        return Reason("matching.another_child", name=match.written.name, differences=found)
    return Reason("importing.which_player", name=match.written.name)


def differences(match: PlayerMatch, candidate: Candidate) -> tuple[Reason, ...]:
    """Each conflict, with what the line says and what the book does."""
    line, known = match.written, candidate.known
    number = next((kind for kind in FEDERATION_NUMBERS if getattr(line, kind) and getattr(known.player, kind)), "id")
    rank = line.rank or line.certificate
    said = {
        Conflict.NAME: Reason("matching.other_name", written=line.name, known=known.player.name),
        Conflict.SCHOOL: Reason("matching.other_school", written=line.club, known=known.player.club),
        Conflict.BORN: Reason("matching.other_year", written=line.born[:4], known=known.player.born[:4]),
        Conflict.NUMBER: Reason(
            "matching.other_number", written=getattr(line, number), known=getattr(known.player, number)
        ),
        Conflict.STRENGTH: Reason("matching.other_rank", written=rank, known=known.ranks[-1])
        if rank and known.ranks
        else Reason("matching.other_rating", written=round(line.rating or 0), known=round([0, *known.ratings][-1])),
    }
    return tuple(reason for conflict, reason in said.items() if conflict in candidate.conflicts)


@receiver(signals.import_undone)
def _forget_import(source: Import, **_: Any) -> None:
    RememberedAnswer.objects.filter(source=source).delete()


@receiver(signals.player_erased)
def _forget_player(ids: list[PlayerId], **_: Any) -> None:
    RememberedAnswer.objects.filter(player__in=ids).delete()
    LookupKey.objects.filter(player__in=ids).delete()


@receiver(signals.player_exported)
def _export(ids: list[PlayerId], data: dict[str, Any], **_: Any) -> None:
    data["remembered_matches"] = RememberedAnswer.objects.filter(player__in=ids).count()
