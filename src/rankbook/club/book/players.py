"""Adding, editing and finding players."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date
from typing import Any, TypedDict, Unpack

from django.db.models import QuerySet

from rankbook.club.book.fields import Revision, as_json, revise
from rankbook.club.book.figures import change_start, own_figures
from rankbook.club.book.groups import NO_GROUP, GroupFinder, checked_name
from rankbook.club.book.matching.directory import add_keys
from rankbook.club.book.matching.matcher import Asking, Spelling, match_player
from rankbook.club.book.models import (
    AuditEntry,
    FigureKind,
    FigureRow,
    Household,
    Membership,
    PlayerRow,
    School,
    SchoolClass,
    Status,
)
from rankbook.club.book.models.players import COLUMNS, FIGURES, GROUPS, ONLY_IN_GO
from rankbook.club.book.names import may_be_handle, search_words
from rankbook.club.book.naming import carried_over
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.database import add
from rankbook.club.prepared import rows_where
from rankbook.model.events import Sport
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal

_MOST_WORDS = 10
_READ_BY_LISTS = frozenset({"sport", "born", "school_class", "class_row", "fide_title", "subscriber", *FIGURES})


class Details(TypedDict, total=False):
    """Any may also be given as text, and None clears one."""

    number: str
    given_name: str
    family_name: str
    family_first: bool
    print_name: str
    native_name: str
    display_name: str
    aliases: list[str]
    school: School | str
    school_class: SchoolClass | str
    household: Household | str
    country: str
    sex: str
    born: str
    email: str
    egf_pin: str
    aga_id: str
    ffg_licence: str
    fide_id: str
    fide_title: str
    sport: str
    subscriber: bool

    figures_for: str
    """The game to which the starting figures below belong, by default `sport`."""
    rank: Rank | str | None
    rating: float | None
    level: str
    certificate: Rank | str | None
    cga_rating: float | None
    cga_games: int | None
    as_of: date | None
    games: int | None
    last_played: date | None
    peak: float | None
    titles: list[str]
    deviation: float | None
    volatility: float | None
    confidence: float | None
    anchor: bool


class Changes(Details, total=False):
    name: str


def present_players() -> QuerySet[PlayerRow]:
    """Neither merged away nor erased, by name."""
    return PlayerRow.objects.filter(merged_into=None, erased=False).order_by("search", "id")


def search_players(text: str = "") -> QuerySet[PlayerRow]:
    """Those with every word of the text in one of their names, whatever the case, accents and order."""
    found = present_players()
    for word in search_words(text)[:_MOST_WORDS]:
        found = found.filter(search__contains=word)
    return found


def find_player(player: PlayerId) -> PlayerRow:
    """The player, or the one whom they were merged into."""
    return kept_player(find(PlayerRow, player))


def find_players(players: Collection[PlayerId]) -> dict[PlayerId, PlayerRow]:
    """The same for many, by the ids given."""
    rows = PlayerRow.objects.in_bulk(players) if len(players) > 1 else {}
    return {player: kept_player(rows[player]) if player in rows else find_player(player) for player in players}


def kept_player(row: PlayerRow) -> PlayerRow:
    """The same for a row that is at hand."""
    return find_player(row.merged_into_id) if row.merged_into_id else row


def living_player(player: PlayerId) -> PlayerRow:
    """The same, for a change: one who has been erased is refused."""
    if (row := find_player(player)).erased:
        raise Refusal(Reason("book.player_erased"))
    return row


def details_of(row: PlayerRow, sport: str = "") -> dict[str, Any]:
    """As `edit_player` takes them, with the starting figures of one game: by default their main one."""
    own = (name for name in (*COLUMNS.values(), "sport", "family_first", "display_name") if name not in FIGURES)
    return {name: getattr(row, name) for name in own} | own_figures(row).sheet(sport)


def check_details(details: Mapping[str, Any]) -> None:
    """Refuses what could not be stored. It writes nothing."""
    own, groups, figures = _parted(details)
    revise(PlayerRow(), own)
    revise(FigureRow(), figures)
    for detail, name in groups.items():
        checked_name(detail, name)


def add_player(
    actor: Actor, name: str, *, namesake: bool = False, membership: str = Status.MEMBER, **details: Unpack[Details]
) -> PlayerRow:
    """A name that is taken needs a `number`, or `namesake` to say that this is somebody else."""
    with operation(actor) as op:
        (row,) = add_players(op, [{"name": name, "membership": membership, **details}])
        _refuse_number_twice(row)
        if not (namesake or row.number) and present_players().filter(key=row.key).exclude(id=row.id).exists():
            raise Refusal(Reason("book.name_taken", name=row.name))
        op.log(Reason("audit.player_added", player=row.id))
        return row


def add_players(op: Operation, players: Iterable[Mapping[str, Any]]) -> list[PlayerRow]:
    """Each is a `name`, any `Details` and perhaps a `membership`. The caller has made sure that they are new."""
    rows, starts, memberships, placing = [], [], [], GroupFinder()
    for details in players:
        own, groups, figures = _parted(details)
        row = PlayerRow(source=op.source, named_by_program=op.actor.is_program)
        revise(row, own)
        placing.place(row, groups)
        row.index_names()
        rows.append(row)
        if figures:
            start = FigureRow(player=row, sport=details.get("figures_for") or row.sport, source=op.source)
            starts += [start] if revise(start, figures).after else []
        if (status := details.get("membership", Status.MEMBER)) != Status.MEMBER:
            memberships.append(Membership(player=row, start=date.min))
            revise(memberships[-1], {"status": status})
    add(rows)
    add_keys(rows)
    for start in starts:
        start.player_id = start.player.id
    add(starts)
    Membership.objects.bulk_create(memberships, batch_size=500)
    if rows:
        op.stale.lines(row.id for row in rows)
    return rows


def edit_player(actor: Actor, player: PlayerId, **changes: Unpack[Changes]) -> AuditEntry | None:
    """Returns the entry to undo it by, or None if nothing changed. A former name is kept as an alias.

    This corrects the record: starting figures apply from the player's first game. A raise does not.
    """
    with operation(actor) as op:
        row = living_player(player)
        entry = None
        for part in _by_game(row, {**changes, **_names_that_follow(row, changes)}):
            if (revision := change_player(op, row, part)).after:
                entry = op.log(Reason("audit.player_edited", player=row.id), row.id, revision)
        return entry


def change_player(op: Operation, row: PlayerRow, changes: Mapping[str, Any]) -> Revision:
    """Saves the changes and has the ratings follow, for a caller who logs them."""
    if row.erased:
        raise Refusal(Reason("book.player_erased"))
    own, groups, figures = _parted(changes)
    parts = [revise(row, own), GroupFinder().place(row, groups)]
    if "number" in parts[0].after:
        _refuse_number_twice(row)
    if "sport" in parts[0].after and not figures:
        _move_only_start(row, parts[0].before["sport"])
    if figures:
        parts.append(change_start(row, changes.get("figures_for") or "", figures, op.source))
    revision = Revision(
        *({name: cell for part in side for name, cell in part.items()} for side in zip(*parts, strict=True))
    )
    if revision.after.keys() & _READ_BY_LISTS:
        op.stale.player(row.id)
    row.save()
    return revision


def untouched_since(row: PlayerRow, change: Revision) -> dict[str, Any]:
    """What would take a logged change back, in those details that have not been changed again."""
    now = details_of(row, change.after.get("figures_for", ""))
    now |= {column: row.serializable_value(column) for column in GROUPS.values()}
    return {
        name: old
        for name, old in change.before.items()
        if name == "figures_for" or (name in now and as_json(now[name]) == change.after[name])
    }


def undo_edit(op: Operation, entry: AuditEntry) -> None:
    row = find(PlayerRow, entry.subject)
    back = untouched_since(row, Revision(entry.before, entry.after))
    if len(back) < len(entry.before):
        raise Refusal(Reason("book.changed_since"))
    change_player(op, row, back)


def _parted(details: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
    """The row's own columns, the school, class and household, and the starting figures."""
    own = {name: cell for name, cell in details.items() if name not in ("figures_for", "membership")}
    groups = {name: own.pop(name) for name in GROUPS if name in own}
    for detail, column in GROUPS.items():
        if column in own:  # as the log has them
            id, model = own.pop(column), PlayerRow._meta.get_field(column).related_model
            groups[detail] = find(model, id) if id else NO_GROUP  # type: ignore[arg-type]
    return own, groups, {name: own.pop(name) for name in FIGURES if name in own}


def _by_game(row: PlayerRow, changes: dict[str, Any]) -> list[dict[str, Any]]:
    """A rank that names no game goes to their start in Go, if that is not their main one."""
    if changes.get("figures_for") or changes.keys().isdisjoint(ONLY_IN_GO):
        return [changes]
    figures = own_figures(row)
    if Sport.GO not in figures.starts or figures.start().sport == Sport.GO:
        return [changes]
    in_go = {name: changes.pop(name) for name in ONLY_IN_GO if name in changes}
    return [in_go | {"figures_for": Sport.GO.value}, changes]


def _names_that_follow(row: PlayerRow, changes: Mapping[str, Any]) -> dict[str, Any]:
    """A player has one name: whichever form of it is corrected, the others follow, unless they are changed too."""
    texts = ("name", "given_name", "family_name", "print_name", "display_name")
    new = {name: " ".join((changes.get(name, getattr(row, name)) or "").split()) for name in texts}
    old, parts = row.parted_name, (new["given_name"], new["family_name"])
    name = old._replace(family_first=bool(changes.get("family_first", row.family_first)))
    if parts == (old.given, old.family):
        name = name.respelled(new["name"]) if new["name"] != old.full else name
    else:
        name = (
            name.reparted(*parts)
            if new["name"] == old.full
            else name._replace(full=new["name"], given=parts[0], family=parts[1])
        )
    follow: dict[str, Any] = {"name": name.full, "given_name": name.given, "family_name": name.family}
    for chosen in ("print_name", "display_name"):
        if new[chosen] == getattr(row, chosen):
            follow[chosen] = carried_over(new[chosen], old.full, name.full)
    if name_key(name.full) != row.key:
        others = [*(changes.get("aliases", row.aliases) or ()), row.name]
        follow["aliases"] = [each for each in others if name_key(each) != name_key(name.full)]
    return follow


def _move_only_start(row: PlayerRow, old_sport: str) -> None:
    """A player who was put down for the wrong game takes their figures along."""
    if row.sport and old_sport and list(own_figures(row).starts) == [old_sport]:
        row.figures.filter(kind=FigureKind.START).update(sport=row.sport)


def named_player(op: Operation, name: str, number: str = "", sport: str = "") -> PlayerRow:
    """The player whom a result names, who is added on first mention."""
    row = _found_or_added(op, name, number, sport)
    if op.actor.is_program and not row.named_by_program and name == row.name and may_be_handle(name):
        row.named_by_program = True  # a server's history often comes first, in a file
        PlayerRow.objects.filter(id=row.id).update(named_by_program=True)
    return row


def _found_or_added(op: Operation, name: str, number: str, sport: str) -> PlayerRow:
    name, number = " ".join(name.replace("\0", " ").split()), number.replace("\0", " ").strip()
    revise(PlayerRow(), {"name": name or number, "number": number})
    rows = rows_where(PlayerRow, *(("number", number) if number else ("key", name_key(name))))
    found = {kept_player(row) for row in rows if number or not row.erased}
    if len(found) == 1:  # nearly every result, and no query where `look_ahead` has been
        return found.pop()
    fitting = [row.id for row in found] if number and found else _meant(name, number)
    if len(fitting) > 1:
        raise Refusal(Reason("book.which_player", name=name, count=len(fitting)))
    if not fitting:
        return add_player(op.actor, name or number, namesake=True, number=number, sport=sport)
    if number:
        edit_player(op.actor, fitting[0], number=number)
    return find_player(fitting[0])


def _meant(name: str, number: str) -> list[PlayerId]:
    """Nobody would be told of a guess, so the matcher's guesses at word order and at numbers are not taken."""
    match = match_player(Player(name, id=number), asking=Asking.NOBODY)
    named = [it for it in match.candidates if it.spelling >= Spelling.ALIAS and not (number and it.known.player.id)]
    return [it.id for it in named if it.id == match.player] or [it.id for it in named]


def _refuse_number_twice(row: PlayerRow) -> None:
    if row.number and (holder := present_players().exclude(id=row.id).filter(number=row.number).first()):
        raise Refusal(Reason("book.number_taken", number=row.number, name=holder.name))
