"""Slow and plain answers to compare the pairing with."""


def every_pairing(players, allowed=lambda one, other: True):
    if not players:
        yield []
    for other in players[1:]:
        if allowed(players[0], other):
            for rest in every_pairing([player for player in players[1:] if player != other], allowed):
                yield [(players[0], other), *rest]
