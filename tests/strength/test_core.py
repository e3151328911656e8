"""The numerical core, against dense linear algebra."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankbook.rules.strength.fit import fit, joint_draws
from rankbook.rules.strength.problem import Belief, Chain, PlayerDays, Problem, multiply


def dense(ground, link):
    return np.diag(ground + link + np.roll(link, 1)) - np.diag(link[:-1], 1) - np.diag(link[:-1], -1)


@given(st.integers(1, 70))
def test_a_chain_agrees_with_its_dense_matrix(size):
    random = np.random.default_rng(size)
    ground, load = random.uniform(0.01, 2, size), random.normal(size=size)
    link = np.append(random.choice([0, 0.5, 300], size - 1), 0)
    matrix, chain = dense(ground, link), Chain(ground, link)
    assert multiply(ground, link, load) == pytest.approx(matrix @ load)
    assert chain.solve(load) == pytest.approx(np.linalg.solve(matrix, load))
    assert chain.variances() == pytest.approx(np.diag(np.linalg.inv(matrix)))
    assert chain.log_determinant() == pytest.approx(np.linalg.slogdet(matrix)[1])


def test_a_chain_stays_accurate_when_strength_hardly_drifts():
    chain = Chain(np.full(1000, 0.001), np.append(np.full(999, 1e15), 0))
    assert chain.variances() == pytest.approx(np.ones(1000))


def test_player_days_count_from_each_players_first():
    days = PlayerDays.of(np.array([0, 1, 0, 2]), np.array([1, 0, 2, 1]), np.array([10, 10, 13, 20]))
    assert list(zip(days.player, days.day, strict=True)) == [(0, 10), (0, 13), (1, 10), (1, 20), (2, 13), (2, 20)]
    assert days.gap().tolist() == days.age().tolist() == [0, 3, 0, 10, 0, 7]
    assert days.experience().tolist() == [0, 2, 0, 2, 0, 1]


@pytest.fixture(scope="module")
def problem():
    """Two groups of four that never meet, with a first move and one other term."""
    random = np.random.default_rng(3)
    white = random.integers(0, 8, 120)
    black = white // 4 * 4 + (white + random.integers(1, 4, 120)) % 4
    days = PlayerDays.of(white, black, random.integers(0, 5, 120) * 30)
    return Problem(
        days,
        score=(random.random(120) < 0.5 + (white - black) / 8).astype(float),
        head_start=random.normal(0, 0.2, 120),
        terms=np.array([np.ones(120), random.normal(size=120)]),
        weights=(Belief(0, 0.3), Belief(0.2, 0.5)),
        variances=(Belief(1.5, 0), Belief(0.002, 0)),
        step_kind=(~days.first()).astype(np.int8),
        step_size=np.maximum(days.gap(), 1),
    )


def textbook_fit(problem):
    """The mode and covariance by Newton's method on whole matrices."""
    size, first = len(problem.days), problem.days.first()
    design = np.hstack([np.eye(size)[problem.days.white] - np.eye(size)[problem.days.black], problem.terms.T])
    steps = np.eye(size + 2)
    steps[:size, :size] -= np.diag(~first[1:], -1)
    variances = [*np.where(first, 1.5, 0.002 * problem.days.gap()), 0.3**2, 0.5**2]
    prior, guess = steps.T @ np.diag(np.reciprocal(variances)) @ steps, np.append(np.zeros(size + 1), 0.2)
    mode = guess.copy()
    for _ in range(20):
        p = 1 / (1 + np.exp(-design @ mode - problem.head_start))
        precision = design.T * (p * (1 - p)) @ design + prior
        mode += np.linalg.solve(precision, design.T @ (problem.score - p) - prior @ (mode - guess))
    return mode, np.linalg.inv(precision)


def test_the_fit_finds_the_mode(problem):
    solution = fit(problem)
    assert solution.settled
    assert [*solution.own, *solution.constants.weights] == pytest.approx(textbook_fit(problem)[0], abs=1e-3)


def test_joint_draws_give_the_variance_of_a_closed_group(problem):
    solution = fit(problem)
    alone, draws = joint_draws(problem, solution, 400)
    variance = alone + np.mean([(draw.own - solution.own) ** 2 for draw in draws], axis=0)
    assert variance == pytest.approx(np.diag(textbook_fit(problem)[1])[:-2], rel=0.2)
    assert (variance > 1.5 * solution.variance).all()
