"""The manual, offline."""

import posixpath
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

import rankbook
from rankbook.club.accounts.rights import Right
from rankbook.web.shell.access import needs

PAGES = {
    "account": "club.md#people-and-roles",
    "advice": "advice.md",
    "awards": "issuing.md",
    "calculator": "club.md#rating-lists",
    "events": "run-a-tournament.md",
    "events:settings": "event-settings.md",
    "events:sections": "event-settings.md",
    "events:correct": "cups-and-matches.md#a-knock-out-cup",
    **dict.fromkeys(("events:teams", "events:lineup", "events:team-kinds"), "cups-and-matches.md#a-team-event"),
    "events:files": "federations.md",
    "exchange": "other-schools.md",
    "family": "publishing.md#give-a-family-its-page",
    "family:write": "letters.md",
    "family:slips": "letters.md#print-slips",
    "federations": "federations.md",
    "fees": "fees.md",
    "home": "club.md",
    "imports": "keeping-records.md#import-results",
    "ladders": "ladders.md",
    "lessons": "lessons.md",
    "lists": "club.md#rating-lists",
    "outbox": "api.md#webhooks",
    **dict.fromkeys(("outbox:mail", "outbox:set-up-mail"), "letters.md#set-up-e-mail"),
    "players": "players.md",
    "players:index": "keeping-records.md#run-the-school-from-the-roster",
    "public": "publishing.md#turn-public-pages-on",
    "results": "keeping-records.md#record-a-result",
    "results:log": "keeping-records.md#undo-a-change",
    "rulebooks": "rulebooks.md",
    "seasons": "seasons.md",
    "setup": "club.md",
    "setup:backups": "backups.md",
    "setup:restore": "backups.md#restore-a-backup",
    "tokens": "api.md#tokens",
    "users": "club.md#people-and-roles",
    "website": "publishing.md#put-them-on-the-web",
}
"""By a route's name, or else by its subject's."""
CONTENTS = {
    "Begin": "first-event install club languages",
    "Run an event": "run-a-tournament event-settings lessons cups-and-matches seasons ladders",
    "Children and families": "players names issuing fees advice publishing letters",
    "Keep the records": "keeping-records backups record-book sheets formats other-schools federations",
    "The rules": "systems rulebooks rules/cga rules/sca rules/igs rules/ladder rules/strength rules/other-systems",
    "Work from files": "pairing chess-pairing standings teams cups-and-seasons certificates scripting",
    "Run a server": "api deployment security speed",
}


@cache
def files() -> dict[str, Path]:
    """A built package has the manual inside it, and a checkout has it beside `src`."""
    package = Path(rankbook.__file__).parent
    folder = package / "docs" if (package / "docs").is_dir() else package.parents[1] / "docs"
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*.*"))}


@needs(Right.READ)
def contents(request: HttpRequest) -> HttpResponse:
    tasks = [
        (task, [(_rendered(f"{name}.md")[0], f"{name}.md") for name in names.split()])
        for task, names in CONTENTS.items()
    ]
    return render(request, "manual/contents.html", {"title": _("The manual"), "tasks": tasks})


@needs(Right.READ)
def for_screen(request: HttpRequest, route: str) -> HttpResponse:
    return redirect(reverse("manual:contents") + PAGES.get(route, PAGES.get(route.partition(":")[0], "")))


@needs(Right.READ)
def page(request: HttpRequest, name: str) -> HttpResponseBase:
    if name not in files():
        raise Http404
    if not name.endswith(".md"):
        return FileResponse(files()[name].open("rb"))
    title, text = _rendered(name)
    return render(request, "manual/page.html", {"title": title, "text": text})


@cache
def _rendered(name: str) -> tuple[str, SafeString]:
    """Its title and the rest. Headings get the anchors that GitHub gives them."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(files()[name].read_text("utf-8"))
    for token, following in pairwise(tokens):
        token.attrs.pop("style", None)  # which the security policy would block
        if token.type == "heading_open":
            token.attrs["id"] = re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-")
        for part in token.children or ():
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), str(part.attrs.get("href", ""))))
            if target.startswith(".."):  # a file of the source, which is not installed
                del part.attrs["href"]
    html = markdown.renderer.render(tokens[3:], markdown.options, {})
    scrolling = html.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace(
        "</table>", "</table></div>"
    )
    return tokens[1].content.replace("`", ""), SafeString(scrolling.replace("<pre>", '<pre tabindex="0">'))


app_name = "manual"
urlpatterns = [
    path("", contents, name="contents"),
    path("for/<str:route>/", for_screen, name="for"),
    path("<path:name>", page, name="page"),
]
