"""A child is a person: one name, a household, dated figures for each game, and a record to merge or erase."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.db import transaction

from rankbook.club import backups
from rankbook.club.book import events, households, lists, merging, players, privacy, raising, undoing
from rankbook.club.book.cache.verifying import verify
from rankbook.club.book.club import prepare, the_club
from rankbook.club.book.figures import own_figures
from rankbook.club.book.fingerprints import erased_matches
from rankbook.club.book.models import AuditEntry, EntryRow, GameRow, Guardian, Household, PlayerRow, School
from rankbook.club.book.operation import operation
from rankbook.club.book.ratings import listings, summaries
from rankbook.club.database import last_id, skip_ids_to
from rankbook.club.publishing.families import family_behind, give_link
from rankbook.model.players import Player
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from tests.club.book import TEACHER, elo, id_of, load, march, new_list, play, table, wall_chart
from tests.events.hall import Hall

pytestmark = pytest.mark.django_db
rank = Rank.parse


def add(name, **details):
    return players.add_player(TEACHER, name, **details).id


def edit(player, **changes):
    return players.edit_player(TEACHER, player, **changes)


def row(player):
    return PlayerRow.objects.get(id=player)


def refused(operation, *arguments, **options):
    with pytest.raises(Refusal) as raised:
        operation(TEACHER, *arguments, **options)
    return raised.value.reason.key


def opened(link):
    family = family_behind(link.secret)
    return family and [child.name for child in family.children]


def stored_text():
    backups.dump(file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist()).lower()


@pytest.mark.parametrize(
    ("details", "change", "names"),
    [
        ({"name": "Mai Lin", "given_name": "Mai", "family_name": "Lin"}, {"name": "Mei Lin"}, "Mei Lin|Mei Lin|Mei L."),
        ({"name": "Lin Mei", "given_name": "Mei", "family_name": "Lin"}, {"name": "Qin Mei"}, "Qin Mei|Mei Qin|Mei Q."),
        ({"name": "Lin Mai", "given_name": "Mai", "family_name": "Lin"}, {"name": "Qin Mei"}, "Qin Mei|Mei Qin|Mei Q."),
        (
            {"name": "Lin Mai", "given_name": "Mai", "family_name": "Lin"},
            {"given_name": "Mei"},
            "Lin Mei|Mei Lin|Mei L.",
        ),
        ({"name": "Mai Lin", "print_name": "Mai J. Lin"}, {"name": "Mei Lin"}, "Mei Lin|Mei J. Lin|Mei L."),
        ({"name": "Mai Lin", "display_name": "Tiger"}, {"name": "Mei Lin"}, "Mei Lin|Mei Lin|Tiger"),
        ({"name": "Lin Mei"}, {"family_first": True}, "Lin Mei|Mei Lin|Mei L."),
    ],
)
def test_a_corrected_name_reaches_the_certificate_and_the_public_until_it_is_undone(details, change, names):
    child = add(**details)
    before = players.details_of(row(child))
    entry = edit(child, **change)
    assert [row(child).name, row(child).printed_name(), row(child).public_name] == names.split("|")
    undoing.undo(TEACHER, entry.id)
    assert players.details_of(row(child)) == before


def test_a_name_mended_for_the_certificate_is_verified_as_mended():
    assert row(add("Mai Lin", given_name="Mai", family_name="Lin", print_name="Mei Lin")).verified_name == "Mei L."


@pytest.mark.parametrize(
    ("details", "printed"),
    [
        ({"name": "Mei Lin"}, "Lin Mei"),
        ({"name": "Mei Lin", "given_name": "Mei", "family_name": "Lin"}, "Lin Mei"),
        ({"name": "Lin Mei", "family_first": True}, "Lin Mei"),
        ({"name": "Lin, Mei"}, "Lin, Mei"),
        ({"name": "林 小竹"}, "林 小竹"),
    ],
)
def test_family_name_first_turns_a_name_that_is_not(details, printed):
    assert PlayerRow(**details).printed_name(given_first=False) == printed


@pytest.mark.parametrize("born", ["2015-02-31", "2015-02-29", "2015-13", "0000", "2999", "2015-2", "２０１５"])
def test_nobody_is_born_on_a_day_that_the_calendar_lacks(born):
    assert refused(players.add_player, "Ann", born=born) == "book.value_wrong"
    assert row(add("Bo", born="2016-02-29")).born == "2016-02-29"


def test_two_schools_may_each_have_a_class_of_one_name():
    ann, bo = add("Ann", school="Hill", school_class="3A"), add("Bo", school="hill", school_class="3a")
    assert row(ann).class_row == row(bo).class_row and School.objects.count() == 1
    entry = edit(bo, school="Brook")
    assert row(bo).school_class == "3A" and row(bo).class_row != row(ann).class_row
    undoing.undo(TEACHER, entry.id)
    assert row(ann).class_row == row(bo).class_row


def test_a_link_stays_with_the_household_when_a_child_moves():
    ann, *_ = (add(name, household="Oak") for name in ("Ann", "Bo", "Cy"))
    oak, elm = give_link(TEACHER, ann), give_link(TEACHER, add("Di", household="Elm"))
    entry = edit(ann, household="Elm")
    assert (opened(oak), opened(elm)) == (["Bo", "Cy"], ["Ann", "Di"])
    undoing.undo(TEACHER, entry.id)
    assert (opened(oak), opened(elm)) == (["Ann", "Bo", "Cy"], ["Di"])


def test_an_emptied_households_link_never_shows_a_newcomer_of_the_same_name():
    link = give_link(TEACHER, ann := add("Ann", household="Oak"))
    households.move_to_household(TEACHER, ann, add("Di"))
    add("Stranger", household="Oak")
    assert opened(link) is None


def test_an_only_childs_link_outlives_naming_and_renaming_the_household():
    link = give_link(TEACHER, ann := add("Ann"))
    edit(ann, household="Oak")
    households.rename_household(TEACHER, ann, "Oak Lane")
    add("Bo", household="oak lane")
    assert opened(link) == ["Ann", "Bo"]


def test_a_sheet_that_renames_households_keeps_their_links_and_tells_of_a_move():
    load("", roster="name,household\nAnn,Oak\nBo,Oak\nCy,Elm\nDi,Fir\nEd,Fir\n")
    links = [give_link(TEACHER, id_of(name)) for name in ("Ann", "Cy", "Di")]
    done = load("", roster="name,household\nAnn,H1\nBo,H1\nCy,Elm family\nDi,Fir Lane\n", take_changes=True)
    assert list(map(opened, links)) == [["Ann", "Bo"], ["Cy"], ["Ed"]]
    assert [(note.key, note.figures["names"]) for note in done.notes] == [("people.moved_out", ("Di",))]
    undoing.undo_import(TEACHER, done.source.id)
    assert [each.household for each in players.present_players()] == ["Oak", "Oak", "Elm", "Fir", "Fir"]


def test_a_name_that_two_households_share_leads_into_neither():
    add("Ann", household="Lin")
    households.rename_household(TEACHER, add("Bo"), "Lin")
    assert refused(players.add_player, "Cy", household="Lin") == "people.which_household"


def test_guests_and_leavers_are_rated_and_kept_off_the_list():
    play("Ann-Bo 1-0, Cy-Di 1-0")
    today = the_club().today()
    (entry,) = households.set_membership(TEACHER, [id_of("Ann")], "guest")
    households.set_membership(TEACHER, [id_of("Cy")], "left", today - timedelta(1))
    households.set_membership(TEACHER, [id_of("Di")], "left", today + timedelta(1))
    assert table() == {"Bo": 1490, "Di": 1490}
    assert [player.name for player, _ in summaries(5)[0].leaders] == ["Bo", "Di"]
    undoing.undo(TEACHER, entry.id)
    assert table()["Ann"] == 1510


def test_a_go_childs_chess_rating_is_for_chess_alone():
    sca, egf = new_list("sca"), new_list("egf")
    load("", roster="name,rank\nAnn,15k\n", sport="go")
    in_go = listings(egf)[id_of("Ann")]
    game = "date,white,black,result\n2025-03-01,Ann,Bo,1-0\n"
    load(game, roster="name,rating\nAnn,1450\nBo,1300\n", sport="chess")
    assert table(sca)["Ann"] == 1459
    assert listings(egf)[id_of("Ann")] == in_go
    assert verify() == []


def test_a_rank_goes_to_go_though_chess_is_the_main_game():
    ann = add("Ann", sport="chess", rating=1450)
    edit(ann, figures_for="go", rank="15k")
    edit(ann, rank="14k", rating=1460)
    figures = own_figures(row(ann))
    assert [(each.rank, each.rating) for each in map(figures.start, ("go", "chess"))] == [
        (rank("14k"), None),
        (None, 1460),
    ]


def test_a_raise_lifts_the_lists_with_ranks_and_leaves_played_games_and_the_fit_alone():
    igs, strength = new_list("igs"), new_list("strength")
    ann = add("Ann", rank="20k")
    add("Bo", rank="20k")
    play("Ann-Bo 1-0", day=8)
    before = listings(igs), listings(strength)
    entry = raising.raise_rank(TEACHER, ann, rank("12k"), why="Summer camp", day=march(1))
    assert listings(igs)[ann].rank.plain == rank("12k")
    assert (listings(igs)[id_of("Bo")], listings(strength)) == (before[0][id_of("Bo")], before[1])
    figures = own_figures(row(ann))
    assert [figures.rank_on(march(day), judging=True) for day in (8, 9)] == [rank("20k"), rank("12k")]
    assert verify() == []
    undoing.undo(TEACHER, entry.id)
    assert (listings(igs), own_figures(row(ann)).raises) == (before[0], [])


def test_a_raise_is_upwards_has_a_reason_and_is_not_ahead_of_time():
    ann, tomorrow = add("Ann", rank="15k"), the_club().today() + timedelta(1)
    assert refused(raising.raise_rank, ann, rank("15k"), why="Keen") == "people.not_a_raise"
    assert refused(raising.raise_rank, ann, rank("12k"), why="Keen", above=rank("10k")) == "people.not_a_raise"
    assert refused(raising.raise_rank, ann, rank("12k"), why=" ") == "people.raise_why"
    assert refused(raising.raise_rank, ann, rank("12k"), why="Keen", day=tomorrow) == "people.future_day"


def test_a_raise_reaches_an_entry_in_a_coming_event_and_no_other():
    begun, earlier, coming = (Hall("Ann 20k; Bo 20k", day=day) for day in (9, 2, 8))
    begun.release()

    def entered():
        return [str(hall.now.tournament.entries[id_of("Ann")].rank) for hall in (begun, earlier, coming)]

    raised = raising.raise_rank(TEACHER, id_of("Ann"), rank("12k"), why="Camp", day=march(5))
    assert entered() == ["20k", "20k", "12k"]
    held = raising.hold_certificate(TEACHER, id_of("Ann"), rank("9k"), issuer="Hill", day=march(5))
    assert entered()[2] == "9k"
    for entry, left in ((held, "12k"), (raised, "20k")):
        undoing.undo(TEACHER, entry.id)
        assert entered() == ["20k", "20k", left]


def test_a_duplicates_raise_lowers_nobody():
    kept, extra = add("Hazell", rank="5k"), add("Hazelle", rank="20k")
    raising.raise_rank(TEACHER, extra, rank("15k"), why="Camp", day=march(5))
    merging.merge_players(TEACHER, extra, kept)
    assert own_figures(row(kept)).rank_on(march(6)) == rank("5k")


def test_a_newer_sheet_dates_a_stronger_rank_once_the_child_has_played():
    ann, cy = add("Ann", rank="20k"), add("Cy", rank="20k")
    play("Ann-Bo 1-0")
    with operation(TEACHER) as op:
        for child in (ann, cy):
            raising.take_figures(op, row(child), "go", {"rank": rank("12k"), "certificate": rank("14k")})
    played, new = own_figures(row(ann)), own_figures(row(cy))
    assert (played.rank_on(march(1)), played.certificate_on(march(1))) == (rank("20k"), None)
    assert (played.rank_on(today := the_club().today()), played.certificate_on(today)) == (rank("12k"), rank("14k"))
    assert (new.start("go").rank, new.raises) == (rank("12k"), [])


def test_a_merge_keeps_every_title_and_gives_them_back():
    sca = new_list("sca")
    strong, weak = add("Hazell", rating=1420, titles=["CA"]), add("Hazelle", rating=1100, titles=["CC"])
    before = listings(sca)
    entry = merging.merge_players(TEACHER, strong, weak)
    assert listings(sca)[weak].rating == 1100 and {"CA", "CC"} <= set(listings(sca)[weak].titles)
    undoing.undo(TEACHER, entry.id)
    assert listings(sca) == before


def test_a_merge_keeps_a_title_that_the_joined_games_would_not_earn():
    sca = new_list("sca")
    strong, weak = add("Hazell", rating=1420), add("Hazelle", rating=1100, as_of=march(30))
    rivals = [f"Rival{number}" for number in range(20)]
    for name in rivals:
        add(name, rating=1500)
    play(", ".join(f"Hazell-{name} 1-0" for name in rivals), event="Open")
    earned = listings(sca)[strong].titles
    merging.merge_players(TEACHER, strong, weak)
    assert earned and set(earned) <= set(listings(sca)[weak].titles)


def test_a_merge_hands_every_fact_over_and_its_undoing_hands_them_back():
    extra, kept = add("Hazell", household="Oak"), add("Hazelle", household="Elm")
    play("Hazell-Cy 1-0, Hazelle-Di 1-0", event="Cup")
    cup, link = GameRow.objects.first().event_id, give_link(TEACHER, extra)
    households.add_guardian(TEACHER, extra, name="Pat")
    for player, at in ((extra, "9k"), (kept, "8k")):
        events.enter(TEACHER, cup, player, rank=at)

    def facts():
        entries = EntryRow.objects.order_by("id").values_list("player", "rank")
        games = GameRow.objects.order_by("id").values_list("white", flat=True)
        return list(games), list(entries), opened(link), Guardian.objects.get().household.name

    before = facts()
    entry = merging.merge_players(TEACHER, extra, kept)
    assert facts() == ([kept, kept], [(kept, rank("8k"))], ["Hazelle"], "Elm")
    undoing.undo(TEACHER, entry.id)
    assert facts() == before and verify() == []


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_chain_of_merges_is_undone_in_either_order(order):
    play("Al-X 1-0, Bo-Y 1-0, Cy-Z 1-0")
    before = wall_chart(), table()
    merges = [merging.merge_players(TEACHER, id_of(one), id_of(other)) for one, other in (("Al", "Bo"), ("Bo", "Cy"))]
    assert wall_chart() == "Cy-X 1-0, Cy-Y 1-0, Cy-Z 1-0"
    for index in order:
        undoing.undo(TEACHER, merges[index].id)
        assert verify() == []
    assert (wall_chart(), table()) == before


def test_a_merge_and_an_edit_as_the_first_release_wrote_them_can_be_undone():
    play("Al-X 1-0, Bo-Y 1-0")
    al, bo = id_of("Al"), id_of("Bo")
    edit(bo, school="Hill", household="Oak", rank="9k", rating=1600)
    PlayerRow.objects.filter(id=al).update(merged_into=bo)
    old = {"actor": "Ms Teacher", "player": bo, "figures": {"player": bo, "opponent": al}}
    merged = AuditEntry.objects.create(
        action="audit.player_merged",
        subject=al,
        before={"rank": None, "school": ""},
        after={"rank": "9k", "school": "Hill"},
        **old,
    )
    edited = AuditEntry.objects.create(
        action="audit.player_edited",
        subject=bo,
        before={"rating": 1400.0, "household": ""},
        after={"rating": 1600.0, "household": "Oak"},
        **old,
    )
    prepare()
    assert set(GameRow.objects.values_list("white", flat=True)) == {bo}
    for entry in (edited, merged):
        undoing.undo(TEACHER, entry.id)
    now = players.details_of(row(bo))
    assert [now[name] for name in ("school", "household", "rank", "rating")] == ["", "", None, 1400]
    assert wall_chart() == "Al-X 1-0, Bo-Y 1-0" and listings(elo())[al].rating == 1510


def test_erasure_leaves_a_fingerprint_and_nothing_to_read():
    zoe = add("Zoë Marigold", native_name="林小竹", household="Marigolds", rank="20k", email="home@example.org")
    bo = add("Bo", rank="20k")
    households.add_guardian(TEACHER, zoe, name="Quentin", phone="555 0100")
    edit(zoe, household="The other Marigolds")
    raising.raise_rank(TEACHER, zoe, rank("12k"), why="Private lessons")
    raising.raise_rank(TEACHER, bo, rank("12k"), why="Beat Marigold, Zoe")
    privacy.erase_player(TEACHER, zoe)
    assert [word for word in ("marigold", "quentin", "555 0100", "private", "home@") if word in stored_text()] == []
    names = ["MARIGOLD, Zoe", "ZoëMarigold", "林小竹", "Zoe Marigolds", "Bo"]
    assert erased_matches(dict(enumerate(map(Player, names)))) == {0: [zoe], 1: [zoe], 2: [zoe]}


@pytest.mark.parametrize("household", ["Elm", ""])
def test_erasure_reaches_the_household_that_a_merge_emptied(household):
    extra, kept = add("Hazell", household="Oak"), add("Hazelle", household=household)
    merging.merge_players(TEACHER, extra, kept)
    privacy.erase_player(TEACHER, kept)
    assert set(Household.objects.values_list("name", "key")) == {("", "")}


def test_erasure_reaches_what_the_log_kept_of_a_merge_that_was_undone():
    ann = players.add_player(TEACHER, "Ann Quillfeather", email="home@quill.example").id
    undoing.undo(TEACHER, merging.merge_players(TEACHER, ann, players.add_player(TEACHER, "Bo Birch").id).id)
    privacy.erase_player(TEACHER, ann)
    assert "quill" not in str(list(AuditEntry.objects.values())).lower()


def test_an_undone_merge_leaves_no_stranger_behind_a_familys_link():
    ann = players.add_player(TEACHER, "Ann Ash", household="Ash").id
    link, stranger = give_link(TEACHER, ann).secret, players.add_player(TEACHER, "Ann Asher").id
    undoing.undo(TEACHER, merging.merge_players(TEACHER, ann, stranger).id)
    assert [(row.id, row.household) for row in family_behind(link).children] == [(ann, "Ash")]


@pytest.mark.parametrize("join", [merging.merge_players, lambda by, ann, bo: households.move_to_household(by, bo, ann)])
def test_an_undo_takes_a_child_out_of_a_household_that_has_no_name(join):
    ann, stranger = (players.add_player(TEACHER, name).id for name in ("Ann Ash", "Ann Asher"))
    link = give_link(TEACHER, ann).secret
    undoing.undo(TEACHER, join(TEACHER, ann, stranger).id)
    assert [row.id for row in family_behind(link).children] == [ann]


def test_a_sibling_keeps_the_household_of_an_erased_child():
    ann, bo = add("Ann", household="Oak"), add("Bo", household="Oak")
    households.add_guardian(TEACHER, ann, name="Pat", email="pat@example.org", language="fr")
    privacy.erase_player(TEACHER, ann)
    assert Household.objects.get().name == "Oak"
    assert [each["email"] for each in privacy.export_player(TEACHER, bo)["guardians"]] == ["pat@example.org"]


@pytest.mark.parametrize("rules", ["elo", "sca", "fide", "glicko2", "igs", "egf", "strength"])
def test_an_adjustment_that_a_list_cannot_hold_is_refused(rules):
    own, ann = new_list(rules).id, add("Ann")
    assert refused(lists.adjust, own, ann, rating=-5000, why="Slip") == "people.rating_out_of_range"
    tomorrow = the_club().today() + timedelta(1)
    assert refused(lists.adjust, own, ann, rating=1500, why="Camp", day=tomorrow) == "people.future_day"
    if rules in ("elo", "sca", "fide", "strength"):
        assert refused(lists.adjust, own, ann, rank=rank("12k"), why="Camp") == "book.adjust_no_ranks"
        assert refused(lists.adjust, own, ann, rating=-50, why="Slip") == "people.rating_out_of_range"
    assert lists.adjust(TEACHER, own, ann, rating=1500, why="Camp")


def test_the_file_commands_turn_a_name_whose_parts_are_given():
    assert Player("Mei Lin", given_name="Mei", family_name="Lin").printed_name(given_first=False) == "Lin Mei"


@pytest.mark.parametrize("row", [b"[[1]]", b"[[{},{},{}]]"])
def test_a_backup_whose_rows_do_not_fit_is_refused_as_damaged(row):
    backups.dump(file := io.BytesIO())
    with zipfile.ZipFile(file) as whole, zipfile.ZipFile(io.BytesIO(), "w") as changed:
        for name in whole.namelist():
            changed.writestr(name, row if name == "book_school.jsonl" else whole.read(name))
        with pytest.raises(Refusal) as caught, transaction.atomic():
            backups.Backup(changed, None).load()
    assert caught.value.reason.key == "backup.damaged"


def test_a_table_can_skip_the_ids_that_another_database_gave_out():
    far = last_id(PlayerRow) + 50
    skip_ids_to(PlayerRow, far)
    assert (players.add_player(TEACHER, "Ann Ash").id, last_id(PlayerRow)) == (far + 1, far + 1)
