"""The options of the commands that print certificates or diplomas."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rankbook.cli.options import Option, for_pdf, gathered, paper_option, pdf_option
from rankbook.cli.output import tell, write
from rankbook.model.reasons import Reason, some
from rankbook.wording import spoken

if TYPE_CHECKING:
    from rankbook.documents.certificates import Award, CertificateStyle, Issuer

_INPUT_FILE = click.Path(dir_okay=False, path_type=Path)


@dataclass(frozen=True)
class Printing:
    pdf: Path | None
    school: str | None
    logo: Path | None
    signatory: str | None
    paper: str | None
    design: str | None
    family_name_first: bool

    def print(self, awards: Sequence["Award"]) -> None:
        """Writes the PDF. With nothing to print there is a note and no file."""
        from rankbook.documents.certificates import certificates_in_pieces, looks_odd

        issuer, style = self._school()
        if not awards:
            return tell([Reason("cli.nothing_printed", file=str(self.pdf))])
        write(certificates_in_pieces(awards, issuer, style), self.pdf)
        blank = [] if issuer.name else [Reason("cli.no_school")]
        odd = sorted({award.name for award in awards if looks_odd(award.name)})
        check = [Reason("cli.odd_names", names=some(odd))] if odd else []
        return tell([Reason("cli.printed", count=len(awards), file=str(self.pdf)), *blank, *check])

    def _school(self) -> tuple["Issuer", "CertificateStyle"]:
        from rankbook.documents.certificates import CertificateStyle, Design, Issuer, Paper, Signatory
        from rankbook.documents.images import read_image
        from rankbook.documents.issuer import read_school

        issuer, style = Issuer(self.school or ""), CertificateStyle()
        if self.school and self.school.lower().endswith(".toml"):
            school = read_school(Path(self.school))
            issuer, style = school.issuer, school.style
        if self.logo:
            issuer = replace(issuer, logo=read_image(self.logo))
        if self.signatory:
            issuer = replace(issuer, signatory=Signatory(self.signatory))
        style = replace(style, language=spoken(style.language))
        return issuer, replace(
            style, paper=Paper(self.paper or style.paper), design=Design(self.design or style.design)
        )


def prints(what: str) -> Option:
    """Adds --pdf and the options for how it looks, as the one argument `printing`."""
    options = (
        pdf_option(f"Write the {what} to this PDF, one on each page."),
        for_pdf("--school", metavar="NAME|FILE.toml", help="The issuer's name, or a school file with the rest too."),
        for_pdf("--logo", type=_INPUT_FILE, help="The school's logo: PNG, JPEG or SVG."),
        for_pdf("--signatory", metavar="NAME", help="Who signs."),
        paper_option,
        for_pdf("--design", type=click.Choice(["classic", "laurel", "board"]), help="Default: classic."),
        for_pdf("--family-name-first", is_flag=True, help="Where a file has both names, print that one first."),
    )
    return gathered("printing", Printing, options)
