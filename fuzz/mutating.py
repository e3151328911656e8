"""Changes to a JSON document that leave it JSON, so that a fuzzer gets past the parser."""

import json
from collections.abc import Iterator
from typing import Any

import atheris

_VALUES = [
    *(None, True, False, 0, 1, 2, 3, -1, 0.5, 200, 99_999, 10**9 - 1, 10**9, 10**15, 10**30, 1e308, float("nan")),
    *("", " ", "\0", "\ud800", "x" * 201, "x" * 10_001, "1d", "30k", "9p", "BC", "1-0", "*", "bye", "absent"),
    *("0001-01-01", "9999-12-31", "2025-03-02", "0000", "9999", "23:59:59+14:00", "9999-12-31T23:59:59-12:00"),
    *("0001-01-01T00:00:00+14:00", "go", "chess", "knockout", "lesson", "keizer", "round-robin", "dutch", "mcmahon"),
    *([], {}, [0], [1, 2], [None], [[]], [{}], {"1": {}}),
]


def _places(node: Any) -> Iterator[tuple[Any, Any]]:
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from _places(node[key])


def mutated(document: bytes, choices: atheris.FuzzedDataProvider) -> Any:
    """With up to four values replaced, dropped, repeated or taken from elsewhere in it."""
    root = json.loads(document)
    for _ in range(choices.ConsumeIntInRange(1, 4)):
        if not (places := list(_places(root))):
            break
        (parent, key), (other, its_key) = choices.PickValueInList(places), choices.PickValueInList(places)
        match choices.ConsumeIntInRange(0, 7):
            case 0:
                del parent[key]
            case 1 if isinstance(parent, list):
                parent.append(json.loads(json.dumps(parent[key])))
            case 2:
                parent[key] = json.loads(json.dumps(other[its_key]))
            case 3:
                parent[key] = choices.ConsumeUnicode(8)
            case _:
                parent[key] = json.loads(json.dumps(choices.PickValueInList(_VALUES)))
    return root
