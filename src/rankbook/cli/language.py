"""The --language option, which every command has."""

import click

from rankbook.wording import speaking
from rankbook.wording.languages import LANGUAGES, supported


def _speak(ctx: click.Context, param: click.Parameter, code: str | None) -> None:
    if code:
        if not (language := supported(code)):
            raise click.BadParameter(f"{code!r} is not one of {', '.join(LANGUAGES)}.")
        # The root outlives the command, and words its refusal.
        ctx.find_root().with_resource(speaking(language))


LANGUAGE = click.Option(
    ["--language"],
    metavar="|".join(LANGUAGES),
    envvar="RANKBOOK_LANGUAGE",
    callback=_speak,
    expose_value=False,
    is_eager=True,
    help="Of reasons, messages and PDFs.",
)
