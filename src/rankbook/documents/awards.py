"""From what the rules found to what a page says."""

from collections.abc import Iterable

from rankbook.documents.certificates import Award, Kind
from rankbook.model.games import UNDATED
from rankbook.model.reasons import Reason
from rankbook.model.record import Record
from rankbook.rules.cga.engine import Verdict
from rankbook.rules.sca.performance import earning_norm, is_held
from rankbook.rules.sca.settings import ScaSettings
from rankbook.rules.system import Listing


def rank_certificates(record: Record, verdicts: Iterable[Verdict], *, given_first: bool = True) -> list[Award]:
    """One for each certificate earned by a child whose results are all in."""
    return [
        Award(
            Kind.GO_RANK,
            player.printed_name(given_first=given_first),
            verdict.certificate,
            record.events[verdict.event].name,
            None if verdict.date == UNDATED else verdict.date,
            player.native_name,
        )
        for verdict in verdicts
        if verdict.certificate and not verdict.waiting
        for player in [record.players[verdict.player]]
    ]


def title_diplomas(
    record: Record, settings: ScaSettings, listings: Iterable[Listing], *, given_first: bool = True
) -> list[Award]:
    """One for each title earned in these games. A title that a student moved in with is on paper already."""
    return [
        Award(
            Kind.CHESS_TITLE,
            player.printed_name(given_first=given_first),
            title.name,
            record.events[norm.event].name,
            None if norm.date == UNDATED else norm.date,
            player.native_name,
            Reason("sca.diploma_detail", performance=norm.performance),
        )
        for listing in listings
        for player in [record.players[listing.player]]
        for title in settings.titles
        if not is_held(title, player.titles) and (norm := earning_norm(title, listing.norms or ()))
    ]
