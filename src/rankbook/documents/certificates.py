"""Go rank certificates and chess title diplomas, one page for each award."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date as Date
from enum import StrEnum
from functools import cache, partial
from io import BytesIO
from typing import Any

from rankbook.documents import typesetting
from rankbook.documents.images import Image, ink_only
from rankbook.documents.typesetting import Text
from rankbook.model.games import UNDATED
from rankbook.model.ranks import Grade, Rank
from rankbook.model.reasons import Reason, Refusal, long_date
from rankbook.model.record import Record
from rankbook.rules.cga.engine import Verdict
from rankbook.rules.sca.performance import earning_norm, is_held
from rankbook.rules.sca.settings import ScaSettings
from rankbook.rules.system import Listing
from rankbook.wording import say

LONGEST_URL = 200
"""A longer address makes a QR code too fine to scan at the size printed."""
_BATCH = 200
"""Pages that typst sets at once."""


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"

    @property
    def in_typst(self) -> str:
        return "us-letter" if self is Paper.LETTER else "a4"


class Design(StrEnum):
    CLASSIC = "classic"
    """Navy and gold, with an engraved border and a seal."""
    LAUREL = "laurel"
    """Crimson fretwork, and laurel round the rank. Takes the least ink."""
    BOARD = "board"
    """A Go board or a chessboard down the left side."""


class AwardKind(StrEnum):
    GO_RANK = "go"
    CHESS_TITLE = "chess"


_HEADINGS = {AwardKind.GO_RANK: Reason("document.go_heading"), AwardKind.CHESS_TITLE: Reason("document.chess_heading")}
_ATTAINED = {
    AwardKind.GO_RANK: Reason("document.go_attained"),
    AwardKind.CHESS_TITLE: Reason("document.chess_attained"),
}


@dataclass(frozen=True, slots=True)
class Signatory:
    name: str = ""
    role: str = ""
    signature: Image | None = None


@dataclass(frozen=True, slots=True)
class Issuer:
    """The school. Without a name or a signatory, the page has lines to fill in by hand."""

    name: str = ""
    logo: Image | None = None
    signatory: Signatory = Signatory()
    partner: str = ""
    partner_logo: Image | None = None
    second_signatory: Signatory | None = None


@dataclass(frozen=True, slots=True)
class CertificateStyle:
    paper: Paper = Paper.A4
    design: Design = Design.CLASSIC
    language: str = "en"
    second_language: str | None = None


@dataclass(frozen=True, slots=True)
class Award:
    """What one page says. A `Reason` or a `Rank` is worded in each language; a string prints as it is."""

    kind: AwardKind
    name: str
    earned: Rank | Reason | str
    """The rank, or the title's full name."""
    event: str = ""
    date: Date | None = None
    native_name: str = ""
    detail: Reason | str = ""
    serial: str = ""
    verify_url: str = ""


def certificates_pdf(
    awards: Sequence[Award], issuer: Issuer | None = None, style: CertificateStyle | None = None
) -> bytes:
    """One page for each award, in order. Refuses an empty list, and names everybody whose name would not print."""
    return typesetting.whole(certificates_in_pieces(awards, issuer, style))


def certificates_in_pieces(
    awards: Sequence[Award], issuer: Issuer | None = None, style: CertificateStyle | None = None
) -> Iterator[bytes]:
    """As `certificates_pdf`, for writing to a file as it is made. Any refusal comes before the first piece."""
    style = style or CertificateStyle()
    frame, images = _frame(awards, issuer or Issuer(), style)
    batches = (frame | _pages(awards[start : start + _BATCH], style) for start in range(0, len(awards), _BATCH))
    return typesetting.pdf_in_pieces("certificate", batches, images)


def certificate_png(
    award: Award, issuer: Issuer | None = None, style: CertificateStyle | None = None, *, ppi: int = 96
) -> bytes:
    style = style or CertificateStyle()
    frame, images = _frame([award], issuer or Issuer(), style)
    return typesetting.to_png("certificate", frame | _pages([award], style), images, ppi=ppi)


def looks_odd(name: str) -> bool:
    """Organisers tell namesakes apart with a number or a rank, which does not belong on a certificate."""
    return any(map(str.isdigit, name))


def name_problems(awards: Sequence[Award]) -> list[Reason]:
    """Why names would not print, so that they can be mended before anything is issued."""
    return [
        *typesetting.check_names((award.name, award.name) for award in awards),
        *typesetting.check_names(((award.name, award.native_name) for award in awards), "native_name"),
    ]


def _frame(awards: Sequence[Award], issuer: Issuer, style: CertificateStyle) -> tuple[dict[str, Any], dict[str, bytes]]:
    """What all pages share, with its images, once it is sure that every page will print."""
    if not awards:
        raise Refusal(Reason("document.nothing_to_print"))
    if problems := name_problems(awards):
        raise Refusal(*problems)
    if url := next((it.verify_url for it in awards if len(it.verify_url.encode()) > LONGEST_URL), None):
        raise Refusal(Reason("document.url_too_long", url=url, most=LONGEST_URL))
    images: dict[str, bytes] = {}
    worded = partial(_worded, style)

    def attach(stem: str, image: Image | None) -> str | None:
        if image is None:
            return None
        images[name := f"{stem}.{image.suffix}"] = image.content
        return name

    logos = attach("logo", issuer.logo), attach("partner", issuer.partner_logo)
    signatories = filter(None, (issuer.signatory, issuer.second_signatory))
    data = {
        "paper": style.paper.in_typst,
        "design": style.design,
        "title": worded(_HEADINGS[awards[0].kind])[0],
        "school": worded(issuer.name),
        "school_label": worded(Reason("document.school_label")),
        "date_label": worded(Reason("document.date_label")),
        "partner": worded(issuer.partner and Reason("document.partner", partner=issuer.partner)),
        "logos": [logo for logo in logos if logo],
        "signatories": [
            {
                "name": worded(person.name),
                "role": worded(person.role or ("" if person.name else Reason("document.signature_label"))),
                "signature": attach(f"signature-{number}", person.signature and ink_only(person.signature)),
            }
            for number, person in enumerate(signatories)
        ],
    }
    said = dict.fromkeys(what for it in awards for what in (_earned(it), it.event, it.detail, it.serial))
    typesetting.refuse_unprintable(data | {"pages": [words["text"] for what in said for words in worded(what)]})
    return data, images


def _pages(awards: Sequence[Award], style: CertificateStyle) -> dict[str, Any]:
    worded = cache(partial(_worded, style))
    return {"pages": [_page(award, worded) for award in awards]}


def _earned(award: Award) -> Reason | str:
    return rank_in_full(award.earned) if isinstance(award.earned, Rank) else award.earned


def _page(award: Award, worded: Callable[[Reason | str], list[Text]]) -> dict[str, Any]:
    return {
        "game": award.kind,
        "heading": worded(_HEADINGS[award.kind]),
        "opening": worded(Reason("document.opening")),
        "name": worded(award.name),
        "native_name": worded(award.native_name if award.native_name != award.name else ""),
        "attained": worded(_ATTAINED[award.kind]),
        "earned": worded(_earned(award)),
        "scale": worded(Reason("document.go_scale") if award.kind == AwardKind.GO_RANK else ""),
        "event": worded(award.event),
        "date": worded(long_date(award.date) if award.date else ""),
        "detail": worded(award.detail),
        "serial": worded(award.serial and Reason("document.serial", serial=award.serial)),
        "qr": _qr_code(award.verify_url) if award.verify_url else None,
    }


def _worded(style: CertificateStyle, what: Reason | str) -> list[Text]:
    """The words in each language in which they differ, and nothing for no words."""
    said: dict[str, Text] = {}
    for language in filter(None, (style.language or "en", style.second_language)):
        words = typesetting.text(what if isinstance(what, str) else say(what, language), language)
        said.setdefault(words["text"], words)
    return [words for plain, words in said.items() if plain]


def rank_in_full(rank: Rank) -> Reason | str:
    if rank.grade in (Grade.KYU, Grade.DAN):
        return Reason("document.kyu" if rank.grade is Grade.KYU else "document.dan", number=rank.number)
    return str(rank.plain)


def _qr_code(url: str) -> str:
    """The code as SVG."""
    import segno

    drawing = BytesIO()
    # A fixed mask spares segno trying all eight, which is most of its time.
    segno.make_qr(url, error="m", mask=2).save(drawing, kind="svg", border=0, xmldecl=False, nl=False)
    return drawing.getvalue().decode()


# From what the rules found to what a page says.


def rank_certificates(record: Record, verdicts: Iterable[Verdict], *, given_first: bool = True) -> list[Award]:
    """One for each certificate earned by a child whose results are all in."""
    return [
        Award(
            AwardKind.GO_RANK,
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
            AwardKind.CHESS_TITLE,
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
