import math
import random
from statistics import fmean

from rankbook.model.games import Game, Games, Result
from rankbook.rules.strength.ranks import fit_ranks
from tests.strength.histories import on

CHILDREN, ADULTS = range(40), range(40, 60)


def school(seed, outside):
    """Children who keep their first rank while they grow by about four a year, and adults who stand still."""
    rng = random.Random(seed)
    level = [rng.gauss(-20, 3) for _ in CHILDREN] + [rng.uniform(-20, -3) for _ in ADULTS]
    declared = {player: round(own + rng.gauss(0, 2 if player in CHILDREN else 0.5)) for player, own in enumerate(level)}
    pace, games = [rng.uniform(0.5, 1.5) for _ in CHILDREN], []
    for quarter in range(9):
        for child in CHILDREN:
            level[child] += pace[child] * bool(quarter)
        for child in [*CHILDREN] * 2:
            other = rng.choice(
                [player for player in (ADULTS if rng.random() < outside else CHILDREN) if player != child]
            )
            black, white = sorted((child, other), key=declared.get)
            stones = min(declared[white] - declared[black], 9)
            lead = 0.35 * (level[white] - level[black] - max(stones - 0.5, 0))
            result = Result.WHITE_WINS if rng.random() < 1 / (1 + math.exp(-lead)) else Result.BLACK_WINS
            games.append(Game(white, black, result, on(91 * quarter), handicap=stones))
    return Games(games), declared, level


def test_anchors_reveal_how_far_children_have_outgrown_their_ranks():
    errors, covered = [], []
    for seed in range(6):
        games, declared, level = school(seed, outside=0.2)
        found = fit_ranks(games, declared, ADULTS, on(728)).today
        errors += [found[child].level - level[child] for child in CHILDREN]
        covered += [abs(found[child].level - level[child]) < 1.28 * found[child].deviation for child in CHILDREN]
    assert abs(fmean(errors)) < 1
    assert fmean(map(abs, errors)) < 2
    assert 0.7 < fmean(covered) < 0.95


def test_a_closed_school_is_known_to_be_unplaced():
    def doubt(outside):
        games, declared, _ = school(1, outside)
        return fmean(fit_ranks(games, declared, ADULTS, on(728)).today[child].deviation for child in CHILDREN[:3])

    assert doubt(0) > 2 * doubt(0.2)


def test_an_absent_child_is_expected_to_have_grown_and_an_anchor_is_not():
    games, declared, _ = school(1, 0.2)
    found = fit_ranks(games, declared, ADULTS, on(728 + 365))
    assert found.today[0].level > found.history[0][on(728)].level + 1
    assert found.today[0].deviation > found.history[0][on(728)].deviation
    assert found.today[40].level == [*found.history[40].values()][-1].level


def test_one_game_between_strangers_says_little():
    found = fit_ranks(Games([Game(7, 3, Result.WHITE_WINS, on(0))]), {}, (), on(0)).today
    assert found[7].level > found[3].level
    assert found[7].deviation > 5
    assert fit_ranks(Games(), {}, (), on(0)).today == {}
