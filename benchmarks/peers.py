"""The job of `rankbook rate`, done with another library. `ratings.py --peers` runs it in that library's Python.

pip install evalica==0.4.2 glicko2-py==0.1.0 whr==2.2.0
python benchmarks/peers.py evalica|glicko2-py|whr GAMES.csv RATINGS.csv
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cache
from pathlib import Path

WHITE_WINS = "1-0"
"""The made-up games have no draws."""
GLICKO_UNIT = 173.7178


def games_in(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        file.readline()
        yield from csv.reader(file)


def by_evalica(path: Path) -> Mapping[str, float]:
    import evalica
    import pandas

    table = pandas.read_csv(path, usecols=(1, 2, 3), dtype=object, na_filter=False)
    white, black, results = (table[column].tolist() for column in table)
    won, lost = evalica.Winner.X, evalica.Winner.Y
    return evalica.elo(white, black, [won if it == WHITE_WINS else lost for it in results], initial=1500, k=20).scores


def by_glicko2(path: Path) -> Mapping[str, float]:
    from glicko2.math.algorithm import update_rating

    state = defaultdict(lambda: (0.0, 350 / GLICKO_UNIT, 0.06))
    for _, white, black, result in games_in(path):
        one, other, score = state[white], state[black], float(result == WHITE_WINS)
        state[white] = update_rating(*one, [(other[0], other[1], score)], 0.5)
        state[black] = update_rating(*other, [(one[0], one[1], 1 - score)], 0.5)
    return {name: 1500 + GLICKO_UNIT * mu for name, (mu, _, _) in state.items()}


def by_whr(path: Path) -> Mapping[str, float]:
    import whr

    fit, players, number = whr.Base(w2=4), set[str](), cache(lambda day: date.fromisoformat(day).toordinal())
    for day, white, black, result in games_in(path):
        fit.create_game(black, white, "W" if result == WHITE_WINS else "B", number(day))
        players |= {white, black}
    fit.iterate(10)
    return {player: fit.ratings_for_player(player)[-1][1] for player in players}


if __name__ == "__main__":
    library, games, output = sys.argv[1:]
    ratings = {"evalica": by_evalica, "glicko2-py": by_glicko2, "whr": by_whr}[library](Path(games))
    Path(output).write_text("".join(f"{name},{rating:.2f}\n" for name, rating in ratings.items()), encoding="utf-8")
