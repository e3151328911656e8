"""All that is published: the public pages, and each family's page and certificates, sealed under its link."""

import json
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from functools import cached_property, partial
from io import BytesIO
from pathlib import Path

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import to_language

from rankbook.club.awards import printing
from rankbook.club.awards.models import Certificate
from rankbook.club.book.cache.replay_worker import catch_up
from rankbook.club.book.club import the_club
from rankbook.club.book.households import status_of
from rankbook.club.book.models import PendingReplay, PlayerRow, Status
from rankbook.club.database import snapshot
from rankbook.club.ladders.replay import ensure_caches
from rankbook.club.publishing import sealing, web_space
from rankbook.club.publishing.families import Family, families
from rankbook.club.publishing.hosts import Connection, Destination, Way
from rankbook.club.publishing.mirror import FileGroup, Files, Later, Progress, Published, Transfer, mirror
from rankbook.club.publishing.site import FAMILY_PAGE, the_site
from rankbook.documents.certificates import Award, CertificateStyle, Issuer, certificates_pdf
from rankbook.model.reasons import Note, Place, Reason, Refusal
from rankbook.web.family.facts import FamilyFacts, family_facts
from rankbook.web.family.showing import FamilyPages
from rankbook.web.public import drawing
from rankbook.web.public.pages import FOLDERS, PublicPage, PublicSite
from rankbook.web.public.stamps import PageStamps, digest
from rankbook.web.shell.words import written_in
from rankbook.wording import spoken
from rankbook.wording.languages import LANGUAGES, NAMES

GAMES_ON_A_FAMILY_PAGE = 20
MOST_IN_EVERY_LANGUAGE = 500
"""Links. With more, a page holds only its family's and the club's languages, as each takes as long as the first."""
_SCRIPT = Path(__file__).parent / "static" / "website" / "family.js"


@contextmanager
def planned() -> Iterator[Transfer]:
    """Of the book at one moment, while results go on being recorded. It has no parts while nothing is public."""
    if PendingReplay.objects.filter(cache__generation=0).exists():  # after an upgrade or a restore, lists are empty
        catch_up()
    if the_site().ladders:
        ensure_caches()
    with snapshot(), written_in(spoken((club := the_club()).language)), timezone.override(club.time_zone):
        public = PublicSite()
        stamps = PageStamps(public.people)
        homes = _SealedPages(public, stamps)

        def draw(path: str, page: PublicPage) -> Files:
            return {path: public.drawn(path, page).encode()}

        def prepare(names: list[str]) -> None:
            public.prepare(names)
            homes.prepare(names)

        pages = {
            path: FileGroup(page.stamp(stamps) if page.stamp else "", partial(draw, path, page))
            for path, page in public.every_page().items()
        }
        parts = homes.parts | pages  # the families' go first
        shared = {drawing.FOLDER: FileGroup("", lambda: drawing.fixed() | drawing.logo())} if parts else {}
        yield Transfer(shared | parts, (*FOLDERS, sealing.FOLDER), prepare)


def publish(folder: Path, tell: Callable[[Progress], None] = lambda progress: None) -> Published:
    """Into a folder, which is made if need be."""
    try:
        if PublicSite().is_open or the_site().families:
            folder.mkdir(parents=True, exist_ok=True)
        elif not folder.is_dir():
            raise Refusal(Reason("publishing.nothing_public"))
    except OSError as error:
        raise Refusal(Note(Reason("cli.unwritable", cause=error.strerror or ""), Place(str(folder)))) from error
    with web_space.one_publisher(), closing(Connection(Destination(Way.FOLDER, str(folder)))) as host:
        return mirror(host, planned, tell)


def site_files() -> dict[str, bytes]:
    """By path."""
    with planned() as plan:
        plan.prepare(list(plan.parts))
        files = {path: content for part in plan.parts.values() for path, content in part.make().items()}
    made = ((path, content if isinstance(content, bytes) else content()) for path, content in files.items())
    return {path: content for path, content in made if content is not None}


def site_zip() -> bytes:
    if not (files := site_files()):
        raise Refusal(Reason("publishing.nothing_public"))
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path, time.localtime()[:6])
            entry.external_attr = 0o100644 << 16  # or a web server could not read what is unpacked
            archive.writestr(entry, content, zipfile.ZIP_STORED if path.endswith(".bin") else zipfile.ZIP_DEFLATED)
    return packed.getvalue()


class _SealedPages:
    """A file for each link, whose name and key both come from the link's secret, and one page that opens them."""

    def __init__(self, public: PublicSite, stamps: PageStamps) -> None:
        self._club, self._site, self._stamps = public.club, public.site, stamps
        self._families: dict[str, Family] = {}
        self._facts: dict[str, FamilyFacts] = {}
        self._certificates: dict[str, Certificate] = {}
        self.parts: dict[str, FileGroup] = {FAMILY_PAGE: FileGroup("", self._opener)} if self._site.families else {}
        every = families() if self._site.families else []
        self._languages = list(LANGUAGES) if sum(len(it.links) for it in every) <= MOST_IN_EVERY_LANGUAGE else []
        for family in every:
            for link in family.links:
                self._families[path := sealing.path_of(link.secret)] = family
                stamp = digest(stamps.family(family.children), self._languages)
                self.parts[path] = FileGroup(stamp, partial(self._files, link.secret))

    def prepare(self, names: list[str]) -> None:
        if wanted := [name for name in names if name in self._families]:
            facts = family_facts([self._families[name] for name in wanted], most_games=GAMES_ON_A_FAMILY_PAGE)
            self._facts = dict(zip(wanted, facts, strict=True))
            serials = [serial for each in facts for serial in _downloadable(each)]
            self._certificates = Certificate.objects.select_related("event").in_bulk(serials, field_name="serial")

    @cached_property
    def _pages(self) -> FamilyPages:
        return FamilyPages(f"{drawing.FOLDER}/site.css", next(iter(drawing.logo()), ""))

    def _opener(self) -> Files:
        languages = [to_language(code) for code in dict.fromkeys((spoken(self._club.language), *NAMES))]
        page = render_to_string("website/family.html", {"club": self._club.name, "languages": languages})
        return {f"{drawing.FOLDER}/family.js": _SCRIPT.read_bytes(), FAMILY_PAGE: page.encode()}

    def _files(self, secret: str) -> Files:
        facts, children = self._facts[path := sealing.path_of(secret)], self._families[path].children
        holders, files, certificates = {child.id: child for child in children}, dict[str, bytes | Later](), {}
        for serial in _downloadable(facts):
            certificate = self._certificates[serial]
            if paper := self._paper(certificate, holder := holders[certificate.player_id]):
                own = sealing.derived(digest(self._stamps.paper, paper[0], paper[1].name), secret).hex()
                files[sealing.path_of(own)] = partial(_sealed_pdf, *paper, sealing.key_of(own))
                certificates[serial] = {"secret": own, "name": f"{holder.name} {certificate.earned}.pdf"}
        page = {"html": self._pages.copy(facts, self._languages), "follows_browser": not facts.has_language}
        content = json.dumps(page | {"certificates": certificates}, ensure_ascii=False)
        return {path: sealing.sealed(content.encode(), sealing.key_of(secret))} | files

    def _paper(self, certificate: Certificate, holder: PlayerRow) -> tuple[Award, Issuer, CertificateStyle] | None:
        """None for a guest's from another school, which only that school prints."""
        if certificate.issuer and status_of(holder.id, date.max) == Status.GUEST:
            return None
        issuer = printing.issuer_of(certificate) if certificate.issuer else self._stationery[0]
        return printing.award_of(certificate, holder, self._club, self._site.address), issuer, self._stationery[1]

    @cached_property
    def _stationery(self) -> tuple[Issuer, CertificateStyle]:
        return printing.issuer(), printing.style()


def _downloadable(facts: FamilyFacts) -> list[str]:
    """The serial numbers of each child's newest Go certificate and newest diploma that are not withheld."""
    newest = {
        (child.id, award.rank is None): award.serial
        for child in facts.children
        for award in reversed(child.awards)
        if award.serial and not award.is_unpaid
    }
    return list(newest.values())


def _sealed_pdf(award: Award, issuer: Issuer, style: CertificateStyle, key: bytes) -> bytes | None:
    """Each is typeset alone: a PDF cut from a batch would hold the letters of the other children's names."""
    try:
        return sealing.sealed(certificates_pdf([award], issuer, style), key)
    except Refusal:  # a name that no font prints must not keep the rest from going out
        return None
