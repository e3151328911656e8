"""A family's page: at its link, as a file to send, and on the school's site."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from html import escape
from typing import Any

from django.template.loader import get_template
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import to_language

from rankbook.club.awards.printing import picture
from rankbook.club.book.club import the_club
from rankbook.model.games import Game, Result
from rankbook.model.ranks import Rank
from rankbook.web.family.facts import (
    AwardShown,
    ChildFacts,
    EventGames,
    EventShown,
    FamilyFacts,
    GameShown,
    RatingFacts,
)
from rankbook.web.players.views import outcome
from rankbook.web.public import drawing
from rankbook.web.shell import tags, words
from rankbook.web.shell.graph import Point, draw
from rankbook.wording.languages import NAMES

_STYLESHEET = f"{drawing.FOLDER}/site.css"
_BEGINNER = -30
"""The level at which the bar to 1 dan starts."""
_OPEN_GAMES = 5


class FamilyPages:
    """Make one for many pages: it draws only once the cards that children share.

    `stylesheet` and `logo` are addresses. Without them, each page holds its own.
    """

    def __init__(self, stylesheet: str = "", logo: str = "") -> None:
        self._stylesheet = stylesheet or f"data:text/css;base64,{b64encode(drawing.fixed()[_STYLESHEET]).decode()}"
        self._logo = logo or (image.data_uri if (image := picture("logo")) else "")
        self._today = the_club().today()
        self._cards: dict[str, _Cards] = {}

    @classmethod
    def served(cls, facts: FamilyFacts, secret: str) -> str:
        """In the request's language, with links to the others and to the certificates."""
        pages = cls(reverse("public:page", args=[_STYLESHEET]))
        return pages._page(facts, [_Cards(secret).version(facts, pages._today, ())], words.language())

    def copy(self, facts: FamilyFacts, languages: Sequence[str] = ()) -> str:
        """It has no script, leads nowhere, and holds the family's languages and then any of these others."""
        codes, versions = tuple(dict.fromkeys((*facts.languages, *languages))), []
        for code in codes:
            with words.written_in(code):
                if code not in self._cards:
                    self._cards[code] = _Cards()
                versions.append(self._cards[code].version(facts, self._today, codes))
        return self._page(facts, versions, codes[0])

    def _page(self, facts: FamilyFacts, versions: list[str], language: str) -> str:
        return _drawn(
            "page",
            language=to_language(language),
            title=", ".join(child.name for child in facts.children),
            club=facts.club,
            logo=self._logo,
            stylesheet=self._stylesheet,
            versions=versions,
        )


class _Cards:
    """The parts of pages in the language that is active. Each is remembered by the facts that it shows."""

    def __init__(self, secret: str = "") -> None:
        self._secret = secret
        self._card, self._day, self._outcome = cache(_drawn), cache(tags.day), cache(_outcome)
        self._event, self._round, self._change = cache(_event), cache(_round), cache(tags.change)
        self._against, self._climb = _("against %(opponent)s"), cache(_climb)
        self._no_opponent, self._rating = escape(_("No opponent in this round")), escape(_("rating"))
        self._open, self._figure = escape(_("Open")), cache(tags.figure)
        self._reasons: dict[str, str] = {}
        self._say = cache(words.say)
        self._why = escape(_("Why the rating stayed")), escape(_("Why the rating moved"))

    def version(self, facts: FamilyFacts, today: date, languages: tuple[str, ...]) -> str:
        first_in_go = next((child for child in facts.children if child.go.entry), None)
        fees = tuple((fee, self._event(fee.event)) for fee in facts.fees)
        return _drawn(
            "version",
            language=to_language(words.language()),
            switch=self._card("switch", languages=tuple((to_language(code), NAMES[code]) for code in languages)),
            fees=fees and _drawn("fees", fees=fees, totals=facts.totals),
            children=[(child, self._story(child, explains=child is first_in_go)) for child in facts.children],
            footer=self._card("footer", today=today, secret=self._secret),
            secret=self._secret,
        )

    def _story(self, child: ChildFacts, *, explains: bool) -> list[str]:
        """The rank, what has changed, what comes next; and then the record behind them."""
        go, cards = child.go, []
        main = child.ratings[0] if child.ratings else None
        if go.entry or go.held:
            level = rank.level if (rank := go.raised or go.held) else _BEGINNER
            climbed = min(max(level, _BEGINNER), 0) - _BEGINNER
            cards.append(self._card("rank", go=go, climbed=climbed, explains=explains))
        title = next((rated.title for rated in child.ratings if rated.title), "")
        if title or (main and not go.entry):
            cards.append(_drawn("standing", go=go, title=title, rated=main))
        if child.news:
            cards.append(self._news(child, main))
        # A list's rank beside the certificate's would be two answers to one question, so it stays in its own card.
        aims = tuple(
            (rated.list_name, rated.goals, rated.gives_titles)
            for rated in child.ratings
            if rated.goals and not (go.entry and rated.rank)
        )
        cards.append(self._card("next", go=go, aims=aims, names_lists=bool(go.entry or child.ratings[1:])))
        if child.awards:
            cards.append(_drawn("certificates", rows=SafeString("".join(map(self._award, child.awards)))))
        cards.append(self._climb(child.climb))
        cards += [self._rating_card(rated, child, is_main=rated is main) for rated in child.ratings]
        games = SafeString("".join(self._games(child.events)))
        return [*cards, _drawn("games", games=games)]

    def _news(self, child: ChildFacts, main: RatingFacts | None) -> str:
        events = []
        for news in child.news:
            shared = news._replace(award=news.award and news.award._replace(serial="", is_unpaid=False))
            is_issued = bool(news.award and news.award.serial)
            events.append(self._card("news", news=shared, event=self._event(news.event), is_issued=is_issued))
        moved = ""
        if main and child.rating_before is not None:
            before, after = (tags.figure(each, main.decimals) for each in (child.rating_before, main.rating))
            if before != after:
                moved = _("The rating went from %(before)s to %(after)s.") % {"before": before, "after": after}
            if moved and child.ratings[1:]:
                moved = _("{place}: {text}").format(place=words.say(main.list_name), text=moved)
        return _drawn("since", events=events, moved=moved)

    def _award(self, award: AwardShown) -> str:
        event = award.event and self._event(award.event)
        row = self._card(
            "certificate", certificate=award._replace(serial=""), event=event, is_issued=bool(award.serial)
        )
        opener = ""
        if award.serial and not award.is_unpaid:
            label = f'{self._open}<span class="visually-hidden">: {escape(str(award.rank or award.title))}</span>'
            if self._secret:
                link = reverse("family:certificate", args=[self._secret, award.serial])
                opener = f'<a class="button small no-print" href="{link}">{label}</a>'
            else:  # the script of the school's site shows it, where the certificate is there too
                serial = f'data-certificate="{escape(award.serial)}"'
                opener = f'<button type="button" class="button small no-print" {serial} hidden>{label}</button>'
        return f"<li>{row}{opener}</li>"

    def _rating_card(self, rated: RatingFacts, child: ChildFacts, *, is_main: bool) -> str:
        graph = draw([Point(*point) for point in rated.graph], steps=rated.in_steps, label=self._figure, day=self._day)
        return _drawn("rating", rating=rated, graph=graph, is_main=is_main, in_go=bool(child.go.entry))

    def _games(self, events: Iterable[EventGames]) -> Iterable[str]:
        """Without a template, which would take most of the time of publishing a school's pages."""
        shown = 0
        for event, games in events:
            heading = f"{escape(self._event(event))} <small>{escape(self._day(games[-1].day))}</small>"
            yield f'<details class="outing"{" open" * (shown < _OPEN_GAMES)}><summary>{heading}</summary>'
            yield f'<ol class="rows">{"".join(map(self._game, games))}</ol></details>\n'
            shown += len(games)

    def _game(self, game: GameShown) -> str:
        who = escape(self._against % {"opponent": game.opponent}) if game.opponent else self._no_opponent
        when = escape(self._round(game.round) if game.round else self._day(game.day))
        figure = why = ""
        if change := game.change:
            moved = change.rated and change.after != change.before
            if moved and change.after is not None and change.before is not None:
                step = self._change(round(change.after - change.before, game.decimals + 2), game.decimals)
                unit = escape(self._say(game.list_name)) if game.list_name else self._rating
                figure = f"{step}<small>{unit}</small>"
            if (reason := self._reasons.get(stored := repr(change.packed_reason))) is None:
                reason = self._reasons[stored] = escape(words.say(change.reason))
            why = f'<details class="why no-print"><summary>{self._why[moved]}</summary>{reason}</details>'
        badge = self._outcome(game.result, game.is_white)
        return f"<li>{badge} <div>{who}<small>{when}</small></div> <div>{figure}</div> {why}</li>\n"


def _drawn(template: str, /, **context: Any) -> str:
    return get_template(f"family/page/{template}.html").render(context)


def _event(event: EventShown) -> str:
    return _("Lesson") if event.is_lesson else event.name or _("Event %(number)d") % {"number": event.id}


def _round(number: int) -> str:
    return _("Round %(number)s") % {"number": number}


def _outcome(result: Result | None, is_white: bool) -> str:
    text, tone = outcome(1 if is_white else 2, Game(1, 2, result)) if result else (_("Being checked"), "gold")
    return f'<span class="badge {tone}">{escape(text)}</span>'


def _climb(certificates: tuple[tuple[date, int], ...]) -> str:
    points = [Point(*each) for each in certificates]
    graph = draw(points, label=lambda level: str(Rank.at(int(level))) if level % 1 == 0 else "")
    return _drawn("climb", graph=graph) if graph else ""
