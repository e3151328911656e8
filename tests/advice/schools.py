"""A made-up school whose truth is plain, as a games sheet and a players sheet."""

import math
from datetime import date, timedelta
from random import Random

from rankbook.model.ranks import Rank

ADULTS = {f"Adult {kyu}": -kyu for kyu in range(8, 23)}
# The certificate held, the truth, and the school.
CHILDREN = {
    "Sam Stuck": (-20, -11, "Maple"),
    **{f"Fair {number}": (-15, -15, "Maple") for number in range(6)},
    **{f"Puffed {number}": (-10, -18, "Willow") for number in range(6)},
}
FIRST_DAY = date(2024, 1, 6)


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
