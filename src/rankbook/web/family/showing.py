"""A family's page, which is drawn the same for its link and as a file to send."""

from base64 import b64encode
from functools import cache
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse

from rankbook.club.awards.holdings import career_of
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.stationery import picture
from rankbook.club.book import careers
from rankbook.club.book.club import the_club
from rankbook.club.book.models import Club, PlayerRow
from rankbook.club.book.players import present_players
from rankbook.club.database import snapshot
from rankbook.club.fees import accounts
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.web.public import assets
from rankbook.web.public.careers import outings_of, ratings_of
from rankbook.web.public.people import NAME_COLUMNS, EventNames
from rankbook.web.shell.graph import Point, draw

_BEGINNER = -30
"""The level at which the bar to 1 dan starts."""


def family_page(children: list[PlayerRow], secret: str = "") -> str:
    """Without a secret, the page stands alone: its styles are in it, and it leads nowhere."""
    with snapshot():
        club, logo, owed = the_club(), picture("logo"), accounts.fees(players=[child.id for child in children])
        sheet = f"{assets.FOLDER}/site.css"
        inline = f"data:text/css;base64,{b64encode(assets.fixed()[sheet]).decode()}"
        names = EventNames(present_players().exclude(id__in=[child.id for child in children]).only(*NAME_COLUMNS))
        shown = [_child(child, club, names) for child in children]
        for fee in owed:
            names.screened(fee.event)
        context = {
            "title": ", ".join(child["name"] for child in shown),
            "club": club.name,
            "today": club.today(),
            "logo": logo.data_uri if logo else "",
            "stylesheet": reverse("public:page", args=[sheet]) if secret else inline,
            "secret": secret,
            "served": bool(secret),
            "children": shown,
            "first_in_go": next((child["id"] for child in shown if child["go"]), None),
            "fees": owed,
            "totals": accounts.totals(owed),
            "unpaid": accounts.withheld(owed),
        }
        return render_to_string("family/page.html", context)


def _child(child: PlayerRow, club: Club, names: EventNames) -> dict[str, Any]:
    @cache
    def name(opponent: PlayerId) -> str:
        return PlayerRow.objects.get(id=opponent).public_name

    played = [each for each, listing in careers.lists_of(child.id) if listing.games]
    ratings = ratings_of(child.id, [each for each in played if each.chosen] or played)
    holding, outcomes = career_of(child)
    go = holding if holding.rules and holding.entry else None
    issued = Certificate.objects.filter(player=child.id).select_related("event")
    certificates = list(issued.filter(revoked=None).order_by("-date", "-id"))
    held = holding.counted
    points = [Point(each.date, each.rank.level) for each in reversed(holding.gained) if each.date]
    outings = outings_of(child.id, ratings, name)
    latest = outcomes[:1]
    for event in [each.event for each in certificates] + [each.event for each in outings] + [it.event for it in latest]:
        names.screened(event)
    return {
        "id": child.id,
        "name": child.printed_name(given_first=club.given_first),
        "go": go,
        "held": held,
        "holding": holding,
        "steps": holding.steps,
        "climbed": min(max(rank.level, _BEGINNER), 0) - _BEGINNER if (rank := holding.raised or held) else 0,
        "games": holding.rules.games if holding.rules else None,
        "ranks": draw(points, label=lambda level: str(Rank.at(int(level))) if level % 1 == 0 else ""),
        "ratings": ratings,
        # A list's rank beside the certificate's would be two answers to one question, so it stays in its own card.
        "aims": [rated for rated in ratings if rated.rating.goals and not (go and rated.rating.listing.rank)],
        "elsewhere": [each for each in holding.gained if each.elsewhere and each.date],
        "title": next((rated.titles[0][1] for rated in ratings if rated.titles), ""),
        "certificates": certificates,
        "latest": latest,
        "outings": outings,
    }
