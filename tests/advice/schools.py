"""Made-up schools whose truth is plain, as games sheets and players sheets."""

import math
from datetime import date, timedelta
from random import Random

from rankbook.club.book import lists
from rankbook.club.book.importing.applying import apply_import
from rankbook.club.book.importing.plan import Choices
from rankbook.formats.reading import read_files
from rankbook.model.events import Sport
from rankbook.model.ranks import Rank
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER

ADULTS = {f"Adult {kyu}": -kyu for kyu in range(8, 23)}
# The certificate held, the truth, and the school.
CHILDREN = {
    "Sam Stuck": (-20, -11, "Maple"),
    **{f"Fair {number}": (-15, -15, "Maple") for number in range(6)},
    **{f"Puffed {number}": (-10, -18, "Willow") for number in range(6)},
}
FIRST_DAY = date(2024, 1, 6)
HEADER = "date,event,white,black,result,white_rank,black_rank,handicap,komi\n"


def games_sheet(weeks=48, outside=0.5):
    """Even games on club nights, which earn no certificates."""
    random, lines = Random(3), ["date,event,white,black,result"]
    truth = ADULTS | {name: true for name, (_, true, _) in CHILDREN.items()}
    for week in range(weeks):
        for child, (_, _, school) in CHILDREN.items():
            mates = [name for name, (_, _, other) in CHILDREN.items() if other == school and name != child]
            opponent = random.choice(list(ADULTS) if random.random() < outside else mates)
            won = random.random() < 1 / (1 + math.exp(0.4 * (truth[opponent] - truth[child])))
            lines.append(
                f"{FIRST_DAY + timedelta(weeks=week)},Club nights,{child},{opponent},{'1-0' if won else '0-1'}"
            )
    return "\n".join(lines) + "\n"


def players_sheet(*, anchors=True, schools=True):
    lines = ["name,rank,certificate,club,anchor"]
    lines += [f"{name},{Rank.at(level)},,,{'yes' * anchors}" for name, level in ADULTS.items()]
    lines += [f"{name},{Rank.at(held)},{Rank.at(held)},{at * schools}," for name, (held, _, at) in CHILDREN.items()]
    return "\n".join(lines) + "\n"


def match(school, other, wins, *, children=10, board="12k,12k,,", day="2025-03-01"):
    """Five games for each child, of which the first school, as White, wins so many in every ten."""
    games = [(child, turn) for child in range(children) for turn in range(5)]
    return "".join(
        f"{day},{school} v {other} {day},{school} {child},{other} {(child + turn + 1) % children},"
        f"{'1-0' if 3 * number % 10 < wins else '0-1'},{board}\n"
        for number, (child, turn) in enumerate(games)
    )


def pupils(*schools):
    return "name,rank,club\n" + "".join(f"{school} {n},12k,{school}\n" for school in schools for n in range(10))


def imported(folder, games, players):
    (folder / "games.csv").write_text(games, "utf-8")
    (folder / "players.csv").write_text(players, "utf-8")
    reading = read_files([folder / "games.csv"], folder / "players.csv")
    apply_import(TEACHER, reading, ["games.csv"], Choices(sport=Sport.GO))
    lists.adopt_rulebook(TEACHER, None, load_rulebook("cga"))
