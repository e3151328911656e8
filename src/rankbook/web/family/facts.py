"""What families' pages say, as plain values in no language. More families take no more queries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from rankbook.club.awards.holdings import Career, Gained, Holding, careers_of
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.printing import the_stationery
from rankbook.club.book.aliases import played_by
from rankbook.club.book.cache.packing import StoredChange
from rankbook.club.book.club import the_club
from rankbook.club.book.mentions import Mentions, spellings
from rankbook.club.book.models import EventRow, Guardian, PlayerRow, RatingList
from rankbook.club.book.ratings import GraphPoint, ListCareer, list_careers, shown_lists
from rankbook.club.book.records import counted_games, read_games
from rankbook.club.book.terms import list_title
from rankbook.club.database import snapshot
from rankbook.club.events.state import disputes_in
from rankbook.club.fees import accounts
from rankbook.club.publishing.families import Family
from rankbook.model.events import System
from rankbook.model.games import EventId, Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.rules.igs.engine import Igs
from rankbook.wording.languages import LANGUAGES

MOST_GAMES = 100


class EventShown(NamedTuple):
    id: EventId
    name: str
    """Blank for a lesson, and where it holds a child's full name: an event is often named after a game's file."""
    is_lesson: bool


class RankFacts(NamedTuple):
    """A child's place in Go."""

    held: Rank | None
    raised: Rank | None
    rank: Rank | None
    entry: Rank | None
    """None unless they can earn certificates."""
    games: int
    """Of a certificate tournament."""
    steps: tuple[tuple[int, Rank], ...]
    dan: Reason | None


class AwardShown(NamedTuple):
    rank: Rank | None
    title: str = ""
    title_code: str = ""
    event: EventShown | None = None
    day: date | None = None
    serial: str = ""
    """Blank for one that is earned and not yet issued, and for one from elsewhere."""
    is_unpaid: bool = False
    elsewhere: str | None = None
    """Who else issued it."""


class RatingFacts(NamedTuple):
    list_name: Reason
    is_chosen: bool
    rating: float
    decimals: int
    games: int
    is_provisional: bool
    rank: Rank | None
    gives_titles: bool
    title: str
    goals: tuple[Reason, ...]
    graph: tuple[GraphPoint, ...]
    in_steps: bool


class GameShown(NamedTuple):
    day: date
    round: int | None
    opponent: str
    result: Result | None
    """None while it is disputed."""
    is_white: bool
    change: StoredChange | None
    """In the first of the child's lists that rates it."""
    decimals: int
    list_name: Reason | None
    """Of that list, for a child who is on several."""


class EventGames(NamedTuple):
    event: EventShown
    games: tuple[GameShown, ...]
    """Oldest first."""


class News(NamedTuple):
    """How an event went."""

    event: EventShown
    day: date
    played: int
    won: int
    drawn: int
    verdict: Reason | None
    award: AwardShown | None
    up_from: Rank | None


class ChildFacts(NamedTuple):
    id: PlayerId
    name: str
    native_name: str
    go: RankFacts
    news: tuple[News, ...]
    """The latest event, and the latest tournament if lessons or club games have come after it."""
    rating_before: float | None
    """In their first list, before the latest event."""
    awards: tuple[AwardShown, ...]
    climb: tuple[tuple[date, int], ...]
    """The day and the level of each certificate."""
    ratings: tuple[RatingFacts, ...]
    """Those with a title or a rank to aim for come first."""
    events: tuple[EventGames, ...]
    """Newest first."""


class OpenFee(NamedTuple):
    child: str
    event: EventShown
    is_entry: bool
    due: int
    paid: int
    to_refund: int
    totals: accounts.Totals


class FamilyFacts(NamedTuple):
    club: str
    languages: tuple[str, ...]
    """Its guardians', the club's, and those of the club's certificates. The page opens in the first."""
    has_language: bool
    """A guardian's is known."""
    children: tuple[ChildFacts, ...]
    fees: tuple[OpenFee, ...]
    totals: accounts.Totals


def family_facts(families: Sequence[Family], *, most_games: int = MOST_GAMES) -> list[FamilyFacts]:
    """In their order. `most_games` is how many of each child's latest games are listed."""
    with snapshot():
        book = _Book(families, most_games)
    return [book.family(family) for family in families]


class _Book:
    """All that these families' pages need, read at one moment."""

    def __init__(self, families: Sequence[Family], most_games: int) -> None:
        ids = [child.id for family in families for child in family.children]
        self.club, self.most_games, stationery = the_club(), most_games, the_stationery()
        self.club_languages = self.club.language, stationery.language, stationery.second_language
        self.languages: dict[int | None, list[str]] = defaultdict(list)
        homes = {family.children[0].household_row_id for family in families}
        for home, language in Guardian.objects.filter(household__in=homes).values_list("household", "language"):
            self.languages[home].append(language)

        self.careers = careers_of(ids)
        self.lists = [(each, list_careers(each, ids)) for each in shown_lists()]
        self.games: dict[PlayerId, list[Game]] = defaultdict(list)
        for game in read_games(counted_games().filter(played_by(ids)).exclude(result=Result.ABSENT)):
            self.games[game.white].append(game)
            self.games[game.black].append(game)
        self.certificates: dict[PlayerId, list[_Issued]] = defaultdict(list)
        standing = Certificate.objects.filter(player__in=ids, revoked=None).order_by("-date", "-id")
        for player, *cells in standing.values_list("player", *_Issued._fields):
            self.certificates[player].append(_Issued._make(cells))
        self.fees: dict[PlayerId, list[accounts.Fee]] = defaultdict(list)
        for fee in accounts.open_fees(ids):
            self.fees[fee.player.id].append(fee)

        # A family's own names may stand in an event's, but a name that is screened for one is screened for all.
        own = ids if len(families) == 1 else []
        people = list(PlayerRow.objects.only(*_NAME_COLUMNS))
        self.public_names = {row.id: row.public_name for row in people}
        others = (row for row in people if row.id not in own and not (row.erased or row.merged_into_id))
        self.mentions = Mentions(name for row in others for name in spellings(row) if name != self.public_names[row.id])
        named = {game.event for id in ids for game in self.games[id]}
        named |= {each.event_id for issued in self.certificates.values() for each in issued}
        named |= {fee.event.id for fees in self.fees.values() for fee in fees}
        named |= {each.event.id for career in self.careers.values() for each in career.outcomes[:1]}
        rows = EventRow.objects.in_bulk(named)
        self.events = {id: self._event_name(row) for id, row in rows.items()}
        self.disputes = disputes_in([id for id, row in rows.items() if row.paired_here])
        self.steps: dict[tuple[Rank | None, Rank | None], tuple[tuple[int, Rank], ...]] = {}

    def family(self, family: Family) -> FamilyFacts:
        owed = [fee for child in family.children for fee in self.fees[child.id]]
        unpaid = accounts.withheld(owed)
        wanted = (*(own := self.languages[family.children[0].household_row_id]), *self.club_languages)
        return FamilyFacts(
            self.club.name,
            tuple(dict.fromkeys(code for code in wanted if code in LANGUAGES)) or ("en",),
            any(own),
            tuple(self._child(child, unpaid) for child in family.children),
            tuple(
                OpenFee(it.player.name, self.events[it.event.id], it.is_entry, it.due, it.paid, it.to_refund, it.totals)
                for it in owed
            ),
            accounts.totals(owed),
        )

    def _event_name(self, row: EventRow) -> EventShown:
        is_lesson = row.stored_setup.get("system") == System.LESSON
        return EventShown(row.id, "" if is_lesson or self.mentions(row.name) else row.name, is_lesson)

    def _child(self, child: PlayerRow, unpaid: set[int]) -> ChildFacts:
        career = self.careers[child.id]
        lists = [(each, careers[child.id]) for each, careers in self.lists if child.id in careers]
        lists.sort(key=lambda pair: not (pair[1].goals or pair[1].listing.titles))
        awards = tuple(self._awards(child.id, career, unpaid))
        runs = [list(run)[::-1] for _, run in groupby(reversed(self.games[child.id]), _outing)]
        name = child.printed_name(given_first=self.club.given_first)
        return ChildFacts(
            child.id,
            name,
            "" if child.native_name in name else child.native_name,
            self._rank(career.holding),
            self._news(child.id, career, runs, awards),
            _rating_before(lists[0][1], runs[0]) if lists and runs else None,
            awards,
            tuple((each.date, each.rank.level) for each in reversed(career.holding.gained) if each.date),
            tuple(_rating(*pair) for pair in lists),
            tuple(self._latest_games(child.id, runs, lists)),
        )

    def _rank(self, holding: Holding) -> RankFacts:
        if (key := (holding.entry, holding.counted)) not in self.steps:
            self.steps[key] = tuple(holding.steps)
        entry, games = (holding.entry, holding.rules.games) if holding.rules else (None, 0)
        return RankFacts(holding.counted, holding.raised, holding.rank, entry, games, self.steps[key], holding.dan)

    def _awards(self, child: PlayerId, career: Career, unpaid: set[int]) -> Iterable[AwardShown]:
        if coming := career.holding.coming:
            earned = next((self.events.get(each.event.id) for each in career.outcomes if each.due == coming), None)
            yield AwardShown(coming, event=earned)
        for it in self.certificates[child]:
            yield AwardShown(
                it.rank, it.title, it.title_code, self.events[it.event_id], it.date, it.serial, it.id in unpaid
            )
        for each in career.holding.gained:
            if each.elsewhere and each.date:
                yield AwardShown(each.rank, day=each.date, elsewhere=each.where)

    def _news(
        self, child: PlayerId, career: Career, runs: list[list[Game]], awards: tuple[AwardShown, ...]
    ) -> tuple[News, ...]:
        judged = career.outcomes[0] if career.outcomes else None
        tournament = judged.event.id if judged else None
        news = []
        for id, run in dict(self._recent(child, runs, tournament)).items():
            points = [game.points(child) for game in run if game.was_played and game.id not in self.disputes]
            award = next((each for each in awards if each.event and each.event.id == id), None)
            day = run[-1].date if run else judged.verdict.date if judged else date.min
            verdict = judged.reason if judged and id == tournament else None
            up_from = _before(career.holding.gained, award.rank) if award and award.rank else None
            counts = len(points), points.count(1), points.count(0.5)
            news.append(News(self.events[id], day, *counts, verdict, award, up_from))
        return tuple(news)

    def _recent(
        self, child: PlayerId, runs: list[list[Game]], tournament: EventId | None
    ) -> Iterable[tuple[EventId, list[Game]]]:
        if runs:
            yield runs[0][0].event, runs[0]
        if tournament:
            yield tournament, [game for game in self.games[child] if game.event == tournament]

    def _latest_games(
        self, child: PlayerId, runs: list[list[Game]], lists: list[tuple[RatingList, ListCareer]]
    ) -> Iterable[EventGames]:
        named = [(rated, _list_name(each) if lists[1:] else None) for each, rated in reversed(lists)]
        changes = {it.game: (it, rated.system.decimals, name) for rated, name in named for it in rated.changes}
        room = self.most_games
        for run in runs:
            games = []
            for game in run[-room:]:
                opponent, stands = game.opponent(child), game.id not in self.disputes
                effect = changes[game.id] if stands and game.id in changes else (None, 0, None)
                name = "" if opponent == NOBODY else self.public_names[opponent]
                result = game.result if stands else None
                games.append(GameShown(game.date, game.round, name, result, game.white == child, *effect))
            yield EventGames(self.events[run[0].event], tuple(games))
            if (room := room - len(games)) <= 0:
                return


class _Issued(NamedTuple):
    id: int
    serial: str
    event_id: EventId
    date: date | None
    rank: Rank | None
    title: str
    title_code: str


_NAME_COLUMNS = (
    *("name", "native_name", "given_name", "family_name", "family_first", "display_name", "aliases"),
    *("named_by_program", "school_row", "class_row", "erased", "merged_into"),
)


def _outing(game: Game) -> tuple[EventId, date | None]:
    """Games in no round, such as a year of club nights, go month by month, so that the latest are at the top."""
    return game.event, None if game.round else game.date.replace(day=1)


def _before(gained: list[Gained], rank: Rank) -> Rank | None:
    weaker = [each.rank for each in gained if each.rank.level < rank.level]
    return max(weaker, key=lambda each: each.level, default=None)


def _rating_before(rated: ListCareer, run: list[Game]) -> float | None:
    games = {game.id for game in run}
    return next((change.before for change in rated.changes if change.game in games), None)


def _list_name(rating_list: RatingList) -> Reason:
    """Not worded yet, since the same facts make the page in each language."""
    return Reason("common.text", text=list_title(rating_list.name))


def _rating(rating_list: RatingList, rated: ListCareer) -> RatingFacts:
    system, listing = rated.system, rated.listing
    code = listing.titles[-1] if listing.titles else ""
    return RatingFacts(
        _list_name(rating_list),
        rating_list.chosen,
        listing.rating or 0,
        system.decimals,
        listing.games,
        listing.provisional,
        listing.rank,
        listing.titles is not None,
        next((title.name for title in getattr(system.settings, "titles", ()) if title.code == code), code),
        tuple(rated.goals),
        tuple(rated.graph),
        isinstance(system, Igs),
    )
